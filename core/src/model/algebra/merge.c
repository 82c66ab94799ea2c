#include "model/algebra/merge.h"

#include <float.h>

/* With shares s and t, the covariance is s S_a + t S_b + s t (m_b - m_a) (m_b - m_a)'. */
void gk_absorb(gk_mixture *into, size_t a, const gk_mixture *from, size_t b) {
  if (from->weights[b] == 0) return;
  const double weight = into->weights[a] + from->weights[b];
  const double s = into->weights[a] / weight, t = from->weights[b] / weight;
  double *mean = gk_mean(into, a), *covariance = gk_covariance(into, a);
  const double *other = gk_mean(from, b), *other_covariance = gk_covariance(from, b);
  const size_t d = into->d;
  for (size_t i = 0; i < d; i++) {
    const double pull = s * t * (other[i] - mean[i]);
    for (size_t j = into->diagonal ? i : 0; j <= i; j++) {
      double *entry = covariance + (into->diagonal ? i : i * d + j);
      *entry =
          s * *entry + t * gk_entry(from, other_covariance, i, j) + pull * (other[j] - mean[j]);
      if (j < i) covariance[j * d + i] = *entry;
    }
  }
  /* Moving from the heavier mean loses no digit of it. */
  for (size_t i = 0; i < d; i++)
    mean[i] = s > t ? mean[i] + t * (other[i] - mean[i]) : other[i] - s * (other[i] - mean[i]);
  into->weights[a] = weight;
}

gmmkl_status gk_factorise_derived(gmmkl_context *ctx, gk_mixture *m, size_t c) {
  double rise = 4 * DBL_EPSILON;
  while (!gk_factorise(ctx, m, c)) {
    if (ctx->status != GMMKL_OK || rise > 1e-9)
      return gk_fail(
          ctx, GMMKL_BAD_MODEL,
          "a covariance of the result is beyond the range of numbers; rescale the model");
    for (size_t j = 0; j < m->d; j++) *gk_variance(m, c, j) *= 1 + rise;
    rise *= 2;
  }
  return GMMKL_OK;
}
