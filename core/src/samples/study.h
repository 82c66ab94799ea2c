/* From the arguments of a comparison or a test to its pool. */
#ifndef GK_STUDY_H
#define GK_STUDY_H

#include "samples/pool.h"

/* Checks the design, lets drawn rows stand for a model, and finds what is independent. The pool
 * has its purpose. */
gmmkl_status gk_pool_study(gmmkl_context *ctx, const gmmkl_study *study,
                           const gmmkl_options *options, const gmmkl_options *fit_options,
                           size_t most_groups, gk_pool *pool);

/* Of the pool's rows in these groups, which are `count` of its own. */
gmmkl_status gk_describe_design(gmmkl_context *ctx, const gk_pool *pool, const size_t *groups,
                                size_t count, gmmkl_design *design);

/* Says so if the subjects have too few ways to be assigned, or the given columns little overlap. */
void gk_warn_of_design(gmmkl_context *ctx, const gk_pool *pool, double ways, double overlap);

#endif
