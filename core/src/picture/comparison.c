/* A comparison: both samples' contours, with what differs marked. */
#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "picture/draw.h"
#include "report/page.h"
#include "report/stored.h"

enum { USUAL_VARIABLES = 4, MOST_RINGS = 5 };

static gk_text figure(double number) { return gk_significant(number < 5e-4 ? 0 : number, 2); }

static gk_text kl_text(gk_interval kl, const char *prefix) {
  return gk_print("KL %s (%s%s to %s)", figure(kl.estimate).text, prefix, figure(kl.low).text,
                  figure(kl.high).text);
}

static bool starred(const gk_stored_comparison *c, size_t variable) {
  return variable > 0 && gk_row_count(c->variables) > 1 &&
         gk_differs(c->variables, variable - 1, c->level);
}

static void label_panels(gk_canvas *canvas, const gk_stored_comparison *c) {
  bool any = false;
  for (size_t i = 0; i < canvas->panel_count; i++) {
    gk_panel *p = &canvas->panels[i];
    if (starred(c, p->across)) p->xlab = gk_keep_text(canvas->ctx, gk_print("%s*", p->xlab).text);
    if (starred(c, p->up)) p->ylab = gk_keep_text(canvas->ctx, gk_print("%s*", p->ylab).text);
    any |= starred(c, p->across) || starred(c, p->up);
    if (canvas->panel_count == 1 || p->up > 0) continue;
    p->note =
        gk_keep_text(canvas->ctx, kl_text(gk_interval_at(c->variables, p->across - 1), "").text);
    p->y.high *= 1.2;
  }
  const gk_text kl =
      kl_text(gk_interval_at(c->estimates, GK_ROW_KL), gk_print("%g%% CI ", 100 * c->level).text);
  canvas->subtitle =
      gk_print("%s, p = %.2g%s", kl.text, c->p_value, any ? "; * variable differs" : "");
}

/* A component's number, at its centre in the sample that has more of it. */
typedef struct {
  size_t component, side;
  double shares[2];
} ring;

static gk_style ring_style(const ring *r) {
  return (gk_style){"points", r->side + 1, .size = 2.3, .marker = "ring"};
}

static ring ring_of(const gmmkl_node *components, size_t row) {
  const double x = gk_cell_number(components, "share_x", row),
               y = gk_cell_number(components, "share_y", row);
  return (ring){row, x > y ? 0 : 1, {x, y}};
}

static gmmkl_status draw_rings(gk_canvas *canvas, size_t at, const gmmkl_scene *scene,
                               const ring *rings, size_t count) {
  const gk_panel *p = &canvas->panels[at];
  const double rows = (double)canvas->panels[canvas->panel_count - 1].row;
  double x[MOST_RINGS], y[MOST_RINGS];
  for (size_t i = 0; i < count; i++) {
    const gmmkl_model *model = scene->models[rings[i].side];
    const double *centre = model->means + rings[i].component * model->d;
    x[i] = centre[p->across - 1];
    y[i] = p->up > 0 ? centre[p->up - 1] : 0.07 * p->y.high * (double)(i + 1);
    /* A ring is about a twentieth of the picture wide, and is left out where it would cover
     * another. */
    bool clear = true;
    for (size_t j = 0; j < i; j++)
      clear &= hypot((x[i] - x[j]) / (p->x.high - p->x.low),
                     (y[i] - y[j]) / (p->y.high - p->y.low)) >= 0.03 * (1 + rows / 2);
    if (!clear) continue;
    const gk_text number = gk_print("%zu", rings[i].component + 1);
    GK_TRY(gk_add_mark(canvas, at + 1, ring_style(&rings[i]), x[i], y[i]));
    GK_TRY(gk_add_mark(canvas, at + 1, (gk_style){"text", .size = 0.8, .label = number.text}, x[i],
                       y[i]));
  }
  return GMMKL_OK;
}

/* Of the components that differ, those are marked that add most to the divergence of the shares. */
static gmmkl_status mark_components(gk_canvas *canvas, const gk_stored_comparison *c,
                                    const gmmkl_scene *scene) {
  const size_t k = gk_row_count(c->components);
  double *keys = GK_NEW(canvas->ctx, double, k);
  size_t *order = GK_NEW(canvas->ctx, size_t, k), count = 0;
  GK_TRY(canvas->ctx->status);
  for (size_t i = 0; i < k; i++) {
    const ring r = ring_of(c->components, i);
    keys[i] = fmin((r.shares[1] - r.shares[0]) * log(r.shares[0] / r.shares[1]), 0);
  }
  GK_TRY(gk_order(canvas->ctx, keys, k, order));
  ring rings[MOST_RINGS];
  for (size_t i = 0; k > 1 && i < k && count < MOST_RINGS; i++) {
    if (!gk_differs(c->components, order[i], c->level)) continue;
    const ring r = rings[count++] = ring_of(c->components, order[i]);
    GK_TRY(gk_add_key(canvas, ring_style(&r),
                      gk_print("%zu: %s against %s", r.component + 1, gk_percent(r.shares[0]).text,
                               gk_percent(r.shares[1]).text)
                          .text));
  }
  for (size_t at = 0; at < canvas->panel_count; at++)
    if (canvas->panels[at].up > 0 || canvas->panel_count == 1)
      GK_TRY(draw_rings(canvas, at, scene, rings, count));
  return GMMKL_OK;
}

gmmkl_status gmmkl_draw_comparison(gmmkl_context *ctx, const gmmkl_node *result,
                                   const gmmkl_scene *scene, gmmkl_picture *picture) {
  gk_begin(ctx);
  gk_stored_comparison c;
  GK_TRY(gk_read_comparison(ctx, result, &c));
  const size_t d = gk_row_count(c.variables);
  if (scene->model_count != 2) return gk_refuse_comparison(ctx);
  for (size_t side = 0; side < 2; side++)
    if (scene->models[side]->d != d || scene->models[side]->k != gk_row_count(c.components))
      return gk_refuse_comparison(ctx);
  size_t *order = NULL;
  GK_TRY(gk_rank_rows(ctx, c.variables, "estimate", &order));
  double largest[USUAL_VARIABLES];
  const size_t count = gk_min(d, USUAL_VARIABLES);
  for (size_t i = 0; i < count; i++) largest[i] = (double)order[i] + 1;
  GK_TRY(gk_sort_values(ctx, largest, count));
  gmmkl_scene shown = *scene;
  shown.outline = GMMKL_CONTOURS;
  if (shown.variables.kind == GMMKL_ABSENT)
    shown.variables = (gmmkl_value){GMMKL_NUMBERS, count, .numbers = largest};
  if (shown.labels.kind == GMMKL_ABSENT)
    shown.labels = (gmmkl_value){GMMKL_WORDS, 2, .words = c.names};
  gk_canvas canvas = {.ctx = ctx};
  GK_TRY(gk_draw_models(&canvas, &shown));
  label_panels(&canvas, &c);
  GK_TRY(mark_components(&canvas, &c, scene));
  return gk_publish_picture(&canvas, picture);
}
