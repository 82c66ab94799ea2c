#include "model/algebra/derived.h"

#include <math.h>

#include "base/memory.h"

bool gk_weigh_by_logs(gk_mixture *m, double *log_sum) {
  *log_sum = gk_normalise_logs(m->weights, m->k);
  return isfinite(*log_sum) && gk_means_are_finite(m);
}

bool gk_means_are_finite(const gk_mixture *m) {
  for (size_t i = 0; i < m->k * m->d; i++)
    if (!isfinite(m->means[i])) return false;
  return true;
}

gmmkl_status gk_hand_over(gmmkl_context *ctx, const gk_mixture *m, const char *const *names,
                          const bool *collapsed, const gmmkl_model **result) {
  gmmkl_model view = gk_view(m);
  view.names = names;
  view.collapsed = collapsed;
  *result = gk_clone(ctx, &view, 1, sizeof view);
  return ctx->status;
}
