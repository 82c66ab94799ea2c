/* Merging components so that the mixture's mean and covariance stay. */
#ifndef GK_MERGE_H
#define GK_MERGE_H

#include "model/mixture.h"

/* Merges component b of `from` into component a of `into`, which it leaves to be factored. A
 * diagonal `into` keeps the variances only. */
void gk_absorb(gk_mixture *into, size_t a, const gk_mixture *from, size_t b);

/* gk_factorise() for a covariance that is positive definite in exact arithmetic. If rounding has
 * spoilt that, the variances rise by as many last bits as it takes. */
gmmkl_status gk_factorise_derived(gmmkl_context *ctx, gk_mixture *m, size_t c);

#endif
