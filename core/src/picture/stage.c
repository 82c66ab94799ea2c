#include "picture/stage.h"

#include "gmmkl/distribution.h"
#include "model/data.h"
#include "model/validate.h"
#include "report/sections.h"

enum {
  USUAL_VARIABLES = 6,
  MOST_DOTS = 5000,  /* more would only fill the panel, and swell a vector file */
  PAIRS_DOTS = 2000, /* the same, for the small panels of three or more variables */
  FEW_STEPS = 12     /* rating scales, of up to 0 to 10, whose points would hide each other */
};

static gmmkl_status check_counts(gmmkl_context *ctx, const gmmkl_scene *scene) {
  const size_t count = scene->model_count;
  if (count == 0) return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "there is no model to draw");
  if (count > GMMKL_MAX_SHOWN_MODELS)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "a picture shows at most %d models, not %zu",
                   GMMKL_MAX_SHOWN_MODELS, count);
  if (scene->data_count > 1 && scene->data_count != count)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "the data must be one set of rows, or one for each model, not %zu sets for %zu",
                   scene->data_count, count);
  return gk_check_labels(ctx, &scene->labels, count, "model");
}

static gmmkl_status read_masses(gmmkl_context *ctx, const gmmkl_value *mass, gk_stage *stage) {
  static const double for_contours[] = {0.5, 0.9}, for_ellipses[] = {0.95};
  const double *numbers = stage->contours ? for_contours : for_ellipses;
  stage->mass_count = stage->contours ? 2 : 1;
  if (mass->kind != GMMKL_ABSENT) {
    bool usable =
        mass->kind == GMMKL_NUMBERS && mass->count > 0 && mass->count <= GMMKL_MAX_CONTOURS;
    for (size_t i = 0; usable && i < mass->count; i++)
      usable = mass->numbers[i] >= 0.01 && mass->numbers[i] <= 0.999;
    if (!usable)
      return gk_refuse_setting(
          ctx, "mass", "Mass",
          gk_print("up to %d numbers from 0.01 to 0.999", GMMKL_MAX_CONTOURS).text, mass);
    if (stage->d == 1)
      return gk_refuse_setting(ctx, "mass", "Mass",
                               "left out for one variable, which has no outlines", mass);
    numbers = mass->numbers;
    stage->mass_count = mass->count;
  }
  gk_copy(stage->masses, numbers, stage->mass_count);
  return gk_sort_values(ctx, stage->masses, stage->mass_count);
}

static gmmkl_status read_limits(gmmkl_context *ctx, const gmmkl_value *limits, gk_stage *stage) {
  if (limits->kind == GMMKL_ABSENT) return GMMKL_OK;
  const size_t columns = stage->d == 2 ? 1 : stage->d;
  bool usable =
      limits->kind == GMMKL_NUMBERS && (limits->count == 2 || limits->count == 2 * columns);
  for (size_t j = 0; usable && j < columns; j++) {
    const double *ends = limits->numbers + 2 * j % limits->count;
    usable = isfinite(ends[1] - ends[0]) && ends[0] != ends[1];
    stage->shown[j].range = (gk_range){fmin(ends[0], ends[1]), fmax(ends[0], ends[1])};
    stage->shown[j].fixed = true;
  }
  return usable ? GMMKL_OK
                : gk_refuse_setting(ctx, "xlim", "XLim",
                                    "two different numbers, or two for each column", limits);
}

/* The first name that a model has for it. */
static const char *name_of(gmmkl_context *ctx, const gmmkl_model *first, const gk_stage *stage,
                           size_t j) {
  for (size_t m = 0; m < stage->model_count; m++) {
    const char *const *names = stage->models[m].names;
    if (names && names[j] && *names[j]) return names[j];
  }
  return gk_shown_name(ctx, first, stage->shown[j].position);
}

static gmmkl_status weights_in_column(gmmkl_context *ctx, const gmmkl_data *data,
                                      const gmmkl_value *name, const double **weights) {
  const size_t *position = NULL;
  gmmkl_data column;
  GK_TRY(gk_find_variables(ctx, gk_columns_of(data), "weights", name, &position));
  GK_TRY(gk_pick_columns(ctx, data, position, 1, &column));
  double *copy = GK_NEW(ctx, double, data->rows);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < data->rows; i++) copy[i] = column.columns[0][gk_position(data, i)];
  *weights = copy;
  return GMMKL_OK;
}

