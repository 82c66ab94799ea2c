/* The permutation test of a divergence between the groups' own fits. */
#ifndef GK_REFIT_TEST_H
#define GK_REFIT_TEST_H

#include "divergence/compare.h"
#include "samples/pool.h"

/* `codes` are the pool's without gaps. The result says how many permutations are wanted. */
gmmkl_status gk_refit_test(gmmkl_context *ctx, const gk_pool *pool, const uint32_t *codes,
                           const gk_plan *comparison, const gmmkl_options *fit_options,
                           const gmmkl_fit **fits, gmmkl_test_result *result);

#endif
