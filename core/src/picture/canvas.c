#include "picture/canvas.h"

#include "base/table.h"

/* 160 MB of coordinates: six variables of 6,000 components, and more than a page can show. */
enum { MAX_POINTS = 10000000 };

struct gk_layer {
  double panel, colour, dash, count;
  gk_style style;
  gk_path path;
};

struct gk_tick {
  double panel, axis, at;
  const char *label;
};

gmmkl_status gk_path_new(gmmkl_context *ctx, size_t most, gk_path *path) {
  double *numbers = GK_NEW(ctx, double, 2 * most);
  GK_TRY(ctx->status);
  *path = (gk_path){0, numbers, numbers + most};
  return GMMKL_OK;
}

gmmkl_status gk_add_layer(gk_canvas *canvas, size_t panel, gk_style style, gk_path path) {
  gmmkl_context *ctx = canvas->ctx;
  if (panel > 0 && path.count == 0) return GMMKL_OK;
  canvas->point_count += path.count;
  if (canvas->point_count > MAX_POINTS)
    return gk_fail(ctx, GMMKL_TOO_LARGE,
                   "the picture would pass the limit of %d points; show fewer variables",
                   MAX_POINTS);
  style.label = style.label ? gk_keep_text(ctx, style.label) : "";
  if (!style.marker) style.marker = strcmp(style.kind, "points") == 0 ? "dot" : "";
  canvas->layers = gk_grow(ctx, canvas->layers, canvas->layer_count, sizeof(gk_layer));
  GK_TRY(ctx->status);
  canvas->layers[canvas->layer_count++] = (gk_layer){
      (double)panel, (double)style.colour, (double)style.dash, (double)path.count, style, path};
  return gk_poll(ctx, 100 * (double)path.count);
}

gmmkl_status gk_add_shape(gk_canvas *canvas, size_t panel, gk_style style, size_t count,
                          const double *x, const double *y) {
  gk_path path;
  GK_TRY(gk_path_new(canvas->ctx, count, &path));
  for (size_t i = 0; i < count; i++) gk_extend(&path, x[i], y[i]);
  return gk_add_layer(canvas, panel, style, path);
}

gmmkl_status gk_add_tick(gk_canvas *canvas, size_t panel, gk_axis axis, double at,
                         const char *label) {
  const gk_tick tick = {(double)panel, axis, at, gk_keep_text(canvas->ctx, label)};
  canvas->ticks = gk_grow(canvas->ctx, canvas->ticks, canvas->tick_count, sizeof tick);
  GK_TRY(canvas->ctx->status);
  canvas->ticks[canvas->tick_count++] = tick;
  return GMMKL_OK;
}

gk_panel *gk_add_panel(gk_canvas *canvas, const char *xlab, const char *ylab) {
  const size_t at = canvas->panel_count++, columns = gk_max(canvas->columns, 1), row = at / columns;
  canvas->panels[at] =
      (gk_panel){(double)row + 1, (double)(at % columns) + 1,
                 .xlab = gk_keep_text(canvas->ctx, xlab), .ylab = gk_keep_text(canvas->ctx, ylab)};
  return &canvas->panels[at];
}

gk_range gk_padded(gk_range range) {
  const double span = range.high - range.low;
  const double margin = span > 0 ? 0.06 * span : 1e-3 * fmax(fabs(range.low), 1);
  return (gk_range){range.low - margin, range.high + margin};
}

void gk_widen(gk_range *range, const double *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (isfinite(values[i]))
      *range = (gk_range){fmin(range->low, values[i]), fmax(range->high, values[i])};
}

static gmmkl_status publish_points(const gk_canvas *canvas, gmmkl_table *table) {
  gk_path all;
  GK_TRY(gk_path_new(canvas->ctx, canvas->point_count, &all));
  for (const gk_layer *layer = canvas->layers; all.count < canvas->point_count; layer++)
    for (size_t i = 0; i < layer->path.count; i++)
      gk_extend(&all, layer->path.x[i], layer->path.y[i]);
  const gmmkl_column columns[] = {{"x", .numbers = all.x}, {"y", .numbers = all.y}};
  return gk_table_new(canvas->ctx, all.count, columns, 2, table);
}

gmmkl_status gk_publish_picture(const gk_canvas *canvas, gmmkl_picture *picture) {
  gmmkl_context *ctx = canvas->ctx;
  const gk_panel *p = canvas->panels;
  const gk_layer *l = canvas->layers ? canvas->layers : &(gk_layer){0};
  const gk_tick *t = canvas->ticks ? canvas->ticks : &(gk_tick){0};
  const gmmkl_column panels[] = {
      {"row", .numbers = &p->row},       {"column", .numbers = &p->column},
      {"across", .numbers = &p->across}, {"up", .numbers = &p->up},
      {"xmin", .numbers = &p->x.low},    {"xmax", .numbers = &p->x.high},
      {"ymin", .numbers = &p->y.low},    {"ymax", .numbers = &p->y.high},
      {"xlab", .words = &p->xlab},       {"ylab", .words = &p->ylab}};
  const gmmkl_column layers[] = {
      {"panel", .numbers = &l->panel},     {"colour", .numbers = &l->colour},
      {"tint", .numbers = &l->style.tint}, {"dash", .numbers = &l->dash},
      {"size", .numbers = &l->style.size}, {"count", .numbers = &l->count},
      {"kind", .words = &l->style.kind},   {"marker", .words = &l->style.marker},
      {"label", .words = &l->style.label}};
  const gmmkl_column ticks[] = {{"panel", .numbers = &t->panel},
                                {"axis", .numbers = &t->axis},
                                {"at", .numbers = &t->at},
                                {"label", .words = &t->label}};
  GK_TRY(gk_table_of_structs(ctx, canvas->panel_count, sizeof *p, panels, GK_COUNT(panels),
                             &picture->panels));
  GK_TRY(gk_table_of_structs(ctx, canvas->layer_count, sizeof *l, layers, GK_COUNT(layers),
                             &picture->layers));
  GK_TRY(gk_table_of_structs(ctx, canvas->tick_count, sizeof *t, ticks, GK_COUNT(ticks),
                             &picture->ticks));
  picture->subtitle = gk_keep_text(ctx, canvas->subtitle.text);
  picture->own_axes = canvas->columns > 0;
  return publish_points(canvas, &picture->points);
}

gmmkl_status gk_refuse_setting(gmmkl_context *ctx, const char *r_name, const char *matlab_name,
                               const char *wanted, const gmmkl_value *found) {
  return gmmkl_refuse(ctx, GMMKL_BAD_ARGUMENT,
                      ctx->host.spelling == GMMKL_SPELL_R ? r_name : matlab_name, wanted,
                      gk_describe(found).text);
}

gmmkl_status gk_check_labels(gmmkl_context *ctx, const gmmkl_value *labels, size_t count,
                             const char *what) {
  if (labels->kind == GMMKL_ABSENT || (labels->kind == GMMKL_WORDS && labels->count == count))
    return GMMKL_OK;
  return gk_refuse_setting(ctx, "labels", "Names", gk_print("a name for each %s", what).text,
                           labels);
}

gmmkl_status gk_find_shown(gmmkl_context *ctx, gk_variables among, const gmmkl_value *choice,
                           const size_t **positions) {
  if (choice->kind == GMMKL_ABSENT) return GMMKL_OK;
  if (choice->count > GMMKL_MAX_SHOWN_VARIABLES)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"variables\" may name %d at most, not %zu",
                   GMMKL_MAX_SHOWN_VARIABLES, choice->count);
  return gk_find_variables(ctx, among, "variables", choice, positions);
}
