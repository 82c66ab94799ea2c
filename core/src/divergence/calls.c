/* The public calls that compare two models. */
#include "base/memory.h"
#include "divergence/compare.h"
#include "gmmkl/divergence.h"

/* Bounds and an exact value each carry rounding error, so the bounds give way. */
static void add_bounds(const gk_plan *plan, gk_bounds bounds, gmmkl_estimate *row) {
  const bool accurate = plan->method->approach == GK_ACCURATE;
  if (!plan->measure->bounds) bounds = (gk_bounds){row->estimate, row->estimate};
  row->lower = accurate ? fmin(bounds.lower, row->estimate) : bounds.lower;
  row->upper = accurate ? fmax(bounds.upper, row->estimate) : bounds.upper;
}

static gmmkl_status estimate_each(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                                  const gmmkl_options *options, size_t count,
                                  gmmkl_estimate *rows) {
  const bool details = gk_option_number(options, GK_DETAILS) != 0;
  gk_lazy_seed seed = {.options = options};
  gk_bounds bounds = {0, 0};
  gk_outcome out = {0};
  gk_pair sides = {0};
  GK_TRY(gk_set_sides(ctx, f, g, &sides));
  for (size_t i = 0; i < count; i++) {
    gk_plan plan;
    GK_TRY(gk_plan_from(ctx, options, i, &plan));
    gk_pair pair = gk_pair_for(&plan, &seed);
    pair.f = sides.f;
    pair.g = sides.g;
    GK_TRY(gk_compare(ctx, &plan, &pair, &out));
    rows[i] = (gmmkl_estimate){plan.method->name, out.estimate, out.se, NAN, NAN, out.draws};
    if (details && i == 0 && plan.measure->bounds)
      GK_TRY(gk_find_bounds(ctx, &plan, &pair, &bounds));
    if (details) add_bounds(&plan, bounds, &rows[i]);
    gk_tally tally = {0};
    gk_tally_add(&tally, &plan, &out);
    tally.at_ceiling = 0; /* a single value there speaks for itself */
    gk_warn_tally(ctx, &plan, &tally);
  }
  if (out.floored) gk_warn_collapsed(ctx, (const gmmkl_model *[]){f, g}, 2);
  return GMMKL_OK;
}

static gmmkl_status compare_models(gmmkl_context *ctx, gmmkl_job job, const gmmkl_model *f,
                                   const gmmkl_model *g, const gmmkl_options *options,
                                   gmmkl_estimates *result, gmmkl_estimate **rows) {
  GK_TRY(gk_begin_job(ctx, job, &options));
  const size_t count = gk_option_value(options, GK_METHOD)->count;
  gk_plan plan;
  for (size_t i = 1; i < count; i++) GK_TRY(gk_plan_from(ctx, options, i, &plan));
  *rows = GK_NEW(ctx, gmmkl_estimate, count);
  const gk_mark mark = gk_mark_now(ctx);
  GK_TRY(estimate_each(ctx, f, g, options, count, *rows));
  gk_release(ctx, mark);
  *result = (gmmkl_estimates){count, *rows};
  return GMMKL_OK;
}

gmmkl_status gmmkl_kl(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                      const gmmkl_options *options, gmmkl_estimates *result) {
  gmmkl_estimate *rows = NULL;
  return compare_models(ctx, GMMKL_JOB_KL, f, g, options, result, &rows);
}

gmmkl_status gmmkl_divergence(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                              const gmmkl_options *options, gmmkl_estimates *result) {
  gmmkl_estimate *rows = NULL;
  return compare_models(ctx, GMMKL_JOB_DIVERGENCE, f, g, options, result, &rows);
}

static double similarity(double kl) { return 1 / (1 + (kl < 0 ? 0 : kl)); }

gmmkl_status gmmkl_similarity(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                              const gmmkl_options *options, gmmkl_estimates *result) {
  gmmkl_estimate *rows = NULL;
  GK_TRY(compare_models(ctx, GMMKL_JOB_KL, f, g, options, result, &rows));
  for (gmmkl_estimate *row = rows; row < rows + result->count; row++) {
    const gmmkl_estimate kl = *row;
    row->estimate = similarity(kl.estimate);
    row->se = kl.se * row->estimate * row->estimate;
    row->lower = similarity(kl.upper);
    row->upper = similarity(kl.lower);
  }
  return GMMKL_OK;
}

const char *gmmkl_error_note(const gmmkl_context *ctx) {
#define NOTE(calls)                                                                                \
  "Errors and bounds concern the models only, not the data behind them. For an interval, give "    \
  "the rows to " calls "."
  return ctx->host.spelling == GMMKL_SPELL_R ? NOTE("gmm_compare() or gmm_mi()")
                                             : NOTE("gmmcompare or gmmmi");
}
