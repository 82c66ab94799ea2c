/* Durrieu, Thiran and Kelly's bounds, and their mean:
 *
 *   lower = sum_a p_a { log [ sum_a' p_a' exp(-K(a,a')) / sum_b q_b z(a,b) ] - H_a }
 *   upper = sum_a p_a { log [ sum_a' p_a' z(a,a') / sum_b q_b exp(-K(a,b)) ] + H_a } */
#include "divergence/kl/estimators.h"
#include "divergence/pair/closed_forms.h"
#include "divergence/pair/costs.h"

gmmkl_status gk_durrieu_bounds(gmmkl_context *ctx, const gk_pair *pair, gk_bounds *bounds) {
  const gk_mixture *f = &pair->f->mixture;
  double entropy = 0;
  for (size_t a = 0; a < f->k; a++) entropy += f->weights[a] * gk_entropy(f, a);
  GK_TRY(gk_blend_ratio(ctx, GK_COST_KL, GK_COST_OVERLAP, pair->f, pair->g, &bounds->lower));
  GK_TRY(gk_blend_ratio(ctx, GK_COST_OVERLAP, GK_COST_KL, pair->f, pair->g, &bounds->upper));
  bounds->lower -= entropy;
  bounds->upper += entropy;
  return GMMKL_OK;
}

/* The entropies cancel, which leaves the mean of two other approximations. */
gmmkl_status gk_kl_durrieu(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  gk_outcome variational = {0}, product = {0};
  GK_TRY(gk_kl_variational(ctx, pair, &variational));
  GK_TRY(gk_kl_product(ctx, pair, &product));
  out->estimate = 0.5 * (variational.estimate + product.estimate);
  return GMMKL_OK;
}
