/* Goldberger's matched approximation: sum_a p_a [ log p_a + min_b (K(a,b) - log q_b) ]. */
#include "divergence/kl/estimators.h"
#include "divergence/pair/costs.h"

gmmkl_status gk_kl_matched(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  const gk_side *f = pair->f, *g = pair->g;
  double *kl = NULL;
  GK_TRY(gk_cost_matrix(ctx, GK_COST_KL, f, g, &kl));
  for (size_t a = 0; a < f->mixture.k; a++) {
    double least = INFINITY;
    for (size_t b = 0; b < g->mixture.k; b++) {
      const double cost = kl[a * g->mixture.k + b] + (f->log_weights[a] - g->log_weights[b]);
      if (cost < least) least = cost;
    }
    out->estimate += f->mixture.weights[a] * least;
  }
  return GMMKL_OK;
}
