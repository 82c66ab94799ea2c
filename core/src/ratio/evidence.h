/* The terms' prior variances, as for the variance components of a mixed model. */
#ifndef GK_EVIDENCE_H
#define GK_EVIDENCE_H

#include "ratio/logistic.h"

/* The log-likelihood about the fit's coefficients. */
typedef struct {
  double *gradient, *curvature;
  double *pulls;  /* the gradient of each draw of noise; NULL if its variance is the curvature */
  double *target; /* gets the posterior's mode */
} gk_quadratic_fit;

/* Updates the variances, and sets the fit's covariance. It may drop terms, from `local` too. */
gmmkl_status gk_weigh_evidence(gmmkl_context *ctx, gk_quadratic_fit *local, gk_logistic *fit);

double gk_log_prior_of(const gk_logistic *fit);

#endif