static gmmkl_status read_weights(gmmkl_context *ctx, const gmmkl_scene *scene, gk_stage *stage) {
  const gmmkl_value *given = &scene->weights;
  stage->weights = GK_NEW(ctx, const double *, scene->data_count + 1);
  GK_TRY(ctx->status);
  if (given->kind == GMMKL_ABSENT) return GMMKL_OK;
  size_t rows = 0;
  for (size_t s = 0; s < scene->data_count; s++) rows += scene->data[s].rows;
  const bool named = given->kind == GMMKL_WORDS && given->count == 1;
  bool usable = rows > 0 && (named || (given->kind == GMMKL_NUMBERS && given->count == rows));
  for (size_t s = 0, first = 0; usable && s < scene->data_count; first += scene->data[s++].rows) {
    if (named)
      GK_TRY(weights_in_column(ctx, &scene->data[s], given, &stage->weights[s]));
    else
      stage->weights[s] = given->numbers + first;
    for (size_t i = 0; i < scene->data[s].rows; i++)
      usable &= stage->weights[s][i] >= 0 && isfinite(stage->weights[s][i]);
  }
  if (usable) return GMMKL_OK;
  return gk_refuse_setting(
      ctx, "weights", "Weights",
      "a column of the data, or a number for each row, finite and not negative", given);
}

static bool has_infinite(const gmmkl_data *data, size_t row) {
  for (size_t j = 0; j < data->d; j++)
    if (isinf(data->columns[j][gk_position(data, row)])) return true;
  return false;
}

/* Steps evenly through a set's cumulative weight. A row that is met several times is drawn larger.
 */
static void take_dots(const gmmkl_data *set, size_t s, size_t most, size_t *index,
                      gk_stage *stage) {
  const double *weights = stage->weights[s];
  double total = weights ? gk_sum(weights, set->rows) : (double)set->rows, passed = 0;
  const size_t count = total > 0 ? gk_min(set->rows, most) : 0;
  for (size_t row = 0, step = 0; row < set->rows; row++) {
    const size_t first = step;
    passed += weights ? weights[row] : 1;
    while (step < count && ((double)step + 0.5) / (double)count * total < passed) step++;
    if (step == first || has_infinite(set, row)) continue;
    index[stage->dot_count] = gk_position(set, row);
    stage->dot_sizes[stage->dot_count] =
        gk_min((size_t)lround(log2((double)(step - first))), GK_DOT_SIZES - 1);
    stage->dot_sets[stage->dot_count++] = s;
  }
}

/* No set's bulk is wild, nor is a spread component that stands for five of the points. */
static gmmkl_status drop_wild(gmmkl_context *ctx, gk_stage *stage, size_t j, double *dots) {
  gk_range bulk = {INFINITY, -INFINITY};
  for (size_t first = 0, end = 0; first < stage->dot_count; first = end) {
    while (end < stage->dot_count && stage->dot_sets[end] == stage->dot_sets[first]) end++;
    GK_TRY(gk_widen_by_bulk(ctx, dots + first, end - first, &bulk));
  }
  for (const gmmkl_model *m = stage->models; m < stage->models + stage->model_count; m++)
    for (size_t c = 0; c < m->k; c++)
      if (m->weights[c] * (double)stage->dot_count >= 5 * (double)stage->model_count &&
          !(m->collapsed && m->collapsed[c]))
        gk_widen(&bulk, &m->means[c * m->d + j], 1);
  if (gk_drop_outside(gk_fences(bulk), dots, stage->dot_count) == 0) return GMMKL_OK;
  stage->shown[j].fences = gk_fences(bulk);
  stage->wild = true;
  return GMMKL_OK;
}

