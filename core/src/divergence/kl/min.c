/* The least K(a,b) between two components. */
#include "divergence/kl/estimators.h"
#include "divergence/pair/costs.h"

gmmkl_status gk_kl_min(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  const gk_partner *partners = NULL;
  GK_TRY(gk_find_partners(ctx, pair->f, pair->g, &partners));
  out->estimate = INFINITY;
  for (size_t a = 0; a < pair->f->mixture.k; a++)
    out->estimate = fmin(out->estimate, partners[a].kl);
  return GMMKL_OK;
}
