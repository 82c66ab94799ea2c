#include "model/reduce/merge_cost.h"

#include <math.h>

#include "model/closed_forms.h"

/* S = W + g g', so log |S| = log |W| + log(1 + g' W^-1 g), which holds its digits however far apart
 * the two components lie. */
static double merged_log_det(gmmkl_context *ctx, const gk_mixture *m, size_t a, size_t b,
                             double *within) {
  double *gap = within + m->cells;
  const double weight = m->weights[a] + m->weights[b];
  const double s = m->weights[a] / weight, t = m->weights[b] / weight, root = sqrt(s * t);
  for (size_t i = 0; i < m->cells; i++)
    within[i] = s * gk_covariance(m, a)[i] + t * gk_covariance(m, b)[i];
  for (size_t j = 0; j < m->d; j++) gap[j] = root * (gk_mean(m, b)[j] - gk_mean(m, a)[j]);
  if (m->diagonal) {
    double sum = 0;
    for (size_t j = 0; j < m->d; j++) sum += log(within[j] + gap[j] * gap[j]);
    return sum;
  }
  if (!gk_cholesky(ctx, within, m->d, within)) return INFINITY;
  gk_solve_lower(within, m->d, gap);
  return gk_log_det(within, m->d) + log1p(gk_dot(gap, gap, m->d));
}

double gk_guest_cost(gmmkl_context *ctx, const gk_mixture *m, size_t guest, size_t host,
                     double limit, double *scratch) {
  if (!(gk_squared_distance(m, host, gk_mean(m, guest), limit, scratch) < limit)) return limit;
  return fmin(2 * gk_gaussian_kl(ctx, m, guest, m, host, scratch), limit);
}

double gk_merge_cost(gmmkl_context *ctx, const gk_mixture *m, size_t a, size_t b, double *scratch) {
  if (m->weights[a] == 0 || m->weights[b] == 0) return -1;
  /* Below this share of the heavier weight, the root of a double's precision, the formula loses
   * more to rounding than its limit is off. */
  const size_t host = m->weights[a] > m->weights[b] ? a : b, guest = a + b - host;
  const double small = 1e-8 * m->weights[host];
  if (m->weights[guest] < small) {
    const double bound = m->weights[guest] * gk_guest_cost(ctx, m, guest, host, INFINITY, scratch);
    if (bound < small) return bound;
  }
  const double log_det = merged_log_det(ctx, m, a, b, scratch);
  return fmin(m->weights[a] * (log_det - m->log_dets[a]) +
                  m->weights[b] * (log_det - m->log_dets[b]),
              1e300);
}
