/* The mean of log f - log g over independent draws from f, floored at 0. */
#include "divergence/integrate/integrate.h"
#include "divergence/kl/estimators.h"

gmmkl_status gk_kl_monte_carlo(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  gk_integral integral;
  GK_TRY(gk_integral_new(ctx, pair, GK_DIRECT, gk_log_ratio, &integral));
  GK_TRY(gk_monte_carlo(ctx, &integral, out));
  if (out->estimate < 0) out->estimate = 0;
  return GMMKL_OK;
}
