/* From a maximum on the sample to one that is nearly that of all the rows, by way of ever larger
 * samples.
 *
 * With a few rows for each parameter, the sample cannot tell close clusters apart, and it spends
 * the components left over on chance. EM takes hundreds of passes to mend that, if it does at all.
 */
#ifndef GK_GROWTH_H
#define GK_GROWTH_H

#include "fit/ties/true_rows.h"

/* The rows of the largest such sample, or 0 if a sample of `usual` rows will do. */
size_t gk_reserve_size(const gk_fit_plan *plan, size_t d, size_t usual);

/* Moves the candidate's start closer to the maximum on all the rows, where that saves passes. */
gmmkl_status gk_grow_start(gmmkl_context *ctx, gk_driver *driver, gk_candidate *candidate);

#endif
