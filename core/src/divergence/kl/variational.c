/* Hershey and Olsen's variational approximation:
 *
 *   sum_a p_a log [ sum_a' p_a' exp(-K(a,a')) / sum_b q_b exp(-K(a,b)) ]
 *
 * It is not a bound, and can be negative. */
#include "divergence/kl/estimators.h"
#include "divergence/pair/costs.h"

gmmkl_status gk_kl_variational(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  return gk_blend_ratio(ctx, GK_COST_KL, GK_COST_KL, pair->f, pair->g, &out->estimate);
}
