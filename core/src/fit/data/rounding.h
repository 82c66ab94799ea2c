/* Detecting the step in which a column was recorded. */
#ifndef GK_ROUNDING_H
#define GK_ROUNDING_H

#include "base/context.h"

/* A column's distinct values in ascending order, and how many rows have each. */
typedef struct {
  size_t count;
  double *values, *masses;
  double total, least_gap;
} gk_frequencies;

/* The step that most rows show, or 0. Units and offsets do not matter. */
gmmkl_status gk_find_step(gmmkl_context *ctx, const gk_frequencies *tally, double *step);

#endif
