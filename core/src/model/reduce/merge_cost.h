#ifndef GK_MERGE_COST_H
#define GK_MERGE_COST_H

#include "linalg/linalg.h"
#include "model/mixture.h"

/* Runnalls' cost of merging a and b: w_a log(|S| / |S_a|) + w_b log(|S| / |S_b|), where S is the
 * merged covariance; or -1 if either has weight 0. `scratch` has cells + d numbers. */
double gk_merge_cost(gmmkl_context *ctx, const gk_mixture *m, size_t a, size_t b, double *scratch);

/* A point's squared Mahalanobis distance from component c or, if that exceeds `limit`, a smaller
 * number that does too. `scratch` has d numbers. */
static inline double gk_squared_distance(const gk_mixture *m, size_t c, const double *point,
                                         double limit, double *scratch) {
  const double *whitener = gk_whitener(m, c);
  double distance = 0;
  for (size_t i = 0; i < m->d && distance <= limit; i++) {
    scratch[i] = point[i] - gk_mean(m, c)[i];
    const double z =
        m->diagonal ? whitener[i] * scratch[i] : gk_dot(whitener + i * m->d, scratch, i + 1);
    distance += z * z;
  }
  return distance;
}

/* Twice the KL of component `guest` from `host`, or `limit` if it is no less. Times the guest's
 * weight, it bounds the cost of their merge, and is its limit as that weight goes to 0. `scratch`
 * has d numbers. */
double gk_guest_cost(gmmkl_context *ctx, const gk_mixture *m, size_t guest, size_t host,
                     double limit, double *scratch);

#endif
