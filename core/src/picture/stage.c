#include "picture/stage.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "gmmkl/distribution.h"
#include "model/data.h"
#include "model/validate.h"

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
  const gmmkl_value *labels = &scene->labels;
  if (labels->kind == GMMKL_ABSENT || (labels->kind == GMMKL_WORDS && labels->count == count))
    return GMMKL_OK;
  return gk_refuse_setting(ctx, "labels", "Names", "a name for each model", labels);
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
  memcpy(stage->masses, numbers, stage->mass_count * sizeof(double));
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

static gmmkl_status choose_variables(gmmkl_context *ctx, const gmmkl_scene *scene, gk_stage *stage,
                                     const size_t **positions) {
  static const size_t first[USUAL_VARIABLES] = {0, 1, 2, 3, 4, 5};
  const gmmkl_model *model = scene->models[0];
  *positions = first;
  stage->d = gk_min(model->d, USUAL_VARIABLES);
  if (scene->variables.kind == GMMKL_ABSENT) return GMMKL_OK;
  GK_TRY(gk_find_variables(ctx, gk_variables_of(model), "variables", &scene->variables, positions));
  stage->d = scene->variables.count;
  if (stage->d <= GMMKL_MAX_SHOWN_VARIABLES) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"variables\" may name %d at most, not %zu",
                 GMMKL_MAX_SHOWN_VARIABLES, stage->d);
}

/* The first name that a model has for it, or else what the host's other output calls it. */
static const char *name_of(gmmkl_context *ctx, const gk_stage *stage, size_t j, size_t all) {
  for (size_t m = 0; m < stage->model_count; m++) {
    const char *const *names = stage->models[m].names;
    if (names && names[j] && *names[j]) return names[j];
  }
  const bool r = ctx->host.spelling == GMMKL_SPELL_R;
  if (r && all == 1) return "x";
  const gk_text name = gk_print("%s%zu", r ? "x" : "Variable ", stage->shown[j].position + 1);
  return gk_clone(ctx, name.text, strlen(name.text) + 1, 1);
}

static bool has_infinite(const gmmkl_data *data, size_t row) {
  for (size_t j = 0; j < data->d; j++)
    if (isinf(data->columns[j][gk_position(data, row)])) return true;
  return false;
}

/* Takes evenly spaced rows of every set, and classifies them by all of a lone model's variables. */
static gmmkl_status choose_dots(gmmkl_context *ctx, const gmmkl_scene *scene,
                                const gmmkl_data *sets, gk_stage *stage) {
  size_t *index = GK_NEW(ctx, size_t, MOST_DOTS);
  double *dots = GK_NEW(ctx, double, stage->d * MOST_DOTS);
  stage->dot_sets = GK_NEW(ctx, size_t, MOST_DOTS);
  GK_TRY(ctx->status);
  const size_t most = stage->d > 2 ? PAIRS_DOTS : MOST_DOTS;
  for (size_t s = 0; s < stage->data_count; s++) {
    const size_t count = gk_min(sets[s].rows, most / stage->data_count);
    for (size_t i = 0; i < count; i++) {
      const size_t row = (size_t)((uint64_t)i * sets[s].rows / count), at = stage->dot_count;
      if (has_infinite(&sets[s], row)) continue;
      index[at] = gk_position(&sets[s], row);
      for (size_t j = 0; j < stage->d; j++)
        dots[j * MOST_DOTS + at] = stage->data[s].columns[j][index[at]];
      stage->dot_sets[stage->dot_count++] = s;
    }
  }
  for (size_t j = 0; j < stage->d; j++) {
    gk_shown *v = &stage->shown[j];
    v->dots = dots + j * MOST_DOTS;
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
  const size_t *positions = NULL;
  GK_TRY(choose_variables(ctx, scene, stage, &positions));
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
    stage->shown[j] = (gk_shown){.position = positions[j], .range = {INFINITY, -INFINITY}};
    stage->shown[j].name = name_of(ctx, stage, j, all.count);
  }
  GK_TRY(ctx->status);
  GK_TRY(read_masses(ctx, &scene->mass, stage));
  GK_TRY(read_limits(ctx, &scene->limits, stage));
  return choose_dots(ctx, scene, sets, stage);
}
