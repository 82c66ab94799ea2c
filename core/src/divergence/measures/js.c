/* Jensen and Shannon's divergence, KL(f || m) / 2 + KL(g || m) / 2 with m = (f + g) / 2, and its
 * root. */
#include "divergence/measures/affinity.h"
#include "divergence/measures/measures.h"

static const double LOG_2 = 0.69314718055994531;

/* h = (log 2 - the entropy of f / (f + g)) / 2, with a series near 0. */
static void js_shape(gk_block_space *space, size_t rows, double *out) {
  const double *delta = space->delta;
  double e[GK_BLOCK] = {0};
  for (size_t i = 0; i < rows; i++) e[i] = -fabs(delta[i]);
  gk_kernels()->exp(e, rows, e);
  for (size_t i = 0; i < rows; i++) out[i] = 1 + e[i];
  gk_kernels()->log(out, rows, out);
  for (size_t i = 0; i < rows; i++) {
    const double square = delta[i] * delta[i] / 4;
    out[i] = square < 1e-4 ? square * (1.0 / 4 - square * (1.0 / 8 - square / 18))
                           : 0.5 * (LOG_2 - out[i] - fabs(delta[i]) * e[i] / (1 + e[i]));
  }
}

/* The divergence lies between log 2 and 1 times the squared Hellinger distance, point by point. */
gmmkl_status gk_js_bounds(gmmkl_context *ctx, const gk_pair *pair, gk_bounds *bounds) {
  gk_bounds distance;
  GK_TRY(gk_bhattacharyya_bounds(ctx, pair, &distance));
  *bounds = (gk_bounds){-LOG_2 * expm1(-distance.lower), fmin(LOG_2, -expm1(-distance.upper))};
  return GMMKL_OK;
}

gmmkl_status gk_js(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  return gk_bounded_measure(ctx, pair, js_shape, gk_js_bounds, false, out);
}

gmmkl_status gk_sqrt_js(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  return gk_bounded_measure(ctx, pair, js_shape, gk_js_bounds, true, out);
}
