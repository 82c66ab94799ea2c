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

/* The outline of column j's histogram, on the scale of a density of all its finite values. */
gmmkl_status gk_histogram(gmmkl_context *ctx, const gmmkl_data *data, size_t j, gk_bins bins,
                          gk_path *path);

#endif
