#include "inference/nested_fits.h"

#include "base/memory.h"
#include "inference/model_rows.h"

/* Whole numbers stay exact in sums of doubles. */
static const double MOST_OBSERVATIONS = 1e15;

static gmmkl_status weigh(gmmkl_context *ctx, const gmmkl_options *options, gk_rows *rows,
                          gk_totals *totals) {
  GK_TRY(gk_total_rows(ctx, rows, totals));
  if (totals->rows == 0) return gk_totals_check(ctx, totals, gk_columns_of(&rows->data));
  gk_decide_weighing(totals, gk_option_value(options, GK_WEIGHT_TYPE));
  if (!totals->weighing.sampling && totals->weight_sum > MOST_OBSERVATIONS)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "the counts sum to %g; the limit is %g",
                   totals->weight_sum, MOST_OBSERVATIONS);
  GK_TRY(gk_require_weight_type(ctx, totals->weighing, "a test of k"));
  if (!totals->weighted) rows->weights = NULL;
  if (!rows->weights || !totals->weighing.sampling) return GMMKL_OK;
  double *scaled = gk_new_weights(ctx, rows);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < rows->data.rows; i++)
    scaled[gk_position(&rows->data, i)] =
        (gk_weight_at(rows, i) / totals->weight_norm) * (totals->weight_sum / totals->weight_norm);
  rows->weights = scaled;
  return GMMKL_OK;
}

static gmmkl_status make_plan(gmmkl_context *ctx, const gmmkl_options *options, size_t d,
                              gk_fit_plan *plan) {
  GK_TRY(gk_fit_plan_new(ctx, options, plan));
  return gk_plan_for_variables(ctx, plan, d);
}

gmmkl_status gk_plan_nested_fits(gmmkl_context *ctx, const gmmkl_data *data,
                                 const gmmkl_options *options, gk_nested_fits *nested) {
  static const char *const families[] = {"full", "diagonal"};
  static const char *const types[] = {"counts", "sampling"};
  gk_totals totals;
  GK_TRY(gk_plan_fit(ctx, data, options, &nested->plan, &nested->rows));
  const size_t d = nested->rows.data.d;
  if (d == 0)
    return gk_fail(ctx, GMMKL_BAD_DATA, "%s is empty: it has no variables to fit",
                   gk_data_name(data).text);
  GK_TRY(weigh(ctx, options, &nested->rows, &totals));
  nested->size = gk_totals_size(&totals);
  gmmkl_options *own = gk_clone(ctx, options, 1, sizeof *own);
  GK_TRY(ctx->status);
  if (nested->rows.weights)
    own->given[GK_WEIGHT_TYPE] =
        (gmmkl_value){GMMKL_WORDS, 1, .words = &types[totals.weighing.sampling]};
  if (!gk_given(own, GK_COVARIANCE) && nested->plan.start_kind != GK_FROM_MODEL)
    own->given[GK_COVARIANCE] =
        (gmmkl_value){GMMKL_WORDS, 1, .words = &families[nested->size <= 2 * (double)d]};
  GK_TRY(make_plan(ctx, own, d, &nested->plan));
  return gk_pool_columns(ctx, &nested->plan, nested->rows, &nested->columns);
}

static gmmkl_status fit_one(gmmkl_context *ctx, const gk_nested_fits *nested, double k,
                            uint64_t seed, gk_nested_fit *one) {
  gmmkl_options options = *nested->plan.options;
  options.given[GK_K] = (gmmkl_value){.kind = GMMKL_NUMBERS, .count = 1, .numbers = &k};
  gk_fit_plan plan;
  gmmkl_packet outcome;
  gk_mixture published;
  GK_TRY(make_plan(ctx, &options, nested->rows.data.d, &plan));
  GK_TRY(gk_fit_quietly(ctx, &plan, nested->rows, &nested->columns, seed, &outcome));
  GK_TRY(gk_publish(ctx, outcome, &plan, gk_columns_of(&nested->rows.data), &one->fit,
                    &one->concerns));
  GK_TRY(gk_prepare(ctx, &one->fit.model, &published));
  one->rules = gk_with_floors(plan.rules[0], &nested->columns);
  return gk_with_storage(ctx, &published, gk_stored_diagonal(one->rules.family), &one->mixture);
}

gmmkl_status gk_make_nested_fits(gmmkl_context *ctx, uint64_t seed, gk_nested_fits *nested) {
  const gk_fit_plan *plan = &nested->plan;
  nested->count = gk_max(2, plan->count);
  nested->fits = GK_NEW(ctx, gk_nested_fit, nested->count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < nested->count; i++) {
    const size_t k = i < plan->count ? plan->rules[i].k : plan->rules[0].k + 1;
    GK_TRY(fit_one(ctx, nested, (double)k, seed, &nested->fits[i]));
  }
  return GMMKL_OK;
}
