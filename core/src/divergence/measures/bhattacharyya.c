/* Bhattacharyya's distance -log B, and Hellinger's, sqrt(1 - B). */
#include "divergence/integrate/integrate.h"
#include "divergence/measures/affinity.h"
#include "divergence/measures/measures.h"

/* Where B is surely below a half, it is integrated itself. Otherwise 1 - B is. */
static const double FAR = 0.69314718055994531;

/* h = (sqrt f - sqrt g)^2 / (2 (f + g)). */
static void hellinger_shape(gk_block_space *space, size_t rows, double *out) {
  const double *delta = space->delta;
  for (size_t i = 0; i < rows; i++) out[i] = -0.5 * fabs(delta[i]);
  gk_kernels()->exp(out, rows, out);
  for (size_t i = 0; i < rows; i++)
    out[i] = 0.5 * (1 - out[i]) * (1 - out[i]) / (1 + out[i] * out[i]);
}

gmmkl_status gk_bhattacharyya(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  gk_affinities affinities;
  GK_TRY(gk_find_affinities(ctx, pair, &affinities));
  const gk_bounds bounds = affinities.distance;
  gk_integral integral;
  if (!pair->plain && gk_bounds_meet(bounds)) {
    out->estimate = bounds.lower;
  } else if (bounds.lower < FAR) {
    GK_TRY(gk_integral_new(ctx, pair, GK_BALANCED, hellinger_shape, &integral));
    integral.yardstick = GK_OF_LOG_COMPLEMENT;
    GK_TRY(gk_integrate(ctx, &integral, out));
    out->estimate = -log1p(-fmin(out->estimate, 1));
    out->se *= exp(gk_confined(out->estimate, bounds));
  } else {
    GK_TRY(gk_bridged_integral(ctx, pair, &affinities, &integral));
    integral.yardstick = GK_OF_LOG;
    GK_TRY(gk_integrate(ctx, &integral, out));
    out->se /= out->estimate;
    out->estimate = -(integral.log_scale + log(out->estimate));
  }
  out->estimate = gk_confined(out->estimate, bounds);
  return GMMKL_OK;
}

gmmkl_status gk_bhattacharyya_bounds(gmmkl_context *ctx, const gk_pair *pair, gk_bounds *bounds) {
  gk_affinities affinities;
  GK_TRY(gk_find_affinities(ctx, pair, &affinities));
  *bounds = affinities.distance;
  return GMMKL_OK;
}

gmmkl_status gk_squared_hellinger_bounds(gmmkl_context *ctx, const gk_pair *pair,
                                         gk_bounds *bounds) {
  GK_TRY(gk_bhattacharyya_bounds(ctx, pair, bounds));
  *bounds = (gk_bounds){-expm1(-bounds->lower), -expm1(-bounds->upper)};
  return GMMKL_OK;
}

gmmkl_status gk_hellinger(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  return gk_bounded_measure(ctx, pair, hellinger_shape, gk_squared_hellinger_bounds, true, out);
}
