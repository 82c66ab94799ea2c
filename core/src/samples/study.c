#include "samples/study.h"

#include "base/memory.h"
#include "base/text.h"
#include "fit/data/rows.h"
#include "model/impute.h"
#include "model/sample.h"
#include "samples/repeats.h"
#include "samples/serial.h"
#include "samples/stack.h"
#include "samples/subjects.h"

/* Ten rows of a model for each real one add a tenth to a variance. */
enum { DRAWS_PER_ROW = 10, FEWEST_DRAWS = 2000, MOST_DRAWS = 100000 };

static gmmkl_status check_design(gmmkl_context *ctx, const gmmkl_study *study, size_t most_groups,
                                 const char *purpose) {
  const bool second = study->y || study->y_model, model = study->x_model || study->y_model;
  if (second == !!study->groups)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "%s needs %s%s", purpose,
                   ctx->host.spelling == GMMKL_SPELL_R ? "\"y\" or \"group\""
                                                       : "\"Y\" or \"Group\"",
                   second ? ", but not both" : "");
  if (!study->x && !study->y)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "%s needs rows; for two models, see %s", purpose,
                   ctx->host.spelling == GMMKL_SPELL_R ? "gmm_kl()" : "gmmkl");
  if (model && study->subjects)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" cannot go with a model, which has no subjects",
                   study->subjects->argument);
  if (!study->groups) return GMMKL_OK;
  const size_t count = study->groups->names.count;
  if (count >= 2 && count <= most_groups) return GMMKL_OK;
  return gk_fail(ctx, count < 2 ? GMMKL_BAD_ARGUMENT : GMMKL_TOO_LARGE,
                 "\"%s\" must have from 2 to %zu different labels, not %zu",
                 study->groups->argument, most_groups, count);
}

/* Gives the model's rows the weight 1, and makes the option a number for each row of both. */
static gmmkl_status extend_weights(gmmkl_context *ctx, gmmkl_data *sample, size_t before,
                                   size_t total, gmmkl_value *weights) {
  gk_rows bound = {*sample, .weights = weights->numbers};
  if (gk_weights_name_a_column(sample, weights)) {
    const size_t *chosen = NULL;
    GK_TRY(gk_find_variables(ctx, gk_columns_of(sample), gk_option_name(ctx, GK_WEIGHTS), weights,
                             &chosen));
    GK_TRY(gk_pick_columns(ctx, sample, chosen, 1, &bound.data));
    bound.weights = bound.data.columns[0];
    GK_TRY(gk_without_column(ctx, *chosen, sample));
  } else {
    GK_TRY(gk_check_weight_count(ctx, sample, weights));
  }
  double *all = GK_NEW(ctx, double, total);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < total; i++)
    all[i] = i >= before && i - before < sample->rows ? gk_weight_at(&bound, i - before) : 1;
  *weights = (gmmkl_value){GMMKL_NUMBERS, total, .numbers = all};
  return GMMKL_OK;
}

/* EM leaves a model with the mean of its rows and their gaps' expectations, which others match only
 * by a rare chance. */
