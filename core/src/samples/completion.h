/* Filling gaps with values that other rows have. */
#ifndef GK_COMPLETION_H
#define GK_COMPLETION_H

#include "samples/pool.h"

typedef struct {
  const uint32_t *codes; /* laid out as the pool's, without gaps */
  /* How many times the draws raise the variance of each column's mean, or NULL if there are none.
   */
  const double *inflation;
} gk_completed;

/* For estimates, each group gives its own values, which keeps the groups' differences. For tests
 * all give to all, which makes none. */
typedef enum { GK_WITHIN_GROUPS, GK_ACROSS_GROUPS } gk_donors;

gmmkl_status gk_complete(gmmkl_context *ctx, const gk_pool *pool, gk_donors donors,
                         gk_completed *completed);

#endif
