/* The number of factors, which a candidate of a factor family chooses for itself. */
#ifndef GK_FACTOR_COUNT_H
#define GK_FACTOR_COUNT_H

#include "fit/ties/true_rows.h"

/* Takes one EM step from `m` with each of several numbers of factors, and keeps the best by the
 * criterion in `m` and in the candidate's rules. Does nothing unless the number is open. */
gmmkl_status gk_choose_factors(gmmkl_context *ctx, const gk_driver *driver, const gk_sample *sample,
                               gk_candidate *candidate, gk_mixture *m);

/* gk_find_start(), in turn with that choice. */
gmmkl_status gk_search_candidate(gmmkl_context *ctx, const gk_driver *driver,
                                 gk_candidate *candidate, gk_effort effort);

#endif
