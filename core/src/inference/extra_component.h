/* A quick search for the fit with more components, from one with fewer. */
#ifndef GK_EXTRA_COMPONENT_H
#define GK_EXTRA_COMPONENT_H

#include "base/random.h"
#include "fit/data/columns.h"
#include "fit/em/em.h"

/* The stopping rule for log-likelihoods that are compared to about 0.01, on rows of that weight. */
static inline gk_stopping gk_stopping_for_ratios(double weight) {
  return (gk_stopping){1e-3 / weight, 100};
}

/* Splits components of `from` until there are `rules->k`, and gives the log-likelihood reached on
 * the arranged rows: -Inf if every split left a component on too few of them. If all that matters
 * is whether it reaches `wanted`, which is otherwise -Inf, a climb that plainly will not ends
 * early. */
gmmkl_status gk_add_components(gmmkl_context *ctx, const gk_rules *rules, const gk_columns *columns,
                               const gk_rows *rows, const gk_mixture *from, gk_random *random,
                               double wanted, double *loglik);

#endif
