/* The layers and panels of a picture, while it is being made. gmmkl/picture.h has their fields. */
#ifndef GK_CANVAS_H
#define GK_CANVAS_H

#include "base/memory.h"
#include "base/sort.h"
#include "gmmkl/picture.h"
#include "model/variables.h"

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
  double row, column, across, up;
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
  size_t columns; /* of a grid whose panels have their own axes; otherwise 0 */
  size_t layer_count, tick_count, point_count, panel_count;
  gk_layer *layers;
  gk_tick *ticks;
  gk_panel panels[GK_MOST_PANELS];
  gk_text subtitle;
} gk_canvas;

/* An empty path, with room for gk_extend() to add `most` points. */
gmmkl_status gk_path_new(gmmkl_context *ctx, size_t most, gk_path *path);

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

/* A layer of a few points, which are copied. */
gmmkl_status gk_add_shape(gk_canvas *canvas, size_t panel, gk_style style, size_t count,
                          const double *x, const double *y);

typedef enum { GK_ACROSS = 1, GK_UP } gk_axis;

gmmkl_status gk_add_tick(gk_canvas *canvas, size_t panel, gk_axis axis, double at,
                         const char *label);

/* The only panel or the next of the grid, row by row. Its number is then `panel_count`. */
gk_panel *gk_add_panel(gk_canvas *canvas, const char *xlab, const char *ylab);

/* Widens a range to hold the finite values. */
void gk_widen(gk_range *range, const double *values, size_t count);

/* With a margin at each end, and never empty. */
gk_range gk_padded(gk_range range);

gmmkl_status gk_publish_picture(const gk_canvas *canvas, gmmkl_picture *picture);

/* Fails with `"<name>" must be <wanted>, not <found>`, in the host's spelling. */
gmmkl_status gk_refuse_setting(gmmkl_context *ctx, const char *r_name, const char *matlab_name,
                               const char *wanted, const gmmkl_value *found);

/* Labels are absent, or a word for each of `count` things, which `what` names. */
gmmkl_status gk_check_labels(gmmkl_context *ctx, const gmmkl_value *labels, size_t count,
                             const char *what);

/* Reads a choice of variables that one picture can show. An absent one leaves `positions` as it is.
 */
gmmkl_status gk_find_shown(gmmkl_context *ctx, gk_variables among, const gmmkl_value *choice,
                           const size_t **positions);

#endif