/* Takes rows of every set, and classifies them by all of a lone model's variables. */
static gmmkl_status choose_dots(gmmkl_context *ctx, const gmmkl_scene *scene,
                                const gmmkl_data *sets, gk_stage *stage) {
  size_t *index = GK_NEW(ctx, size_t, MOST_DOTS);
  stage->dot_sets = GK_NEW(ctx, size_t, MOST_DOTS);
  stage->dot_sizes = GK_NEW(ctx, size_t, MOST_DOTS);
  GK_TRY(ctx->status);
  const size_t most = stage->d > 2 ? PAIRS_DOTS : MOST_DOTS;
  for (size_t s = 0; s < stage->data_count; s++)
    take_dots(&sets[s], s, most / stage->data_count, index, stage);
  for (size_t j = 0; j < stage->d; j++) {
    gk_shown *v = &stage->shown[j];
    double *dots = GK_NEW(ctx, double, stage->dot_count);
    GK_TRY(ctx->status);
    for (size_t i = 0; i < stage->dot_count; i++)
      dots[i] = stage->data[stage->dot_sets[i]].columns[j][index[i]];
    if (!v->fixed) GK_TRY(drop_wild(ctx, stage, j, dots));
    v->dots = dots;
    GK_TRY(gk_find_lattice(ctx, v->dots, stage->dot_count, &v->lattice));
    v->jittered = v->lattice.count > (size_t)2 * FEW_STEPS &&
                  v->lattice.range.high - v->lattice.range.low < FEW_STEPS * v->lattice.step;
  }
  if (stage->model_count > 1 || stage->dot_count == 0 || stage->d == 1) return GMMKL_OK;
  gmmkl_data drawn = sets[0];
  drawn.rows = stage->dot_count;
  drawn.index = index;
  stage->dot_classes = GK_NEW(ctx, double, drawn.rows);
  GK_TRY(ctx->status);
  return gmmkl_posterior(ctx, scene->models[0], &drawn, NULL, NULL, stage->dot_classes);
}

gmmkl_status gk_set_stage(gmmkl_context *ctx, const gmmkl_scene *scene, gk_stage *stage) {
  GK_TRY(check_counts(ctx, scene));
  *stage = (gk_stage){.model_count = scene->model_count,
                      .data_count = scene->data_count,
                      .labels = scene->labels.kind == GMMKL_WORDS ? scene->labels.words : NULL,
                      .contours = scene->outline == GMMKL_ANY_OUTLINE
                                      ? scene->model_count > 1
                                      : scene->outline == GMMKL_CONTOURS};
  for (size_t m = 0; m < stage->model_count; m++) GK_TRY(gk_check_model(ctx, scene->models[m]));
  const gk_variables all = gk_variables_of(scene->models[0]);
  const size_t *positions = (const size_t[USUAL_VARIABLES]){0, 1, 2, 3, 4, 5};
  GK_TRY(gk_find_shown(ctx, all, &scene->variables, &positions));
  stage->d =
      scene->variables.count > 0 ? scene->variables.count : gk_min(all.count, USUAL_VARIABLES);
  stage->models = GK_NEW(ctx, gmmkl_model, stage->model_count);
  stage->data = GK_NEW(ctx, gmmkl_data, stage->data_count);
  gmmkl_data *sets = GK_NEW(ctx, gmmkl_data, stage->data_count);
  GK_TRY(ctx->status);
  for (size_t m = 0; m < stage->model_count; m++) {
    gmmkl_model aligned;
    GK_TRY(gk_align(ctx, all, scene->models[m], &aligned));
    GK_TRY(gk_pick_variables(ctx, &aligned, positions, stage->d, &stage->models[m]));
  }
  for (size_t s = 0; s < stage->data_count; s++) {
    GK_TRY(gk_columns_for(ctx, all, &scene->data[s], &sets[s]));
    GK_TRY(gk_pick_columns(ctx, &sets[s], positions, stage->d, &stage->data[s]));
  }
  for (size_t j = 0; j < stage->d; j++) {
    stage->shown[j] = (gk_shown){
        .position = positions[j], .range = {INFINITY, -INFINITY}, .fences = {-INFINITY, INFINITY}};
    stage->shown[j].name = name_of(ctx, scene->models[0], stage, j);
  }
  GK_TRY(ctx->status);
  GK_TRY(read_masses(ctx, &scene->mass, stage));
  GK_TRY(read_limits(ctx, &scene->limits, stage));
  GK_TRY(read_weights(ctx, scene, stage));
  return choose_dots(ctx, scene, sets, stage);
}
