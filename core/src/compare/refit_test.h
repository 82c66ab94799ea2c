/* The permutation test of a divergence between fits, which every permutation repeats. */
#ifndef GK_REFIT_TEST_H
#define GK_REFIT_TEST_H

#include "divergence/compare.h"
#include "samples/pool.h"

/* Sets the statistic, the null, the p-value and `fits`, which has a place for each group. */
gmmkl_status gk_refit_test(gmmkl_context *ctx, const gk_pool *pool, const gk_plan *comparison,
                           const gmmkl_fit **fits, gmmkl_test_result *result);

#endif
