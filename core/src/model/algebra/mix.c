/* A mixture of mixtures. */
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "gmmkl/algebra.h"
#include "model/algebra/derived.h"
#include "model/variables.h"

static gmmkl_status read_shares(gmmkl_context *ctx, const gmmkl_value *weights, size_t count,
                                double *shares) {
  const bool equal = weights->kind == GMMKL_ABSENT;
  if (!equal && (weights->kind != GMMKL_NUMBERS || weights->count != count))
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"weights\" must be %zu number%s, one per model, not %s", count,
                   gk_plural(count), gk_describe(weights).text);
  for (size_t i = 0; i < count; i++) {
    shares[i] = equal ? 1 : weights->numbers[i];
    if (!(shares[i] >= 0 && isfinite(shares[i])))
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                     "\"weights\" must be finite and not negative, but element %zu is %s", i + 1,
                     gk_number(shares[i]).text);
  }
  const double largest = gk_largest(shares, count);
  if (largest == 0) return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"weights\" must not all be 0");
  for (size_t i = 0; i < count; i++) shares[i] /= largest;
  gk_normalise(shares, count);
  return GMMKL_OK;
}

/* Copies a model's components into `all`, from number `at` on. */
static gmmkl_status append(gmmkl_context *ctx, gk_variables variables, const gmmkl_model *model,
                           double share, gk_mixture *all, size_t at) {
  const gk_mark mark = gk_mark_now(ctx);
  gmmkl_model aligned;
  gk_mixture m;
  GK_TRY(gk_align(ctx, variables, model, &aligned));
  GK_TRY(gk_prepare(ctx, &aligned, &m));
  GK_TRY(gk_with_storage(ctx, &m, all->diagonal, &m));
  for (size_t c = 0; c < m.k; c++) {
    m.weights[c] *= share;
    gk_component_copy(all, at + c, &m, c);
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_mix(gmmkl_context *ctx, const gmmkl_model *const *models, size_t count,
                       const gmmkl_value *weights, const gmmkl_model **result) {
  gk_begin(ctx);
  if (count == 0) return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"models\" must hold a model");
  const gmmkl_model *named = models[0];
  size_t k = 0;
  bool diagonal = true, marked = false;
  for (size_t i = 0; i < count; i++) {
    if (!named->names && models[i]->names) named = models[i];
    k += models[i]->k;
    diagonal = diagonal && models[i]->diagonal;
    marked = marked || models[i]->collapsed;
  }
  gk_mixture all;
  GK_TRY(gk_mixture_new(ctx, k, named->d, diagonal, &all));
  double *shares = GK_NEW(ctx, double, count);
  bool *collapsed = GK_NEW(ctx, bool, k);
  GK_TRY(ctx->status);
  GK_TRY(read_shares(ctx, weights, count, shares));
  for (size_t i = 0, at = 0; i < count; at += models[i++]->k) {
    GK_TRY(append(ctx, gk_variables_of(named), models[i], shares[i], &all, at));
    for (size_t c = 0; models[i]->collapsed && c < models[i]->k; c++)
      collapsed[at + c] = models[i]->collapsed[c];
  }
  return gk_hand_over(ctx, &all, named->names, marked ? collapsed : NULL, result);
}
