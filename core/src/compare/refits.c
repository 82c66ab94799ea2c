#include "compare/refits.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/text.h"
#include "model/density.h"
#include "ratio/moments.h"

/* A group's fit keeps so many of the pooled rows in each component, and only describes it. */
static const double PRIOR_ROWS = 2, ROUGH_TOLERANCE = 1e-3;

static gmmkl_value one_word(const char *const *word) {
  return (gmmkl_value){GMMKL_WORDS, 1, .words = word};
}

static gmmkl_status decode_columns(gmmkl_context *ctx, const gk_pool *pool, const uint32_t *codes,
                                   bool only_measured, gmmkl_data *data, gmmkl_value *resolution) {
  const double **columns = GK_NEW(ctx, const double *, pool->d);
  const char **names = GK_NEW(ctx, const char *, pool->d);
  double *steps = GK_NEW(ctx, double, pool->d);
  *data = (gmmkl_data){pool->rows, 0, columns, .label = "the samples"};
  for (size_t j = 0; j < pool->d; j++) {
    const gk_pool_column *column = &pool->columns[j];
    if (only_measured && !gk_in_mixture(column)) continue;
    if (column->levels)
      return gk_fail(
          ctx, GMMKL_BAD_DATA,
          "column %s has levels, which a mixture cannot fit; drop it, or use the score test",
          gk_quote(column->name).text);
    double *values = GK_NEW(ctx, double, pool->rows);
    GK_TRY(ctx->status);
    const uint32_t *own = gk_codes_of(pool, codes, j);
    for (size_t i = 0; i < pool->rows; i++)
      values[i] = own[i] == GK_GAP ? NAN : column->values[own[i]];
    columns[data->d] = values;
    steps[data->d] = column->step;
    names[data->d++] = column->name;
  }
  if (pool->named || data->d < pool->d) data->names = names;
  if (resolution->kind != GMMKL_ABSENT)
    *resolution = (gmmkl_value){GMMKL_NUMBERS, data->d, .numbers = steps};
  return ctx->status;
}

/* A start of labels is for the rows as they came. */
static gmmkl_status arrange_labels(gmmkl_context *ctx, const gk_pool *pool, gk_fit_plan *plan) {
  const size_t count = gk_option_value(plan->options, GK_START)->count;
  if (count != pool->listed)
    return gk_fail(ctx, GMMKL_MISMATCH, "\"%s\" has %zu labels, but the samples have %zu rows",
                   gk_option_name(ctx, GK_START), count, pool->listed);
  uint32_t *labels = GK_NEW(ctx, uint32_t, pool->rows);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < pool->rows; i++) labels[i] = plan->labels[pool->origin[i]];
  plan->labels = labels;
  return GMMKL_OK;
}

gmmkl_status gk_prepare_fitting(gmmkl_context *ctx, const gk_pool *pool, const uint32_t *codes,
                                bool only_measured, const gmmkl_options *fit_options,
                                gk_fitting *fitting) {
  static const char *const families[] = {"full", "diagonal"}, *const types[] = {"counts",
                                                                                "sampling"};
  gmmkl_options *options = gk_clone(ctx, fit_options, 1, sizeof *options);
  GK_TRY(ctx->status);
  fitting->rows = (gk_rows){.weights = pool->weighted ? pool->weights : NULL};
  GK_TRY(decode_columns(ctx, pool, codes, only_measured, &fitting->rows.data,
                        &options->given[GK_RESOLUTION]));
  const size_t d = fitting->rows.data.d;
  const double size = gk_sum(pool->sizes, pool->groups);
  if (pool->weighted)
    options->given[GK_WEIGHT_TYPE] = one_word(&types[!pool->counted || pool->kind == GK_SUBJECTS]);
  if (!gk_given(options, GK_COVARIANCE) && options->given[GK_START].kind != GMMKL_MODEL)
    options->given[GK_COVARIANCE] = one_word(&families[size <= 2 * (double)d]);
  GK_TRY(gk_fit_plan_new(ctx, options, &fitting->plan));
  fitting->plan.quick = true;
  GK_TRY(gk_plan_for_variables(ctx, &fitting->plan, d));
  if (fitting->plan.start_kind == GK_FROM_LABELS) GK_TRY(arrange_labels(ctx, pool, &fitting->plan));
  return gk_pool_columns(ctx, &fitting->plan, fitting->rows, &fitting->columns);
}

/* An option that is typed at its default asks for nothing. */
static bool asks_for_a_fit(const gmmkl_options *options) {
  static const gk_option others[] = {GK_K,    GK_WEIGHTS, GK_WEIGHT_TYPE, GK_RESOLUTION,
                                     GK_SEED, GK_THREADS, GK_PROGRESS,    GK_DISPLAY};
  gmmkl_options rest = *options;
  for (size_t i = 0; i < GK_COUNT(others); i++) rest.given[others[i]].kind = GMMKL_ABSENT;
  for (const gk_option_row *row = NULL; (row = gk_option_row_after(GMMKL_JOB_FIT, row));) {
    const gmmkl_value *own = &rest.given[row->id], *usual = &row->fallback;
    if (own->kind == GMMKL_ABSENT) continue;
    const char *word = row->id == GK_COVARIANCE ? "full" : usual->words ? usual->words[0] : "";
    if (own->count != 1 ||
        !(own->kind == GMMKL_WORDS ? gk_same_ignoring_case(own->words[0], word)
                                   : usual->numbers && own->numbers[0] == usual->numbers[0]))
      return true;
  }
  return false;
}

