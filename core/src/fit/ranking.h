/* Comparing a fit's candidates. */
#ifndef GK_RANKING_H
#define GK_RANKING_H

#include "fit/state.h"

/* A candidate's log-likelihood on the scale of the sample size. */
double gk_scaled_loglik(const gk_driver *driver, double loglik);

/* Candidate i's criterion, without what its spikes add. `spikes` may be NULL. */
gmmkl_status gk_fair_criterion(gmmkl_context *ctx, const gk_driver *driver, size_t i, bool *spikes,
                               double *value);

/* Passes over large data are dear, so a candidate is dropped once it would stay behind even if it
 * kept its recent pace for a long time. */
gmmkl_status gk_give_up_laggards(gmmkl_context *ctx, const gk_driver *driver);

#endif
