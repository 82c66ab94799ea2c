/* The default KL: a closed form where there is one, and otherwise the integral of
 * f log(f/g) - f + g, which is never negative, kept within the guaranteed bounds. */
#include "divergence/integrate/integrate.h"
#include "divergence/kl/estimators.h"
#include "divergence/pair/simplify.h"

/* h = (f log(f/g) - f + g) / (f + g). With u = delta / 2 that is u tanh u + (u - tanh u), whose
 * series keeps the digits near 0. */
static void kl_shape(const gk_block_space *space, size_t rows, const void *data, double *out) {
  (void)data;
  const double *delta = space->delta;
  for (size_t i = 0; i < rows; i++) out[i] = -fabs(delta[i]);
  gk_kernels()->exp(out, rows, out);
  for (size_t i = 0; i < rows; i++) {
    const double u = delta[i] / 2, e = out[i], square = u * u;
    if (square < 1e-5) {
      const double shortfall = u * square * (1.0 / 3 - square * (2.0 / 15));
      out[i] = u * (u - shortfall) + shortfall;
    } else {
      out[i] = ((u + fabs(u)) + e * (u - fabs(u)) - copysign(1 - e, u)) / (1 + e);
    }
  }
}

gmmkl_status gk_kl_auto(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  gk_side sides[2];
  gk_pair simple;
  GK_TRY(gk_simplify(ctx, pair, sides, &simple));
  if (gk_both_gaussian(&simple)) return gk_kl_upper(ctx, &simple, out);
  gk_integral integral, direct;
  GK_TRY(gk_integral_new(ctx, &simple, GK_BALANCED, kl_shape, &integral));
  GK_TRY(gk_integral_new(ctx, &simple, GK_DIRECT, gk_log_ratio, &direct));
  integral.rival = &direct;
  GK_TRY(gk_integrate(ctx, &integral, out));
  if (out->draws == 0 && isfinite(out->estimate)) return GMMKL_OK;
  return gk_confine_kl(ctx, pair, &out->estimate);
}
