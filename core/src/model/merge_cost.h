#ifndef GK_MERGE_COST_H
#define GK_MERGE_COST_H

#include "model/mixture.h"

/* Runnalls' cost of merging a and b: w_a log(|S| / |S_a|) + w_b log(|S| / |S_b|), where S is the
 * merged covariance; or -1 if either has weight 0. `scratch` has cells + d numbers. */
double gk_merge_cost(gmmkl_context *ctx, const gk_mixture *m, size_t a, size_t b, double *scratch);

#endif
