/* The public tests of whether groups differ. */
#include "gmmkl/test.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "compare/refit_test.h"
#include "compare/resample.h"
#include "compare/score_test.h"
#include "samples/units.h"

/* A refit costs as much as a thousand permutations of scores. */
enum { REFIT_PERMUTATIONS = 199 };

static gmmkl_status check_groups(gmmkl_context *ctx, const gmmkl_data *y,
                                 const gmmkl_labels *groups) {
  const char *second =
      ctx->host.spelling == GMMKL_SPELL_R ? "\"y\" or \"group\"" : "\"Y\" or \"Group\"";
  if (!y == !groups)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "a test needs %s%s", second, y ? ", but not both" : "");
  const size_t count = groups ? groups->names.count : 2;
  if (count >= 2 && count <= GMMKL_MAX_CONDITIONS) return GMMKL_OK;
  return gk_fail(ctx, count < 2 ? GMMKL_BAD_ARGUMENT : GMMKL_TOO_LARGE,
                 "\"%s\" must have from 2 to %d different labels, not %zu", groups->argument,
                 GMMKL_MAX_CONDITIONS, count);
}

/* Leaves the plan without a measure for the score test. Options for integrals ask for a divergence,
 * which is Jeffreys' unless one is named. */
static gmmkl_status plan_comparison(gmmkl_context *ctx, gmmkl_options options, gk_plan *plan) {
  static const char *const jeffreys[] = {"jeffreys"};
  *plan = (gk_plan){0};
  if (!gk_given(&options, GK_MEASURE) && gk_integration_option(&options) != GK_OPTION_COUNT)
    options.given[GK_MEASURE] = (gmmkl_value){GMMKL_WORDS, 1, .words = jeffreys};
  if (gk_same_ignoring_case(gk_option_value(&options, GK_MEASURE)->words[0], "score"))
    return gk_refuse_integration(ctx, &options, "the score test");
  const gmmkl_status status = gk_plan_from(ctx, &options, 0, plan);
  return status == GMMKL_OK ? status : gk_add_to_failure(ctx, "for a test other than \"score\"");
}

static gmmkl_status pool_study(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                               const gmmkl_labels *groups, const gmmkl_labels *subjects,
                               const gmmkl_options *fit_options, gk_pool *pool) {
  GK_TRY(y ? gk_stack_samples(ctx, x, y, fit_options, pool)
           : gk_group_rows(ctx, x, groups, fit_options, pool));
  const gmmkl_data stacked = {.rows = pool->extent, .label = pool->rows.data.label};
  if (subjects) GK_TRY(gk_units_from_subjects(ctx, y ? &stacked : x, subjects, pool));
  GK_TRY(gk_close_pool(ctx, pool));
  return subjects ? GMMKL_OK : gk_units_from_rows(ctx, pool);
}

static gmmkl_status tabulate_aspects(gmmkl_context *ctx, const gk_score_result *test,
                                     gmmkl_table *table) {
  const char **names = GK_NEW(ctx, const char *, test->parts);
  const gmmkl_column columns[] = {{"aspect", .words = names},
                                  {"statistic", .numbers = test->statistics},
                                  {"p.adjusted", .numbers = test->p_adjusted}};
  *table = (gmmkl_table){test->parts, GK_COUNT(columns),
                         gk_clone(ctx, columns, GK_COUNT(columns), sizeof *columns)};
  GK_TRY(ctx->status);
  for (size_t part = 0; part < test->parts; part++) names[part] = gk_aspect_name(part);
  return GMMKL_OK;
}

static gmmkl_status fit_groups_from(gmmkl_context *ctx, const gk_pool *pool, const gk_refit *pooled,
                                    const gmmkl_fit **fits) {
  const gk_rows *all = &pool->rows;
  double *weights = GK_NEW(ctx, double, pool->extent);
  gmmkl_fit *each = GK_NEW(ctx, gmmkl_fit, pool->groups);
  GK_TRY(ctx->status);
  for (size_t g = 0; g < pool->groups; g++) {
    gk_rows own;
    for (size_t i = 0; i < all->data.rows; i++) {
      const size_t position = gk_position(&all->data, i);
      weights[position] = pool->group[position] == g ? gk_weight_at(all, i) : 0;
    }
    GK_TRY(gk_weighted_part(ctx, all, weights, &own));
    if (gk_fit_from(ctx, pool, &own, pooled, GK_PRIOR_ROWS, &each[g]) == GMMKL_OK)
      fits[g] = &each[g];
    else if (!gk_forgive_unfitted(ctx))
      return ctx->status;
  }
  return GMMKL_OK;
}

static gmmkl_status test_scores(gmmkl_context *ctx, const gk_pool *pool, const gmmkl_fit **fits,
                                gmmkl_test_result *result) {
  gk_refit pooled;
  gk_score_result test;
  GK_TRY(gk_fit_pool(ctx, pool, &pooled));
  GK_TRY(gk_score_test(ctx, pool, &pooled.mixture, GK_BY_ASPECT, result->permutations, &test));
  result->statistic = test.statistic;
  result->p_value = test.p_value;
  result->null = test.null;
  GK_TRY(tabulate_aspects(ctx, &test, &result->aspects));
  return fit_groups_from(ctx, pool, &pooled, fits);
}

static gmmkl_status find_null_median(gmmkl_context *ctx, gmmkl_test_result *result) {
  const size_t count = result->permutations;
  result->null_median = NAN;
  if (count == 0) return GMMKL_OK;
  size_t *order = GK_NEW(ctx, size_t, count);
  GK_TRY(ctx->status);
  GK_TRY(gk_order(ctx, result->null, count, order));
  result->null_median = (result->null[order[(count - 1) / 2]] + result->null[order[count / 2]]) / 2;
  return GMMKL_OK;
}

gmmkl_status gmmkl_test_study(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                              const gmmkl_labels *groups, const gmmkl_labels *subjects,
                              const gmmkl_options *options, const gmmkl_options *fit_options,
                              gmmkl_test_result *result) {
  GK_TRY(gk_begin_pool_job(ctx, GMMKL_JOB_TEST, &options, &fit_options));
  GK_TRY(check_groups(ctx, y, groups));
  gk_plan comparison;
  GK_TRY(plan_comparison(ctx, *options, &comparison));
  const bool scores = !comparison.measure;
  gk_pool pool = {.purpose = "a test", .seed = gk_pool_seed(ctx, options, fit_options)};
  GK_TRY(pool_study(ctx, x, y, groups, subjects, fit_options, &pool));
  const gmmkl_fit **fits = GK_NEW(ctx, const gmmkl_fit *, pool.groups);
  GK_TRY(ctx->status);
  *result = (gmmkl_test_result){.measure = scores ? "score" : comparison.measure->name,
                                .permutations = scores ? GK_SCORE_PERMUTATIONS : REFIT_PERMUTATIONS,
                                .groups = pool.groups,
                                .fits = fits};
  if (gk_given(options, GK_PERMUTATIONS))
    result->permutations = (size_t)gk_option_number(options, GK_PERMUTATIONS);
  GK_TRY(scores ? test_scores(ctx, &pool, fits, result)
                : gk_refit_test(ctx, &pool, &comparison, fits, result));
  gk_warn_of_pool(ctx, &pool);
  result->x_fit = fits[0];
  result->y_fit = fits[1];
  return find_null_median(ctx, result);
}

gmmkl_status gmmkl_test(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                        const gmmkl_options *options, const gmmkl_options *fit_options,
                        gmmkl_test_result *result) {
  return gmmkl_test_study(ctx, x, y, NULL, NULL, options, fit_options, result);
}
