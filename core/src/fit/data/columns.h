/* What a fit knows about each column: its scale, its rounding, and the floors that follow. */
#ifndef GK_COLUMNS_H
#define GK_COLUMNS_H

#include "fit/data/subsample.h"
#include "fit/data/totals.h"
#include "fit/family/mstep.h"

typedef struct {
  double median;
  double spread;   /* a robust standard deviation of the whole column */
  double width;    /* the same without the empty stretches between clusters */
  double step;     /* of the rounding, or 0 */
  double least_sd; /* far below any two distinct values, so only a point mass ever meets it */
  double crowd_from, crowd_to; /* if crowded: a stretch far denser than what lies beside it */
  bool crowded, constant, collinear;
} gk_column;

typedef struct {
  size_t d;
  gk_column *each;
  /* Variances per column, for each gk_shape. A component at its spike floors has collapsed; the
   * floors proper are those, or the rounding's step^2 / 12 if that is more. */
  double *floors[GK_SHAPE_COUNT], *spike_floors[GK_SHAPE_COUNT];
  size_t constant_count, dependent_count;
  gk_weighing weighing;
  bool crowded;
  bool numbered;      /* the first column counts the rows */
  double effective;   /* what a row counts for: below 1 if weights are uneven and not counts */
  double complete;    /* the share of rows that have every value */
  gk_text dependence; /* the first dependent column, in words */
} gk_columns;

/* `resolution` is the option. Linear dependence is looked for only if `full`. */
gmmkl_status gk_describe_columns(gmmkl_context *ctx, const gk_sample *sample,
                                 const gk_totals *totals, gk_variables variables,
                                 const gmmkl_value *resolution, bool full, gk_columns *columns);

/* The directions in which all the data are flat, as far as the shape can follow them. */
static inline size_t gk_flat_directions(const gk_columns *columns, gk_shape shape) {
  if (shape == GK_SPHERICAL) return columns->constant_count == columns->d ? columns->d : 0;
  return columns->constant_count + (shape == GK_FULL ? columns->dependent_count : 0);
}

/* Sets each column's step from the option "resolution", if that was given. */
gmmkl_status gk_override_steps(gmmkl_context *ctx, const gmmkl_value *resolution, size_t d,
                               gk_column *each);

/* Marks the columns that take part in a linear dependence. */
gmmkl_status gk_find_collinear(gmmkl_context *ctx, const gk_rows *rows, const char *const *names,
                               gk_columns *columns);

#endif
