/* Comparing a fit's candidates. */
#ifndef GK_RANKING_H
#define GK_RANKING_H

#include "fit/select/degeneracy.h"
#include "fit/state.h"

/* Criteria that differ by less are equal but for rounding. */
#define GK_SAME_CRITERION 1e-6

double gk_criterion_value(gk_criterion criterion, double loglik, double icl_penalty, double df,
                          double n);

/* A candidate's log-likelihood on the scale of the sample size. */
double gk_scaled_loglik(const gk_driver *driver, double loglik);

/* The criterion that a fit would have with these figures per row of the sample. */
double gk_criterion_at(const gk_driver *driver, const gk_rules *rules, double loglik,
                       double icl_penalty);

/* Candidates that are wide beside the ties are compared by their plain likelihoods, and narrow ones
 * as on the smoothed rows: a narrow one keeps only its lead there over the best wide one. */
void gk_set_tie_penalties(gk_driver *driver);

/* The penalised criterion that its figures on the sample predict. */
double gk_expected_criterion(const gk_driver *driver, const gk_candidate *candidate);

/* Sets the criterion of the candidate's run, with the penalties for ties and small components. */
gmmkl_status gk_set_criterion(gmmkl_context *ctx, const gk_driver *driver, gk_candidate *candidate);

/* By those criteria. Families can coincide, as all do for one component in one variable, and then
 * the first wins. */
const gk_candidate *gk_best_candidate(const gk_driver *driver);

/* Passes over large data are slow, so a candidate is dropped once it would stay behind even if it
 * kept its recent pace for a long time. */
void gk_stop_trailing_candidates(gk_driver *driver);

#endif
