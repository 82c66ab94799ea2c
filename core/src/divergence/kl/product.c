/* The product-of-Gaussians approximation:
 *
 *   sum_a p_a log [ sum_a' p_a' z(a,a') / sum_b q_b z(a,b) ] */
#include "divergence/kl/estimators.h"
#include "divergence/pair/costs.h"

gmmkl_status gk_kl_product(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  return gk_blend_ratio(ctx, GK_COST_OVERLAP, GK_COST_OVERLAP, pair->f, pair->g, &out->estimate);
}
