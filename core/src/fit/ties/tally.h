/* A column's distinct values in ascending order, and how many rows have each. */
#ifndef GK_TALLY_H
#define GK_TALLY_H

#include "fit/data/subsample.h"
#include "fit/data/totals.h"

typedef struct {
  size_t count;
  double *values, *masses;
  double total;
} gk_frequencies;

/* Exact if the column has few values. Otherwise it is the sample's, with the column's extremes. */
gmmkl_status gk_tally_column(gmmkl_context *ctx, const gk_sample *sample, const gk_totals *totals,
                             size_t j, gk_frequencies *tally);

/* The position of the value nearest to x, among `count` that ascend. */
static inline size_t gk_nearest(const double *values, size_t count, double x) {
  size_t low = 0;
  for (size_t span = count; span > 1; span -= span / 2)
    low += values[low + span / 2] <= x ? span / 2 : 0;
  return low + (low + 1 < count && values[low + 1] - x < x - values[low]);
}

#endif