static gmmkl_status recognise_fit(gmmkl_context *ctx, const gmmkl_model *model, const gk_mixture *m,
                                  const gmmkl_data *sample, const double *weights, gk_pool *pool) {
  gmmkl_data own;
  GK_TRY(gk_columns_for(ctx, (gk_variables){model->d, model->names, .label = model->label}, sample,
                        &own));
  const gk_mark mark = gk_mark_now(ctx);
  double *filled = GK_NEW(ctx, double, gk_times(own.rows, m->d));
  GK_TRY(ctx->status);
  GK_TRY(gk_impute(ctx, m, &own, 0, 0, filled));
  pool->fitted_components = model->k;
  for (size_t j = 0; j < model->d; j++) {
    double mean = 0, sum = 0, squares = 0;
    for (size_t c = 0; c < model->k; c++)
      mean += model->weights[c] * model->means[c * model->d + j];
    for (size_t i = 0; i < own.rows; i++) {
      const double residual = (weights ? weights[i] : 1) * (filled[j * own.rows + i] - mean);
      sum += residual;
      squares += residual * residual;
    }
    if (!(sum * sum < 1e-4 * squares)) pool->fitted_components = 0;
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status draw_model(gmmkl_context *ctx, gmmkl_study *study, gmmkl_options *fit_options,
                               gk_pool *pool) {
  const bool first = study->x_model != NULL;
  const gmmkl_model *model = first ? study->x_model : study->y_model;
  gmmkl_data *sample = gk_clone(ctx, first ? study->y : study->x, 1, sizeof *sample);
  gmmkl_data *drawn = GK_NEW(ctx, gmmkl_data, 1);
  gk_mixture m;
  GK_TRY(gk_prepare(ctx, model, &m));
  /* Counts may stand for any number of rows. */
  const size_t rows =
      gk_given(fit_options, GK_WEIGHT_TYPE) && gk_option_choice(fit_options, GK_WEIGHT_TYPE, 0) == 0
          ? MOST_DRAWS
          : sample->rows;
  const size_t n =
      gk_max(gk_min(gk_max(DRAWS_PER_ROW * rows, FEWEST_DRAWS), MOST_DRAWS), sample->rows);
  GK_TRY(gk_check_cells(ctx, "the rows that stand for the model", n, m.d));
  double *numbers = GK_NEW(ctx, double, n * m.d);
  const double **columns = GK_NEW(ctx, const double *, m.d);
  GK_TRY(ctx->status);
  GK_TRY(gk_draw_rows(ctx, &m, n, gk_child_seed(pool->seed, GK_SEED_MODEL), numbers, NULL));
  for (size_t j = 0; j < m.d; j++) columns[j] = numbers + j * n;
  *drawn = (gmmkl_data){n, m.d, columns, .names = model->names, .label = model->label};
  if (gk_given(fit_options, GK_WEIGHTS))
    GK_TRY(extend_weights(ctx, sample, first ? n : 0, n + sample->rows,
                          &fit_options->given[GK_WEIGHTS]));
  *study = (gmmkl_study){first ? drawn : sample, .y = first ? sample : drawn};
  pool->model = first ? 1 : 2;
  const double *weights = fit_options->given[GK_WEIGHTS].numbers;
  return recognise_fit(ctx, model, &m, sample, weights && first ? weights + n : weights, pool);
}

static gmmkl_status check_subjects(gmmkl_context *ctx, const gk_pool *pool, const char *argument) {
  size_t *visits = NULL, units = 0;
  GK_TRY(gk_count_visits(ctx, pool, (gk_pool_rows){.count = pool->rows}, &visits));
  for (size_t u = 0; u < pool->units; u++) units += visits[u];
  if (units > pool->groups) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_DATA,
                 "there are too few subjects to compare %s with the rest; add more, or leave out "
                 "\"%s\" to compare these samples alone",
                 gk_quote(pool->names[0]).text, argument);
}

gmmkl_status gk_pool_study(gmmkl_context *ctx, const gmmkl_study *study,
                           const gmmkl_options *options, const gmmkl_options *fit_options,
                           size_t most_groups, gk_pool *pool) {
  GK_TRY(check_design(ctx, study, most_groups, pool->purpose));
  gmmkl_study rows = *study;
  gmmkl_options fitting = *fit_options;
  pool->seed = gk_pool_seed(ctx, options, fit_options);
  if (study->x_model || study->y_model) GK_TRY(draw_model(ctx, &rows, &fitting, pool));
  GK_TRY(gk_fill_pool(ctx, &rows, options, &fitting, pool));
  if (study->subjects) GK_TRY(check_subjects(ctx, pool, study->subjects->argument));
  GK_TRY(gk_find_stretches(ctx, options, pool));
  return pool->kind == GK_ROWS && pool->groups == 2 && !pool->counted && !pool->model
             ? gk_warn_of_repeats(ctx, pool)
             : GMMKL_OK;
}

gmmkl_status gk_describe_design(gmmkl_context *ctx, const gk_pool *pool, const size_t *groups,
                                size_t count, gmmkl_design *design) {
  static const char *const kinds[] = {"rows", "subjects", "stretches"};
  const char **names = GK_NEW(ctx, const char *, count + pool->d), **given = names + count;
  double *numbers = GK_NEW(ctx, double, 3 * count);
  size_t *visits = GK_NEW(ctx, size_t, pool->units);
  GK_TRY(ctx->status);
  *design = (gmmkl_design){kinds[pool->kind],
                           count,
                           names,
                           numbers,
                           numbers + count,
                           numbers + 2 * count,
                           .given = given,
                           .model = pool->model};
  for (size_t s = 0; s < count; s++) {
    const size_t g = groups ? groups[s] : s, from = pool->starts[g], to = pool->starts[g + 1];
    names[s] = pool->names[g];
    for (size_t i = from; i < to; i++) numbers[s] += gk_copies_of(pool, i);
    numbers[count + s] = pool->sizes[g] / (pool->kind == GK_STRETCHES ? pool->memory[g] : 1);
    for (size_t i = from; pool->kind == GK_SUBJECTS && i < to; i = gk_visit_end(pool, i)) {
      numbers[2 * count + s]++;
      design->paired += ++visits[pool->unit[i]] == 2;
    }
  }
  for (size_t j = 0; j < pool->d; j++)
    if (pool->columns[j].given) given[design->given_count++] = pool->columns[j].name;
  return GMMKL_OK;
}

void gk_warn_of_design(gmmkl_context *ctx, const gk_pool *pool, double ways, double overlap) {
  if (pool->has_given && overlap < 0.25)
    gk_warn(ctx, "overlap",
            "the samples hardly overlap in the columns of \"%s\" (by %.0f%%), so few rows have a "
            "match, and a difference beyond those columns can be neither shown nor ruled out",
            gk_option_name(ctx, GK_GIVEN), 100 * fmax(0, overlap));
  else if (pool->kind == GK_SUBJECTS && ways < 40)
    gk_warn(
        ctx, "subjects",
        "the subjects can be assigned to the groups in only %.0f way%s, so the p-value cannot be "
        "small however much the groups differ",
        ways, ways == 1 ? "" : "s");
}
