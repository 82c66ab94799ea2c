/* Bhattacharyya's distance -log B, and Hellinger's, sqrt(1 - B). */
#include "divergence/integrate/integrate.h"
#include "divergence/measures/affinity.h"
#include "divergence/measures/measures.h"
#include "divergence/pair/simplify.h"

/* Where B is surely below a half, it is integrated itself. Otherwise 1 - B is. */
static const double FAR = 0.69314718055994531;

/* h = (sqrt f - sqrt g)^2 / (2 (f + g)). */
static void hellinger_shape(gk_block_space *space, size_t rows, const void *data, double *out) {
  (void)data;
  const double *delta = space->delta;
  for (size_t i = 0; i < rows; i++) out[i] = -0.5 * fabs(delta[i]);
  gk_kernels()->exp(out, rows, out);
  for (size_t i = 0; i < rows; i++)
    out[i] = 0.5 * (1 - out[i]) * (1 - out[i]) / (1 + out[i] * out[i]);
}

/* A yardstick is the measure over its slope with respect to the integral. */
static double near_distance(double integral, double context) {
  (void)context;
  return integral < 1 ? (integral - 1) * log1p(-integral) : 0;
}

static double far_distance(double integral, double log_scale) {
  return -integral * (log_scale + log(integral));
}

/* The simplified pair, and its affinities. */
typedef struct {
  gk_side sides[2];
  gk_pair pair;
  gk_affinities affinities;
} problem;

static gmmkl_status set_up(gmmkl_context *ctx, const gk_pair *pair, problem *p) {
  GK_TRY(gk_simplify(ctx, pair, p->sides, &p->pair));
  return gk_find_affinities(ctx, &p->pair, &p->affinities);
}

gmmkl_status gk_bhattacharyya(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  problem p;
  GK_TRY(set_up(ctx, pair, &p));
  const gk_bounds bounds = p.affinities.distance;
  gk_integral integral;
  if (!pair->plain && gk_bounds_meet(bounds)) {
    out->estimate = bounds.lower;
  } else if (bounds.lower < FAR) {
    GK_TRY(gk_integral_new(ctx, &p.pair, GK_BALANCED, hellinger_shape, &integral));
    integral.yardstick = near_distance;
    GK_TRY(gk_integrate(ctx, &integral, out));
    out->estimate = -log1p(-fmin(out->estimate, 1));
    out->se *= exp(gk_confined(out->estimate, bounds));
  } else {
    GK_TRY(gk_bridged_integral(ctx, &p.pair, &p.affinities, &integral));
    integral.yardstick = far_distance;
    integral.context = integral.log_scale;
    GK_TRY(gk_integrate(ctx, &integral, out));
    out->se /= out->estimate;
    out->estimate = -(integral.log_scale + log(out->estimate));
  }
  out->estimate = gk_confined(out->estimate, bounds);
  return GMMKL_OK;
}

gmmkl_status gk_bhattacharyya_bounds(gmmkl_context *ctx, const gk_pair *pair, gk_bounds *bounds) {
  problem p;
  GK_TRY(set_up(ctx, pair, &p));
  *bounds = p.affinities.distance;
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
