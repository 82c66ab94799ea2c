/* What a fit knows about each column: its scale, its ties, and the floors that follow. */
#ifndef GK_COLUMNS_H
#define GK_COLUMNS_H

#include "fit/family/mstep.h"
#include "fit/ties/ties.h"

#define GK_LEAST_VARIANCE 1e-290

typedef struct {
  double median;
  double spread; /* a robust standard deviation of the whole column */
  double width;  /* the same without the empty stretches between clusters */
  gk_ties ties;
  double peak_from, peak_to; /* if it has a peak: a stretch far denser than what lies beside it */
  bool has_peak, constant, collinear, identifier;
} gk_column;

typedef struct {
  size_t d;
  gk_column *each;
  /* Variances per column, for each shape. Only a singular component ever meets the least. The
   * floors are those of a component that holds all the rows. */
  double *least[GK_SHAPE_COUNT], *floors[GK_SHAPE_COUNT];
  double *variances; /* the squared widths; 0 for a constant */
  double *box;       /* of a noise component */
  size_t constant_count, dependent_count;
  gk_weighing weighing;
  bool has_peak, tied;
  double effective;   /* what a row counts for: below 1 if weights are uneven and not counts */
  double complete;    /* the share of rows that have every value */
  gk_text dependence; /* the first dependent column, in words */
} gk_columns;

/* A Gaussian fitted to n rows overstates precisions by n / (n - rank - 2). From here on that is
 * less than 1.5. */
static inline double gk_enough_rows(double rank) { return 3 * rank + 7; }

/* `resolution` is the option. Linear dependence is looked for only if `full`. */
gmmkl_status gk_describe_columns(gmmkl_context *ctx, const gk_sample *sample,
                                 const gk_totals *totals, gk_variables variables,
                                 const gmmkl_value *resolution, bool full, gk_columns *columns);

/* Adds what depends on the columns. All components get the same floors; gk_set_component_rules()
 * gives each its own. */
gk_rules gk_with_floors(gk_rules rules, const gk_columns *columns);

/* The directions in which all the data are flat, as far as the shape can follow them. */
static inline size_t gk_flat_directions(const gk_columns *columns, gk_shape shape) {
  if (shape == GK_SPHERICAL) return columns->constant_count == columns->d ? columns->d : 0;
  return columns->constant_count + (shape == GK_FULL ? columns->dependent_count : 0);
}

/* Column j's step by the option "resolution", or NaN if that was not given. */
gmmkl_status gk_given_step(gmmkl_context *ctx, const gmmkl_value *resolution, size_t d, size_t j,
                           double *step);

/* Marks the columns that take part in a linear dependence. */
gmmkl_status gk_find_collinear(gmmkl_context *ctx, const gk_rows *rows, const char *const *names,
                               gk_columns *columns);

#endif
