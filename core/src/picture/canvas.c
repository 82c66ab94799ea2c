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

gmmkl_status gk_path_new(gmmkl_context *ctx, size_t count, gk_path *path) {
  double *numbers = GK_NEW(ctx, double, 2 * count);
  GK_TRY(ctx->status);
  *path = (gk_path){count, numbers, numbers + count};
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
  style.label = style.label ? gk_clone(ctx, style.label, strlen(style.label) + 1, 1) : "";
  const gk_layer layer = {panel, style, path, canvas->last};
  canvas->last = gk_clone(ctx, &layer, 1, sizeof layer);
  canvas->layer_count++;
  GK_TRY(ctx->status);
  return gk_poll(ctx, 100 * (double)path.count);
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

/* A table whose last two columns hold words, to be filled by set_row(). */
typedef struct {
  size_t rows, numeric;
  double *numbers;
  const char **words;
} sheet;

static gmmkl_status new_sheet(gmmkl_context *ctx, const char *const *names, size_t count,
                              size_t rows, sheet *s, gmmkl_table *table) {
  *s = (sheet){.rows = rows, .numeric = count - 2};
  s->numbers = GK_NEW(ctx, double, rows * s->numeric);
  s->words = GK_NEW(ctx, const char *, 2 * rows);
  gmmkl_column *columns = GK_NEW(ctx, gmmkl_column, count);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < count; j++)
    columns[j] = j < s->numeric
                     ? (gmmkl_column){names[j], .numbers = s->numbers + j * rows}
                     : (gmmkl_column){names[j], .words = s->words + (j - s->numeric) * rows};
  *table = (gmmkl_table){rows, count, columns};
  return GMMKL_OK;
}

static void set_row(const sheet *s, size_t row, const double *numbers, const char *first,
                    const char *second) {
  for (size_t j = 0; j < s->numeric; j++) s->numbers[j * s->rows + row] = numbers[j];
  s->words[row] = first;
  s->words[s->rows + row] = second;
}

static gmmkl_status publish_layers(const gk_canvas *canvas, gmmkl_picture *picture) {
  static const char *const names[] = {"panel", "colour", "tint", "dash",
                                      "size",  "count",  "kind", "label"};
  gmmkl_context *ctx = canvas->ctx;
  sheet layers;
  gk_path all;
  GK_TRY(new_sheet(ctx, names, GK_COUNT(names), canvas->layer_count, &layers, &picture->layers));
  GK_TRY(gk_path_new(ctx, canvas->point_count, &all));
  size_t row = canvas->layer_count, at = all.count;
  for (const gk_layer *layer = canvas->last; layer; layer = layer->previous) {
    const gk_style *style = &layer->style;
    const double numbers[] = {(double)layer->panel, (double)style->colour,
                              style->tint,          (double)style->dash,
                              style->size,          (double)layer->path.count};
    set_row(&layers, --row, numbers, style->kind, style->label);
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

gmmkl_status gk_publish_picture(const gk_canvas *canvas, const gk_panel *panels, size_t count,
                                gmmkl_picture *picture) {
  static const char *const names[] = {"row",  "column", "across", "up",   "xmin",
                                      "xmax", "ymin",   "ymax",   "xlab", "ylab"};
  sheet table;
  GK_TRY(new_sheet(canvas->ctx, names, GK_COUNT(names), count, &table, &picture->panels));
  for (size_t i = 0; i < count; i++) {
    const gk_panel *p = &panels[i];
    const double numbers[] = {(double)p->row, (double)p->column, (double)p->across, (double)p->up,
                              p->x.low,       p->x.high,         p->y.low,          p->y.high};
    set_row(&table, i, numbers, p->xlab, p->ylab);
  }
  return publish_layers(canvas, picture);
}
