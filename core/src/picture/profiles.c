/* Each component's means across the variables. */
#include "model/validate.h"
#include "picture/canvas.h"
#include "report/sections.h"

typedef struct {
  size_t position;
  gk_spread scale;
} shown_variable;

static gmmkl_status check_profiles(gmmkl_context *ctx, const gmmkl_profiles *p) {
  GK_TRY(gk_check_model(ctx, p->model));
  GK_TRY(gk_check_labels(ctx, &p->labels, p->model->k, "component"));
  const size_t cells = p->model->k * p->model->d;
  if (p->lower.kind == GMMKL_ABSENT || (p->lower.kind == GMMKL_NUMBERS && p->lower.count == cells &&
                                        p->upper.kind == GMMKL_NUMBERS && p->upper.count == cells))
    return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "the intervals must have two limits for each mean");
}

static void add_error_bar(gk_path *path, double at, double low, double high) {
  const double cap = 0.025;
  const double x[] = {at, at, NAN, at - cap, at + cap, NAN, at - cap, at + cap, NAN},
               y[] = {low, high, NAN, low, low, NAN, high, high, NAN};
  for (size_t i = 0; i < GK_COUNT(x); i++) gk_extend(path, x[i], y[i]);
}

static gmmkl_status draw_component(gk_canvas *canvas, const gmmkl_profiles *p,
                                   const shown_variable *shown, size_t count, size_t c) {
  const gmmkl_model *model = p->model;
  const double k = (double)model->k, offset = ((double)c - (k - 1) / 2) * fmin(0.06, 0.4 / k);
  gk_path means, bars;
  GK_TRY(gk_path_new(canvas->ctx, count, &means));
  GK_TRY(gk_path_new(canvas->ctx, 9 * count, &bars));
  for (size_t i = 0; i < count; i++) {
    const shown_variable v = shown[i];
    const size_t cell = c * model->d + v.position;
    gk_extend(&means, (double)i + 1 + offset, (model->means[cell] - v.scale.mean) / v.scale.sd);
    if (p->lower.kind == GMMKL_NUMBERS)
      add_error_bar(&bars, means.x[i], (p->lower.numbers[cell] - v.scale.mean) / v.scale.sd,
                    (p->upper.numbers[cell] - v.scale.mean) / v.scale.sd);
  }
  gk_widen(&canvas->panels[0].y, means.y, means.count);
  gk_widen(&canvas->panels[0].y, bars.y, bars.count);
  const gk_style style = {"line", c + 1, c / GK_COLOURS % 3 + 1, .size = 1.6, .marker = "series"};
  GK_TRY(gk_add_layer(canvas, 1, style, means));
  GK_TRY(gk_add_layer(canvas, 1, (gk_style){"line", c + 1, 1, .size = 1.2}, bars));
  if (model->k > GK_MOST_KEYS) return GMMKL_OK;
  const gk_text share = gk_percent((1 - model->noise) * model->weights[c]);
  return gk_add_key(canvas, style,
                    p->labels.kind == GMMKL_WORDS ? p->labels.words[c]
                                                  : gk_print("%zu (%s)", c + 1, share.text).text);
}

gmmkl_status gmmkl_draw_profiles(gmmkl_context *ctx, const gmmkl_profiles *profiles,
                                 gmmkl_picture *picture) {
  gk_begin(ctx);
  GK_TRY(check_profiles(ctx, profiles));
  const gmmkl_model *model = profiles->model;
  const gmmkl_value *variables = &profiles->variables, *level = &profiles->level;
  const size_t *positions = NULL,
               count = variables->kind == GMMKL_ABSENT ? model->d : variables->count;
  if (variables->kind != GMMKL_ABSENT)
    GK_TRY(gk_find_variables(ctx, gk_variables_of(model), "variables", variables, &positions));
  const bool own_level = level->kind == GMMKL_NUMBERS && level->count == 1;
  const gk_text suffix = gk_print(", with %g%% interval", own_level ? 100 * level->numbers[0] : 95);
  const gk_text ylab = gk_print("%s%s", profiles->own_units ? "Mean" : "Standardised mean",
                                profiles->lower.kind == GMMKL_NUMBERS ? suffix.text : "");
  gk_canvas canvas = {.ctx = ctx};
  gk_panel *panel = gk_add_panel(&canvas, "", ylab.text);
  panel->x = (gk_range){0.6, (double)count + 0.4};
  panel->y = (gk_range){INFINITY, -INFINITY};
  shown_variable *shown = GK_NEW(ctx, shown_variable, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) {
    const size_t j = positions ? positions[i] : i;
    shown[i] =
        (shown_variable){j, profiles->own_units ? (gk_spread){0, 1} : gk_spread_of(model, j)};
    GK_TRY(gk_add_tick(&canvas, 1, GK_ACROSS, (double)i + 1, gk_shown_name(ctx, model, j)));
  }
  for (size_t c = 0; c < model->k; c++) GK_TRY(draw_component(&canvas, profiles, shown, count, c));
  panel->y = gk_padded(panel->y);
  return gk_publish_picture(&canvas, picture);
}
