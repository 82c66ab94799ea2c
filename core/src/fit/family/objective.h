/* What EM maximises: the log-likelihood, plus a prior or a ridge. */
#ifndef GK_OBJECTIVE_H
#define GK_OBJECTIVE_H

#include "model/mixture.h"

typedef struct {
  double ridge; /* added to each variance */
  /* A conjugate prior: besides the data, component c has seen `prior_rows` rows spread as
   * component c of `centre`, which has the fit's shape. They count as rows of weight 1. */
  double prior_rows;
  const gk_mixture *centre;
  /* Without a centre, those rows lie about the component's own mean. They are uncorrelated, and
   * fill a k-th of the volume of these d variances. */
  const double *variances;
  /* Component c's covariance alone has also seen borrowed[c] rows about its mean, spread as matrix
   * c of `lent`, which has the fit's storage. NULL for none. */
  const double *borrowed, *lent;
} gk_objective;

/* Whether EM steps never lower the objective. A ridge changes the step and maximises nothing. */
static inline bool gk_is_monotone(const gk_objective *objective) { return objective->ridge == 0; }

/* Whether the objective alone keeps covariances regular, however few the rows. */
static inline bool gk_regularises(const gk_objective *objective) {
  return objective->ridge > 0 || objective->prior_rows > 0;
}

static inline double gk_borrowed_by(const gk_objective *objective, size_t c) {
  return objective->borrowed ? objective->borrowed[c] : 0;
}

/* Component c of `m` holds the mean of `count` rows, and their scatter about it. Adds the prior's
 * rows, which join the count, the borrowed ones and the ridge. Unless `moves_mean`, the mean is
 * given, and stays. */
void gk_add_prior_rows(const gk_objective *objective, gk_mixture *m, size_t c, bool moves_mean,
                       double *count);

/* What the prior's rows add to the log-likelihood of the factored `m`. */
double gk_log_prior(const gk_objective *objective, const gk_mixture *m);

#endif
