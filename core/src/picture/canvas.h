/* The layers and panels of a picture, while it is being made. gmmkl/picture.h has their fields. */
#ifndef GK_CANVAS_H
#define GK_CANVAS_H

#include "base/context.h"
#include "gmmkl/picture.h"

typedef struct {
  size_t count;
  double *x, *y;
} gk_path;

typedef struct {
  double low, high;
} gk_range;

typedef struct {
  const char *kind;
  size_t colour, dash;
  double tint, size;
  const char *label; /* or NULL */
} gk_style;

typedef struct {
  size_t row, column, across, up;
  const char *xlab, *ylab;
  gk_range x, y;
} gk_panel;

typedef struct gk_layer gk_layer;

typedef struct {
  gmmkl_context *ctx;
  size_t layer_count, point_count;
  gk_layer *last;
} gk_canvas;

gmmkl_status gk_path_new(gmmkl_context *ctx, size_t count, gk_path *path);

/* Copies the label, and keeps the path. */
gmmkl_status gk_add_layer(gk_canvas *canvas, size_t panel, gk_style style, gk_path path);

static inline gmmkl_status gk_add_key(gk_canvas *canvas, gk_style style, const char *label) {
  style.label = label;
  return gk_add_layer(canvas, 0, style, (gk_path){0});
}

/* Widens a range to hold the finite values. */
void gk_widen(gk_range *range, const double *values, size_t count);

gmmkl_status gk_sort_values(gmmkl_context *ctx, double *values, size_t count);

gmmkl_status gk_publish_picture(const gk_canvas *canvas, const gk_panel *panels, size_t count,
                                gmmkl_picture *picture);

#endif
