/* The sandwich estimate of a fit's covariance, from EM itself.
 *
 * A fit is a fixed point of the EM step G(p, T), where the statistics T are a sum over the rows
 * and depend on the parameters p. A change t in T moves it by (I - dG/dp)^-1 dG/dT t, and the
 * sandwich is the sum of the squares of what each row moves. The M-step's derivatives are central
 * differences in standard coordinates (parameters.h), and dT/dp is the missing information
 * (row_scores.h). So whatever EM can fit has standard errors: any family, with floors, priors, gaps
 * and noise. */
#ifndef GK_SANDWICH_H
#define GK_SANDWICH_H

#include "fit/family/mstep.h"
#include "inference/row_scores.h"

/* For `count` parameters, at `places` in the parameter vector. */
typedef struct {
  size_t count;
  const size_t *places;
  bool joint; /* whether `covariance` is wanted */

  double *errors;
  double *covariance; /* count x count */
  double *freedom;    /* Satterthwaite's degrees of freedom of each variance */
  double *distances;  /* to the maximum for these rows, by Newton's step */
  /* How far a parameter moves at most for a unit change of the statistics, and for a unit push on
   * each EM step. Both are 1 for a free component that stands apart. The first is 0 for a parameter
   * that is held in place, and the second is huge for one that the rows leave open. */
  double *response, *slackness;
} gk_sandwich;

/* The first three fields are set. No weight of `m` is 0. With `sampling`, a row is one observation
 * whatever its weight. */
gmmkl_status gk_estimate_sandwich(gmmkl_context *ctx, const gk_rules *rules, const gk_rows *rows,
                                  bool sampling, const gk_mixture *m, gk_sandwich *result);

#endif
