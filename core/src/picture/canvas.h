/* The layers and panels of a picture, while it is being made. gmmkl/picture.h has their fields. */
#ifndef GK_CANVAS_H
#define GK_CANVAS_H

#include "base/text.h"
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
  const char *marker; /* or NULL, for a dot on points and nothing on a line */
  const char *label;  /* or NULL */
} gk_style;

typedef struct {
  size_t row, column, across, up;
  const char *xlab, *ylab;
  gk_range x, y;
} gk_panel;

typedef struct gk_layer gk_layer;
typedef struct gk_tick gk_tick;

enum {
  GK_COLOURS = 9,                /* in the hosts' palette */
  GK_MOST_KEYS = 2 * GK_COLOURS, /* what solid and dashed lines in those colours can tell apart */
  GK_MOST_PANELS = GMMKL_MAX_SHOWN_VARIABLES * (GMMKL_MAX_SHOWN_VARIABLES + 1) / 2
};

typedef struct {
  gmmkl_context *ctx;
  size_t layer_count, tick_count, point_count, panel_count;
  gk_layer *last;
  gk_tick *last_tick;
  gk_panel panels[GK_MOST_PANELS];
  gk_text subtitle;
  bool own_axes;
} gk_canvas;

gmmkl_status gk_path_new(gmmkl_context *ctx, size_t count, gk_path *path);

/* An empty path, with room for gk_extend() to add `most` points. */
gmmkl_status gk_path_reserve(gmmkl_context *ctx, size_t most, gk_path *path);

static inline void gk_extend(gk_path *path, double x, double y) {
  path->x[path->count] = x;
  path->y[path->count++] = y;
}

/* Copies the label, and keeps the path. */
gmmkl_status gk_add_layer(gk_canvas *canvas, size_t panel, gk_style style, gk_path path);

static inline gmmkl_status gk_add_key(gk_canvas *canvas, gk_style style, const char *label) {
  style.label = label;
  return gk_add_layer(canvas, 0, style, (gk_path){0});
}

/* A layer of one point, and of one stroke. */
gmmkl_status gk_add_mark(gk_canvas *canvas, size_t panel, gk_style style, double x, double y);
gmmkl_status gk_add_stroke(gk_canvas *canvas, size_t panel, gk_style style, gk_range x, gk_range y);

typedef enum { GK_ACROSS = 1, GK_UP } gk_axis;

gmmkl_status gk_add_tick(gk_canvas *canvas, size_t panel, gk_axis axis, double at,
                         const char *label);

/* The next panel of a grid, filled row by row, in which each has its own axes. Its number is then
 * the canvas's `panel_count`. */
gk_panel *gk_add_panel(gk_canvas *canvas, size_t columns, const char *xlab);

/* Widens a range to hold the finite values. */
void gk_widen(gk_range *range, const double *values, size_t count);

/* With a margin at each end, and never empty. */
gk_range gk_padded(gk_range range);

gmmkl_status gk_sort_values(gmmkl_context *ctx, double *values, size_t count);

gmmkl_status gk_publish_picture(const gk_canvas *canvas, gmmkl_picture *picture);

/* Fails with `"<name>" must be <wanted>, not <found>`, in the host's spelling. */
gmmkl_status gk_refuse_setting(gmmkl_context *ctx, const char *r_name, const char *matlab_name,
                               const char *wanted, const gmmkl_value *found);

#endif
