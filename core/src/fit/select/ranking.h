/* Comparing a fit's candidates. */
#ifndef GK_RANKING_H
#define GK_RANKING_H

#include "fit/select/degeneracy.h"
#include "fit/state.h"

/* A candidate's log-likelihood on the scale of the sample size. */
double gk_scaled_loglik(const gk_driver *driver, double loglik);

/* The criterion that the candidate would have with these figures per row of the sample. */
double gk_criterion_at(const gk_driver *driver, const gk_candidate *candidate, double loglik,
                       double icl_penalty);

/* Candidates that are wide beside the ties are compared by their plain likelihoods, and narrow ones
 * as on the smoothed rows: a narrow one keeps only its lead there over the best wide one. */
void gk_set_tie_penalties(gk_driver *driver);

/* The penalised criterion that its figures on the sample predict. */
double gk_expected_criterion(const gk_driver *driver, const gk_candidate *candidate);

/* Candidate i's criterion, with the penalties for ties and small components. `collapsed` may be
 * NULL. */
gmmkl_status gk_penalised_criterion(gmmkl_context *ctx, const gk_driver *driver, size_t i,
                                    gk_collapse *collapsed, double *value);

/* Passes over large data are slow, so a candidate is dropped once it would stay behind even if it
 * kept its recent pace for a long time. */
gmmkl_status gk_stop_trailing_candidates(gmmkl_context *ctx, gk_driver *driver);

#endif
