/* The parameter vector: a mixture's weights, means, covariances and noise in one array, as
 * gk_mixture holds them. Steps and gradients have the same layout.
 *
 * In standard coordinates each component has gk_score_size() numbers. With y = whitener (x - mean),
 * a row that belongs to a component of weight w has there the score
 *
 *   u = (1;  for each i:  y_i,  (y_i^2 - 1) / sqrt(2),  y_i y_j for j < i) / sqrt(w),
 *
 * and the model expects u u' to average I. */
#ifndef GK_PARAMETERS_H
#define GK_PARAMETERS_H

#include "model/mixture.h"

/* A component of less weight has no gradient, which would overflow. */
#define GK_LEAST_WEIGHT 1e-100

static inline size_t gk_score_size(size_t d, bool diagonal) {
  return 1 + d + (diagonal ? d : d * (d + 1) / 2);
}

/* Whether a component's coordinate number `a` belongs to its mean. */
static inline bool gk_is_mean_coordinate(const gk_mixture *m, size_t a) {
  for (size_t i = 0; i < m->d; i++)
    if (a == gk_score_size(i, m->diagonal)) return true;
  return false;
}

/* The gradient of the log-likelihood per row, to first order, from EM's `step` away from `m`.
 * `work` has 2 * cells numbers. */
gmmkl_status gk_gradient_of_step(gmmkl_context *ctx, const gk_mixture *m, double *step,
                                 double *gradient, double *work);

/* Between a step and standard coordinates. The first spoils the step. `work` has `cells` numbers.
 */
void gk_to_standard(const gk_mixture *m, double *step, double *coordinates, double *work);
void gk_from_standard(const gk_mixture *m, double *coordinates, double *step, double *work);

/* Writes y for a block of rows. A large offset costs it digits. `work` has d numbers. */
void gk_whiten_block(const gk_mixture *m, size_t c, const double *x, double *work, double *y);

/* Writes u sqrt(w) times `scale`, for the row of a block that starts at `y`. */
void gk_write_score(const gk_mixture *m, const double *y, double scale, double *score);

#endif
