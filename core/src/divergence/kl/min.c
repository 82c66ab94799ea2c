/* The least K(a,b) between two components. */
#include "divergence/kl/estimators.h"
#include "divergence/pair/costs.h"

gmmkl_status gk_kl_min(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  double *kl = NULL, least = INFINITY;
  GK_TRY(gk_cost_matrix(ctx, GK_COST_KL, pair->f, pair->g, &kl));
  for (size_t i = 0; i < pair->f->mixture.k * pair->g->mixture.k; i++)
    if (kl[i] < least) least = kl[i];
  out->estimate = least;
  return GMMKL_OK;
}
