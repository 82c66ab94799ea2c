#include "picture/canvas.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"

/* 160 MB of coordinates: six variables of 6,000 components, and more than a page can show. */
enum { MAX_POINTS = 10000000 };

struct gk_layer {
  size_t panel;
  gk_style style;
  gk_path path;
  gk_layer *previous;
};

struct gk_tick {
  size_t panel;
  gk_axis axis;
  double at;
  const char *label;
  gk_tick *previous;
};

gmmkl_status gk_path_new(gmmkl_context *ctx, size_t count, gk_path *path) {
  double *numbers = GK_NEW(ctx, double, 2 * count);
  GK_TRY(ctx->status);
  *path = (gk_path){count, numbers, numbers + count};
  return GMMKL_OK;
}

gmmkl_status gk_path_reserve(gmmkl_context *ctx, size_t most, gk_path *path) {
  GK_TRY(gk_path_new(ctx, most, path));
  path->count = 0;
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
  const gk_layer layer = {panel, style, path, canvas->last};
  canvas->last = gk_clone(ctx, &layer, 1, sizeof layer);
  canvas->layer_count++;
  GK_TRY(ctx->status);
  return gk_poll(ctx, 100 * (double)path.count);
}

gmmkl_status gk_add_mark(gk_canvas *canvas, size_t panel, gk_style style, double x, double y) {
  gk_path path;
  GK_TRY(gk_path_reserve(canvas->ctx, 1, &path));
  gk_extend(&path, x, y);
  return gk_add_layer(canvas, panel, style, path);
}

gmmkl_status gk_add_stroke(gk_canvas *canvas, size_t panel, gk_style style, gk_range x,
                           gk_range y) {
  gk_path path;
  GK_TRY(gk_path_reserve(canvas->ctx, 2, &path));
  gk_extend(&path, x.low, y.low);
  gk_extend(&path, x.high, y.high);
  return gk_add_layer(canvas, panel, style, path);
}

gmmkl_status gk_add_tick(gk_canvas *canvas, size_t panel, gk_axis axis, double at,
                         const char *label) {
  const gk_tick tick = {panel, axis, at, gk_keep_text(canvas->ctx, label), canvas->last_tick};
  canvas->last_tick = gk_clone(canvas->ctx, &tick, 1, sizeof tick);
  canvas->tick_count++;
  return canvas->ctx->status;
}

