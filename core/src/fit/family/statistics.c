#include "fit/family/statistics.h"

#include "base/memory.h"
#include "linalg/linalg.h"

gmmkl_status gk_statistics_new(gmmkl_context *ctx, const gk_mixture *shape, gk_statistics *sums) {
  const size_t k = shape->k, stride = gk_stride(shape->d);
  *sums = (gk_statistics){
      .k = k, .stride = stride, .cells = shape->diagonal ? stride : stride * stride};
  sums->size = k * (sums->cells + stride + 1) + 3;
  sums->second = GK_NEW(ctx, double, sums->size);
  GK_TRY(ctx->status);
  sums->first = sums->second + k * sums->cells;
  sums->counts = sums->first + k * stride;
  sums->loglik = sums->counts + k + 1;
  sums->icl_penalty = sums->loglik + 1;
  return GMMKL_OK;
}

void gk_statistics_add(gk_statistics *sums, double factor, const double *numbers) {
  gk_add_scaled(sums->second, factor, numbers, sums->size);
}
