/* No model for gaps is exact, and a sample with more drawn values would differ by its faults. Hence
 * values of the other samples are hidden, until all have as many gaps in the same kind of rows. */
#ifndef GK_HIDING_H
#define GK_HIDING_H

#include "samples/pool.h"

/* A row of q numbers for each of the pool's. Column j's run from firsts[j] to firsts[j + 1]. */
typedef struct {
  const double *x;
  size_t q;
  const size_t *firsts;
} gk_predictors;

/* Marks the rows that are to have a value drawn for column j, and gives the factor by which that
 * raises the variance of its mean. */
gmmkl_status gk_hide_values(gmmkl_context *ctx, const gk_pool *pool, size_t j, gk_predictors by,
                            gk_random *random, bool *hidden, double *inflation);

/* The share of a group's weight that lacks column j. */
double gk_missing_share(const gk_pool *pool, size_t g, size_t j);

#endif
