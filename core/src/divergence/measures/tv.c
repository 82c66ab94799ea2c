/* Total variation, half the integral of |f - g|. One minus it is the mass that f and g share. */
#include "base/memory.h"
#include "divergence/measures/affinity.h"
#include "divergence/measures/measures.h"
#include "model/closed_forms.h"

/* h = |f - g| / (2 (f + g)) = tanh(|delta| / 2) / 2, with a series near 0. */
static void tv_shape(gk_block_space *space, size_t rows, double *out) {
  for (size_t i = 0; i < rows; i++) out[i] = -fabs(space->delta[i]);
  gk_kernels()->exp(out, rows, out);
  for (size_t i = 0; i < rows; i++) {
    const double u = fabs(space->delta[i]) / 2;
    out[i] = 0.5 * (u < 1e-4 ? u * (1 - u * u / 3) : (1 - out[i]) / (1 + out[i]));
  }
}

/* It lies between 1 - B and sqrt(1 - B^2), for Bhattacharyya's coefficient B. */
gmmkl_status gk_tv_bounds(gmmkl_context *ctx, const gk_pair *pair, gk_bounds *bounds) {
  gk_bounds distance;
  GK_TRY(gk_bhattacharyya_bounds(ctx, pair, &distance));
  *bounds = (gk_bounds){-expm1(-distance.lower), sqrt(-expm1(-2 * distance.upper))};
  return GMMKL_OK;
}

static bool differ_by_a_shift(const gk_mixture *f, const gk_mixture *g) {
  if (f->k > 1 || g->k > 1 || f->diagonal != g->diagonal) return false;
  for (size_t i = 0; i < f->cells; i++)
    if (f->factors[i] != g->factors[i]) return false;
  return true;
}

gmmkl_status gk_tv(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  const gk_mixture *f = &pair->f->mixture, *g = &pair->g->mixture;
  if (pair->plain || !differ_by_a_shift(f, g))
    return gk_bounded_measure(ctx, pair, tv_shape, gk_tv_bounds, false, out);
  double *gap = GK_NEW(ctx, double, f->d);
  GK_TRY(ctx->status);
  out->estimate = erf(sqrt(gk_mahalanobis(f, 0, g, 0, gap) / 8));
  return GMMKL_OK;
}
