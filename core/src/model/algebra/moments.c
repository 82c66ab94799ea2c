/* The Gaussian with a mixture's mean and covariance. */
#include "base/memory.h"
#include "gmmkl/algebra.h"
#include "model/algebra/derived.h"
#include "model/algebra/merge.h"

gmmkl_status gmmkl_moments(gmmkl_context *ctx, const gmmkl_model *model,
                           const gmmkl_model **result) {
  gk_begin(ctx);
  gk_mixture m, whole;
  GK_TRY(gk_prepare(ctx, model, &m));
  GK_TRY(gk_mixture_new(ctx, 1, m.d, false, &whole));
  bool collapsed = model->collapsed != NULL;
  for (size_t c = 0; c < m.k; c++) {
    gk_absorb(&whole, 0, &m, c);
    collapsed = collapsed && (model->collapsed[c] || m.weights[c] == 0);
    GK_TRY(gk_poll(ctx, 4 * (double)whole.cells));
  }
  whole.weights[0] = 1;
  GK_TRY(gk_factorise_derived(ctx, &whole, 0));
  const bool *marks = model->collapsed ? gk_clone(ctx, &collapsed, 1, sizeof collapsed) : NULL;
  return gk_hand_over(ctx, &whole, model->names, marks, result);
}