gk_panel *gk_add_panel(gk_canvas *canvas, size_t columns, const char *xlab) {
  const size_t at = canvas->panel_count++;
  canvas->own_axes = true;
  canvas->panels[at] =
      (gk_panel){at / columns + 1, at % columns + 1, .xlab = gk_keep_text(canvas->ctx, xlab)};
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

gmmkl_status gk_sort_values(gmmkl_context *ctx, double *values, size_t count) {
  const gk_mark mark = gk_mark_now(ctx);
  const double *keys = gk_clone(ctx, values, count, sizeof *values);
  size_t *order = GK_NEW(ctx, size_t, count);
  GK_TRY(ctx->status);
  GK_TRY(gk_order(ctx, keys, count, order));
  for (size_t i = 0; i < count; i++) values[i] = keys[order[i]];
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* A table whose last columns hold words, to be filled by set_row(). */
typedef struct {
  size_t rows, numeric, count;
  double *numbers;
  const char **words;
} sheet;

static gmmkl_status new_sheet(gmmkl_context *ctx, const char *const *names, size_t count,
                              size_t worded, size_t rows, sheet *s, gmmkl_table *table) {
  *s = (sheet){.rows = rows, .numeric = count - worded, .count = count};
  s->numbers = GK_NEW(ctx, double, rows * s->numeric);
  s->words = GK_NEW(ctx, const char *, worded * rows);
  gmmkl_column *columns = GK_NEW(ctx, gmmkl_column, count);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < count; j++)
    columns[j] = j < s->numeric
                     ? (gmmkl_column){names[j], .numbers = s->numbers + j * rows}
                     : (gmmkl_column){names[j], .words = s->words + (j - s->numeric) * rows};
  *table = (gmmkl_table){rows, count, columns};
  return GMMKL_OK;
}

typedef struct {
  double numbers[8];
  const char *words[3];
} cells;

static void set_row(const sheet *s, size_t row, cells c) {
  for (size_t j = 0; j < s->numeric; j++) s->numbers[j * s->rows + row] = c.numbers[j];
  for (size_t j = 0; j < s->count - s->numeric; j++)
    s->words[j * s->rows + row] = c.words[j] ? c.words[j] : "";
}

static gmmkl_status publish_layers(const gk_canvas *canvas, gmmkl_picture *picture) {
  static const char *const names[] = {"panel", "colour", "tint",   "dash", "size",
                                      "count", "kind",   "marker", "label"};
  gmmkl_context *ctx = canvas->ctx;
  sheet layers;
  gk_path all;
  GK_TRY(new_sheet(ctx, names, GK_COUNT(names), 3, canvas->layer_count, &layers, &picture->layers));
  GK_TRY(gk_path_new(ctx, canvas->point_count, &all));
  size_t row = canvas->layer_count, at = all.count;
  for (const gk_layer *layer = canvas->last; layer; layer = layer->previous) {
    const gk_style *style = &layer->style;
    set_row(&layers, --row,
            (cells){{(double)layer->panel, (double)style->colour, style->tint, (double)style->dash,
                     style->size, (double)layer->path.count},
                    {style->kind, style->marker, style->label}});
    at -= layer->path.count;
    for (size_t i = 0; i < layer->path.count; i++) {
      all.x[at + i] = layer->path.x[i];
      all.y[at + i] = layer->path.y[i];
    }
  }
  const gmmkl_column columns[] = {{"x", .numbers = all.x}, {"y", .numbers = all.y}};
  picture->points = (gmmkl_table){all.count, 2, gk_clone(ctx, columns, 2, sizeof *columns)};
  return ctx->status;
}

static gmmkl_status publish_ticks(const gk_canvas *canvas, gmmkl_picture *picture) {
  static const char *const names[] = {"panel", "axis", "at", "label"};
  sheet table;
  size_t row = canvas->tick_count;
  GK_TRY(new_sheet(canvas->ctx, names, GK_COUNT(names), 1, row, &table, &picture->ticks));
  for (const gk_tick *tick = canvas->last_tick; tick; tick = tick->previous)
    set_row(&table, --row, (cells){{(double)tick->panel, tick->axis, tick->at}, {tick->label}});
  return GMMKL_OK;
}

gmmkl_status gk_publish_picture(const gk_canvas *canvas, gmmkl_picture *picture) {
  static const char *const names[] = {"row",  "column", "across", "up",   "xmin",
                                      "xmax", "ymin",   "ymax",   "xlab", "ylab"};
  sheet table;
  GK_TRY(new_sheet(canvas->ctx, names, GK_COUNT(names), 2, canvas->panel_count, &table,
                   &picture->panels));
  for (size_t i = 0; i < canvas->panel_count; i++) {
    const gk_panel *p = &canvas->panels[i];
    set_row(&table, i,
            (cells){{(double)p->row, (double)p->column, (double)p->across, (double)p->up, p->x.low,
                     p->x.high, p->y.low, p->y.high},
                    {p->xlab, p->ylab}});
  }
  picture->subtitle = gk_keep_text(canvas->ctx, canvas->subtitle.text);
  picture->own_axes = canvas->own_axes;
  GK_TRY(publish_ticks(canvas, picture));
  return publish_layers(canvas, picture);
}

gmmkl_status gk_refuse_setting(gmmkl_context *ctx, const char *r_name, const char *matlab_name,
                               const char *wanted, const gmmkl_value *found) {
  return gmmkl_refuse(ctx, GMMKL_BAD_ARGUMENT,
                      ctx->host.spelling == GMMKL_SPELL_R ? r_name : matlab_name, wanted,
                      gk_describe(found).text);
}
