/* The criterion of each candidate that a fit compared, against its number of components. */
#include "gmmkl/report.h"
#include "picture/canvas.h"
#include "report/page.h"

/* Only the families that come nearest to winning get a colour and a place in the legend. */
enum { MOST_NAMED = 6, MOST_TICKS = 12 };

typedef struct {
  gk_canvas canvas;
  gmmkl_candidates table;
  size_t *by_k;
  size_t family_count;
  const char **families; /* the chosen one, and then by their best values */
} chart;

static size_t family_rank(const chart *c, size_t row) {
  size_t rank = 0;
  while (rank < c->family_count && strcmp(c->families[rank], c->table.families[row]) != 0) rank++;
  return rank;
}

static gmmkl_status sort_candidates(chart *c) {
  gmmkl_context *ctx = c->canvas.ctx;
  const gmmkl_candidates *t = &c->table;
  double *keys = GK_NEW(ctx, double, t->count);
  c->by_k = GK_NEW(ctx, size_t, t->count);
  c->families = GK_NEW(ctx, const char *, t->count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < t->count; i++) keys[i] = fmin(t->values[i], INFINITY);
  GK_TRY(gk_order(ctx, keys, t->count, c->by_k));
  c->families[c->family_count++] = t->families[t->chosen];
  for (size_t i = 0; i < t->count && !isnan(t->values[c->by_k[i]]); i++)
    if (family_rank(c, c->by_k[i]) == c->family_count)
      c->families[c->family_count++] = t->families[c->by_k[i]];
  for (size_t i = 0; i < t->count; i++) keys[i] = fmin(t->k[i], INFINITY);
  return gk_order(ctx, keys, t->count, c->by_k);
}

/* The worst candidates would squeeze those that matter into a strip. So among several k, the axis
 * holds only the chosen family and the best candidate of each k. */
static gmmkl_status draw_axes(chart *c) {
  const gmmkl_candidates *t = &c->table;
  gk_path best;
  GK_TRY(gk_path_new(c->canvas.ctx, t->count, &best));
  for (size_t i = 0; i < t->count && isfinite(t->k[c->by_k[i]]); i++) {
    const size_t row = c->by_k[i];
    if (i == 0 || t->k[row] > best.x[best.count - 1]) gk_extend(&best, t->k[row], NAN);
    best.y[best.count - 1] = fmin(best.y[best.count - 1], t->values[row]);
  }
  gk_range y = {INFINITY, -INFINITY};
  gk_widen(&y, best.y, best.count);
  for (size_t i = 0; i < t->count; i++)
    if (best.count <= 2 || family_rank(c, i) == 0) gk_widen(&y, &t->values[i], 1);
  const double margin = fmax(0.06 * (y.high - y.low), 1);
  gk_panel *panel =
      gk_add_panel(&c->canvas, "Components", gk_print("%s (smaller is better)", t->criterion).text);
  panel->x = (gk_range){best.x[0] - 0.4, best.x[best.count - 1] + 0.4};
  panel->y = (gk_range){y.low - margin, y.high + margin};
  for (size_t i = 0; i < best.count; i += gk_ceil_div(best.count, MOST_TICKS))
    GK_TRY(gk_add_tick(&c->canvas, 1, GK_ACROSS, best.x[i], gk_number(best.x[i]).text));
  return GMMKL_OK;
}

static gmmkl_status draw_family(chart *c, size_t rank) {
  gk_path path;
  GK_TRY(gk_path_new(c->canvas.ctx, c->table.count, &path));
  bool in_view = false;
  for (size_t i = 0; i < c->table.count; i++) {
    const size_t row = c->by_k[i];
    if (family_rank(c, row) != rank) continue;
    gk_extend(&path, c->table.k[row], c->table.values[row]);
    in_view |= c->table.values[row] < c->canvas.panels[0].y.high;
  }
  const gk_style grey = {"line", .dash = 1, .tint = 0.75, .size = 1, .marker = "dot"},
                 own = {"line", rank + 1, 1, .size = 1.6, .marker = "series"};
  if (rank >= MOST_NAMED) return gk_add_layer(&c->canvas, 1, grey, path);
  GK_TRY(gk_add_layer(&c->canvas, 1, own, path));
  return gk_add_key(&c->canvas, own,
                    gk_print("%s%s", c->families[rank], in_view ? "" : ", off the scale").text);
}

static gmmkl_status draw_marks(chart *c) {
  static const char *const markers[] = {"circle", "cross", "square"};
  static const char *const labels[] = {"Chosen", "Passed over", "Collapsed"};
  const gmmkl_candidates *t = &c->table;
  for (size_t kind = 0; kind < GK_COUNT(markers); kind++) {
    gk_path path;
    GK_TRY(gk_path_new(c->canvas.ctx, t->count, &path));
    for (size_t i = 0; i < t->count; i++) {
      const bool marked[] = {i == t->chosen, t->passed_over[i],
                             t->collapsed[i] && !t->passed_over[i] &&
                                 family_rank(c, i) < MOST_NAMED};
      if (marked[kind]) gk_extend(&path, t->k[i], t->values[i]);
    }
    const gk_style style = {"points", .size = 2.2, .marker = markers[kind]};
    GK_TRY(gk_add_layer(&c->canvas, 1, style, path));
    if (path.count > 0) GK_TRY(gk_add_key(&c->canvas, style, labels[kind]));
  }
  return GMMKL_OK;
}

gmmkl_status gmmkl_draw_selection(gmmkl_context *ctx, const gmmkl_node *selection,
                                  const gmmkl_value *criterion, gmmkl_picture *picture) {
  chart c = {.canvas = {.ctx = ctx}};
  GK_TRY(gmmkl_read_candidates(ctx, selection, criterion, &c.table));
  GK_TRY(sort_candidates(&c));
  GK_TRY(draw_axes(&c));
  /* The grey lines come first, to lie beneath. */
  for (size_t i = 0, named = gk_min(c.family_count, MOST_NAMED); i < c.family_count; i++)
    GK_TRY(draw_family(&c, (i + named) % c.family_count));
  if (c.family_count > MOST_NAMED)
    GK_TRY(gk_add_key(&c.canvas, (gk_style){"line", .dash = 1, .tint = 0.75, .size = 1}, "Others"));
  GK_TRY(draw_marks(&c));
  size_t skipped = 0;
  for (size_t i = 0; i < c.table.count; i++) skipped += isnan(c.table.values[i]) != 0;
  c.canvas.subtitle = *c.table.remark || skipped == 0
                          ? gk_print("%s", c.table.remark)
                          : gk_print("Skipped: %zu of %zu candidates", skipped, c.table.count);
  return gk_publish_picture(&c.canvas, picture);
}
