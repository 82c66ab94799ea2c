#include "divergence/compare.h"

#include "base/memory.h"
#include "divergence/pair/point_masses.h"
#include "divergence/pair/simplify.h"
#include "model/variables.h"

/* A formula's value this close below 0 is rounding error. */
static const double ROUNDING = 1e-14;

bool gk_may_draw(const gk_plan *plan, size_t d, size_t k) {
  if (plan->method->approach == GK_PLAIN) return true;
  if (plan->method->approach == GK_FORMULA || !plan->measure->bounds || d == 1) return false;
  return k > 1 || plan->measure->always_integrated;
}

gk_pair gk_pair_for(const gk_plan *plan, gk_lazy_seed *seed) {
  return (gk_pair){.plain = plan->method->approach == GK_PLAIN,
                   .draws = plan->draws,
                   .tol = plan->tol,
                   .seed = seed};
}

static gk_pair reversed(const gk_pair *pair) {
  gk_pair back = *pair;
  back.f = pair->g;
  back.g = pair->f;
  back.stream = pair->stream + 1;
  return back;
}

/* KL's estimators and bounds take the components as they are given. */
static gmmkl_status simplify_for(gmmkl_context *ctx, const gk_measure *measure, gk_pair *pair) {
  return measure->estimator && measure->bounds ? gk_simplify(ctx, pair) : GMMKL_OK;
}

gmmkl_status gk_compare_one_way(gmmkl_context *ctx, const gk_plan *plan, const gk_pair *pair,
                                gk_outcome *out) {
  *out = (gk_outcome){0};
  const gk_mark mark = gk_mark_now(ctx);
  const bool accurate = plan->method->approach == GK_ACCURATE;
  gk_pair way = *pair;
  bool floored = false;
  GK_TRY(gk_share_widths(ctx, &way, &floored));
  if (accurate && gk_both_ways(plan)) way.draws = gk_max(1, pair->draws / 2);
  if (!accurate || !gk_same_density(ctx, &way.f->mixture, &way.g->mixture)) {
    const gk_measure *measure = plan->measure;
    GK_TRY(simplify_for(ctx, measure, &way));
    GK_TRY((measure->estimator ? measure->estimator : plan->method->kl)(ctx, &way, out));
  }
  GK_TRY(ctx->status);
  gk_release(ctx, mark);
  out->floored = floored;
  if (out->estimate <= 0 && out->estimate > -ROUNDING) out->estimate = 0;
  if (!(out->estimate < -0.1 * GK_LOWEST_LOG)) out->estimate = INFINITY;
  return GMMKL_OK;
}

gmmkl_status gk_compare(gmmkl_context *ctx, const gk_plan *plan, const gk_pair *pair,
                        gk_outcome *out) {
  GK_TRY(gk_compare_one_way(ctx, plan, pair, out));
  if (!gk_both_ways(plan)) return GMMKL_OK;
  const gk_pair back = reversed(pair);
  gk_outcome other;
  GK_TRY(gk_compare_one_way(ctx, plan, &back, &other));
  out->estimate += other.estimate;
  out->se = hypot(out->se, other.se);
  out->draws += other.draws;
  out->capped = (out->capped || other.capped) && !(out->se <= pair->tol * out->estimate);
  return GMMKL_OK;
}

gmmkl_status gk_compare_models(gmmkl_context *ctx, const gk_plan *plan, const gmmkl_model *f,
                               const gmmkl_model *g, uint64_t seed, gk_outcome *out) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_lazy_seed known = {.value = seed};
  gk_pair pair = gk_pair_for(plan, &known);
  GK_TRY(gk_set_sides(ctx, f, g, &pair));
  GK_TRY(gk_compare(ctx, plan, &pair, out));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_find_bounds(gmmkl_context *ctx, const gk_plan *plan, const gk_pair *pair,
                            gk_bounds *bounds) {
  *bounds = (gk_bounds){0, 0};
  gk_pair way = *pair;
  bool floored = false;
  GK_TRY(gk_share_widths(ctx, &way, &floored));
  if (gk_same_density(ctx, &way.f->mixture, &way.g->mixture)) return ctx->status;
  GK_TRY(simplify_for(ctx, plan->measure, &way));
  GK_TRY(plan->measure->bounds(ctx, &way, bounds));
  if (plan->measure->root) *bounds = (gk_bounds){sqrt(bounds->lower), sqrt(bounds->upper)};
  if (!gk_both_ways(plan)) return GMMKL_OK;
  const gk_pair back = reversed(&way);
  gk_bounds other;
  GK_TRY(plan->measure->bounds(ctx, &back, &other));
  bounds->lower += other.lower;
  bounds->upper += other.upper;
  return GMMKL_OK;
}

gmmkl_status gk_set_sides(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                          gk_pair *pair) {
  gmmkl_model aligned;
  GK_TRY(gk_side_of(ctx, f, &pair->f));
  GK_TRY(gk_align(ctx, gk_variables_of(f), g, &aligned));
  return gk_side_of(ctx, &aligned, &pair->g);
}