static gmmkl_status partition_by_fit(gmmkl_context *ctx, const gk_pool *pool,
                                     gk_completed completed, const gmmkl_options *fit_options,
                                     gk_components *components) {
  gk_fitting fitting;
  gmmkl_packet outcome;
  gmmkl_fit fit;
  gk_mixture m;
  GK_TRY(gk_prepare_fitting(ctx, pool, completed.codes, true, fit_options, &fitting));
  GK_TRY(gk_fit_quietly(ctx, &fitting.plan, fitting.rows, &fitting.columns,
                        gk_child_seed(pool->seed, GK_SEED_FITS), &outcome));
  GK_TRY(gk_publish(ctx, outcome, &fitting.plan, gk_columns_of(&fitting.rows.data), &fit,
                    &(gk_concerns){0}));
  GK_TRY(gk_prepare(ctx, &fit.model, &m));
  double *numbers = GK_NEW(ctx, double, pool->rows);
  uint32_t *labels = GK_NEW(ctx, uint32_t, pool->rows);
  GK_TRY(ctx->status);
  GK_TRY(gk_evaluate(ctx, &m, &fitting.rows.data, (gk_evaluation){.labels = numbers}));
  for (size_t i = 0; i < pool->rows; i++) labels[i] = (uint32_t)fmax(1, numbers[i]) - 1;
  *components = (gk_components){.labels = labels, .parts = m.k, .diagonal = m.diagonal};
  return GMMKL_OK;
}

gmmkl_status gk_study_features(gmmkl_context *ctx, const gk_pool *pool, gk_completed completed,
                               const gmmkl_options *fit_options, gk_features *features) {
  gk_components components = {.k = fit_options->given[GK_K]};
  bool measured = false;
  for (size_t j = 0; j < pool->d; j++) measured = measured || gk_in_mixture(&pool->columns[j]);
  if (measured && asks_for_a_fit(fit_options))
    GK_TRY(partition_by_fit(ctx, pool, completed, fit_options, &components));
  return gk_pool_features(ctx, pool, completed, false, &components, features);
}

typedef struct {
  const gk_pool *pool;
  gk_fitting fitting;
  gmmkl_fit *each;
  const gmmkl_fit **fits;
} job;

static gmmkl_status fit_group(gmmkl_context *ctx, size_t g, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  gk_rows rows = work->fitting.rows;
  rows.data.rows = work->pool->starts[g + 1] - work->pool->starts[g];
  size_t *index = GK_NEW(ctx, size_t, rows.data.rows);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < rows.data.rows; i++) index[i] = work->pool->starts[g] + i;
  rows.data.index = index;
  gmmkl_packet outcome;
  if (gk_fit_quietly(ctx, &work->fitting.plan, rows, &work->fitting.columns, 0, &outcome) !=
      GMMKL_OK)
    return gk_forgive_unfitted(ctx) ? GMMKL_OK : ctx->status;
  work->fits[g] = work->each + g;
  return gk_publish(ctx, outcome, &work->fitting.plan, gk_columns_of(&rows.data), work->each + g,
                    &(gk_concerns){0});
}

gmmkl_status gk_fit_each_group(gmmkl_context *ctx, const gk_features *features,
                               const gmmkl_options *fit_options, const gmmkl_fit **fits) {
  const gk_pool *pool = features->pool;
  const gk_pool_rows all = {pool->rows, NULL, pool->weights};
  if (features->m == 0) return GMMKL_OK;
  job work = {pool, .each = GK_NEW(ctx, gmmkl_fit, pool->groups), .fits = fits};
  gk_mixture pooled;
  double *posteriors = NULL;
  GK_TRY(gk_posteriors_of(ctx, features, all, &posteriors));
  GK_TRY(gk_mixture_new(ctx, gk_populations(features), features->m, features->diagonal, &pooled));
  gmmkl_model start = gk_view(&pooled);
  gmmkl_options options = *fit_options;
  options.given[GK_START] = (gmmkl_value){.kind = GMMKL_MODEL, .model = &start};
  options.given[GK_K] = options.given[GK_NSTART] = (gmmkl_value){0};
  if (!gk_given(&options, GK_TOL))
    options.given[GK_TOL] = (gmmkl_value){GMMKL_NUMBERS, 1, .numbers = &ROUGH_TOLERANCE};
  if (gk_moments_of(ctx, features, all, posteriors, NULL, &pooled) != GMMKL_OK ||
      gk_prepare_fitting(ctx, pool, pool->codes, true, &options, &work.fitting) != GMMKL_OK)
    return gk_forgive_unfitted(ctx) ? GMMKL_OK : ctx->status;
  for (gk_rules *rules = work.fitting.plan.rules;
       rules < work.fitting.plan.rules + work.fitting.plan.count; rules++) {
    if (gk_stored_diagonal(rules->family) != pooled.diagonal) continue;
    rules->objective.prior_rows = PRIOR_ROWS;
    rules->objective.centre = &pooled;
  }
  return gk_parallel(ctx, NULL, pool->groups, fit_group, &work);
}

gk_option gk_integration_option(const gmmkl_options *options) {
  static const gk_option all[] = {GK_METHOD, GK_DRAWS, GK_TOL};
  for (size_t i = 0; i < GK_COUNT(all); i++)
    if (gk_given(options, all[i])) return all[i];
  return GK_OPTION_COUNT;
}

gmmkl_status gk_refuse_integration(gmmkl_context *ctx, const gmmkl_options *options,
                                   const char *job) {
  const gk_option id = gk_integration_option(options);
  if (id == GK_OPTION_COUNT) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                 "\"%s\" is for divergences between models, and has no use in %s",
                 gk_option_name_in(ctx, options->job, id), job);
}
