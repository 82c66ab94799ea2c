/* Samples that were stored to different precisions. */
#ifndef GK_PRECISION_H
#define GK_PRECISION_H

#include "samples/pool.h"

/* Rounds a column of the pool's rows as its coarsest group was rounded, or to `step` unless that is
 * NaN. */
gmmkl_status gk_match_precision(gmmkl_context *ctx, const gk_pool *pool, double step,
                                double *values);

#endif
