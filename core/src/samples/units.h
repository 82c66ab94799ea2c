/* Listing the units that a permutation may exchange. */
#ifndef GK_UNITS_H
#define GK_UNITS_H

#include "samples/pool.h"

/* Observations are the units, and patterns of gaps the strata. Unit u is then the pool's row u. */
gmmkl_status gk_units_from_rows(gmmkl_context *ctx, gk_pool *pool);

/* A subject's rows in one group are a unit. The pool keeps equally many rows of each. */
gmmkl_status gk_units_from_subjects(gmmkl_context *ctx, const gmmkl_data *data,
                                    const gmmkl_labels *subjects, gk_pool *pool);

/* For those two: room for `count` units, and then their strata from a key for each, which ascend.
 */
gmmkl_status gk_units_new(gmmkl_context *ctx, size_t count, gk_units *units);
gmmkl_status gk_mark_strata(gmmkl_context *ctx, const double *keys, size_t groups, gk_units *units);

/* The share of group g's units that have a unit of another group in their stratum. */
double gk_exchangeable_share(const gk_units *units, size_t groups, size_t g);

#endif
