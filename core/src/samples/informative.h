/* Sampling weights that depend on the values. */
#ifndef GK_INFORMATIVE_H
#define GK_INFORMATIVE_H

#include "samples/units.h"

/* By what factor the variance of a difference between the groups may exceed what their rows show.
 * `codes` are the pool's without gaps. */
double gk_unseen_variance(const gk_pool *pool, const uint32_t *codes, gk_grouped_rows grouped);

#endif
