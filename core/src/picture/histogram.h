/* Histograms that respect the step in which values were recorded. */
#ifndef GK_HISTOGRAM_H
#define GK_HISTOGRAM_H

#include "picture/canvas.h"

/* Values lie at origin + i * step. For unrounded ones the step is too small to matter, and for
 * fewer than two distinct ones it is 0. */
typedef struct {
  double origin, step;
  gk_range range; /* of the finite values, of which there are `count` */
  size_t count;
} gk_lattice;

gmmkl_status gk_find_lattice(gmmkl_context *ctx, const double *values, size_t count,
                             gk_lattice *lattice);

typedef struct {
  double first, width;
  size_t count;
} gk_bins;

/* Bins for `sets` samples that share the lattice, over as much of it as is `shown`. */
gk_bins gk_choose_bins(gk_lattice lattice, size_t sets, gk_range shown);

/* The outline of column j's histogram, on the scale of a density of all its finite values.
 * `weights` has one for each row, or is NULL. */
gmmkl_status gk_histogram(gmmkl_context *ctx, const gmmkl_data *data, size_t j,
                          const double *weights, gk_bins bins, gk_path *path);

static inline gk_style gk_sample_line(size_t side) {
  return (gk_style){"line", side + 1, 1, .size = side == 0 ? 1.8 : 1};
}

/* Two histograms with the same bins, in the first two colours, and grey where they overlap. Either
 * may be empty. */
gmmkl_status gk_draw_overlap(gk_canvas *canvas, size_t panel, const gk_path *bars, bool outlined);

/* Widens `bulk` to hold all values but the outer hundredth, or at least one, on each side. */
gmmkl_status gk_widen_by_bulk(gmmkl_context *ctx, const double *values, size_t count,
                              gk_range *bulk);

/* Values further from the bulk than it is wide are wild: an axis that held them would squeeze the
 * rest into less than half of it. For a Gaussian that is 4 sd out in 20 rows, and 7 in 200. */
gk_range gk_fences(gk_range bulk);

/* Makes NaN of the values outside, and counts them. */
size_t gk_drop_outside(gk_range fences, double *values, size_t count);

#endif
