/* The tightest guaranteed bounds on KL. */
#include "base/memory.h"
#include "divergence/kl/estimators.h"
#include "divergence/pair/simplify.h"
#include "model/closed_forms.h"

static gmmkl_status exact(gmmkl_context *ctx, gk_pair pair, gk_bounds *bounds) {
  GK_TRY(gk_in_common_storage(ctx, &pair.f, &pair.g));
  double *scratch = GK_NEW(ctx, double, pair.f->mixture.d);
  GK_TRY(ctx->status);
  bounds->lower = bounds->upper =
      gk_gaussian_kl(ctx, &pair.f->mixture, 0, &pair.g->mixture, 0, scratch);
  return ctx->status;
}

/* An upper bound above `enough` may not be the tightest, nor a lower one below a finite `enough`.
 */
static gmmkl_status find_bounds(gmmkl_context *ctx, const gk_pair *pair, double enough,
                                gk_bounds *bounds) {
  if (gk_both_gaussian(pair)) return exact(ctx, *pair, bounds);
  double variational = 0;
  GK_TRY(gk_durrieu_bounds(ctx, pair, isfinite(enough) ? enough : 0, bounds));
  GK_TRY(gk_vub(ctx, pair, fmin(enough, bounds->upper), &variational));
  bounds->lower = fmax(0, bounds->lower);
  bounds->upper = fmax(bounds->lower, fmin(bounds->upper, variational));
  return GMMKL_OK;
}

gmmkl_status gk_kl_bounds(gmmkl_context *ctx, const gk_pair *pair, gk_bounds *bounds) {
  return find_bounds(ctx, pair, INFINITY, bounds);
}

gmmkl_status gk_confine_kl(gmmkl_context *ctx, const gk_pair *pair, double *estimate) {
  gk_bounds bounds;
  GK_TRY(find_bounds(ctx, pair, *estimate, &bounds));
  *estimate = gk_confined(*estimate, bounds);
  return GMMKL_OK;
}

gmmkl_status gk_kl_lower(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  gk_bounds bounds;
  GK_TRY(find_bounds(ctx, pair, -INFINITY, &bounds));
  out->estimate = bounds.lower;
  return GMMKL_OK;
}

gmmkl_status gk_kl_upper(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  gk_bounds bounds;
  if (gk_same_density(ctx, &pair->f->mixture, &pair->g->mixture)) return ctx->status;
  GK_TRY(gk_kl_bounds(ctx, pair, &bounds));
  out->estimate = bounds.upper;
  return GMMKL_OK;
}
