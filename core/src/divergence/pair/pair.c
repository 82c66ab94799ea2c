#include "divergence/pair/pair.h"

#include "base/random.h"

uint64_t gk_pair_seed(gmmkl_context *ctx, const gk_pair *pair) {
  gk_lazy_seed *seed = pair->seed;
  if (seed->options) *seed = (gk_lazy_seed){.value = gk_seed(ctx, seed->options)};
  return gk_child_seed(seed->value, pair->stream);
}

gmmkl_status gk_in_common_storage(gmmkl_context *ctx, const gk_pair *pair, gk_mixture *f,
                                  gk_mixture *g) {
  const bool diagonal = pair->f->mixture.diagonal && pair->g->mixture.diagonal;
  GK_TRY(gk_with_storage(ctx, &pair->f->mixture, diagonal, f));
  return gk_with_storage(ctx, &pair->g->mixture, diagonal, g);
}
