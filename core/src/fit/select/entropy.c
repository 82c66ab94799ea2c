#include "fit/select/entropy.h"

#include <math.h>

#include "base/memory.h"
#include "fit/em/posteriors.h"

gmmkl_status gk_classification_entropy(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *m,
                                       double *entropy) {
  *entropy = 1;
  if (m->k == 1) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  double sum = 0, total = 0;
  for (gk_posteriors p = {rows, .m = m}; gk_next_posteriors(ctx, &p);) {
    for (size_t i = 0; i < p.count; i++) total += p.weights[i];
    for (size_t c = 0; c < m->k; c++)
      for (size_t i = 0; i < p.count; i++) {
        const double r = p.each[c * p.count + i];
        if (r > 1e-12) sum += p.weights[i] * r * log(r);
      }
  }
  *entropy += sum / total / log((double)m->k);
  gk_release(ctx, mark);
  return ctx->status;
}
