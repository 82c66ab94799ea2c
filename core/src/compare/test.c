/* The public tests of whether groups differ. */
#include "gmmkl/test.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "base/table.h"
#include "compare/refit_test.h"
#include "compare/refits.h"
#include "compare/score_test.h"
#include "samples/study.h"

/* A refit costs as much as a thousand permutations of scores. */
enum { REFIT_PERMUTATIONS = 199 };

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

static gmmkl_status tabulate_variables(gmmkl_context *ctx, const gk_pool *pool,
                                       const double *p_adjusted, gmmkl_table *table) {
  const char **names = GK_NEW(ctx, const char *, pool->d);
  double *numbers = GK_NEW(ctx, double, pool->d);
  GK_TRY(ctx->status);
  size_t rows = 0;
  for (size_t j = 0; j < pool->d; j++) {
    if (pool->columns[j].given) continue;
    numbers[rows] = p_adjusted[j];
    names[rows++] = pool->columns[j].name;
  }
  const gmmkl_column columns[] = {{"variable", .words = names}, {"p.adjusted", .numbers = numbers}};
  return gk_table_new(ctx, rows, columns, GK_COUNT(columns), table);
}

static gmmkl_status test_scores(gmmkl_context *ctx, const gk_pool *pool, gk_completed completed,
                                const gmmkl_options *fit_options, const gmmkl_fit **fits,
                                gmmkl_test_result *result) {
  gk_features features;
  gk_score_result test;
  GK_TRY(gk_study_features(ctx, pool, completed, fit_options, &features));
  GK_TRY(gk_score_test(ctx, &features, gk_all_groups(pool), NULL, result->permutations, &test));
  const gk_hypotheses *aspects = &test.families[GK_BY_ASPECT];
  result->statistic = aspects->statistic;
  result->p_value = aspects->p_value;
  result->null = aspects->null;
  result->permutations = test.permutations;
  result->design.enumerated = test.enumerated;
  gk_warn_of_design(ctx, pool, test.ways, test.overlap);
  GK_TRY(gk_tabulate_aspects(ctx, &features, aspects->statistics, aspects->p_adjusted,
                             &result->aspects));
  GK_TRY(
      tabulate_variables(ctx, pool, test.families[GK_BY_VARIABLE].p_adjusted, &result->variables));
  return gk_fit_each_group(ctx, &features, fit_options, fits);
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

gmmkl_status gmmkl_run_test(gmmkl_context *ctx, const gmmkl_study *study,
                            const gmmkl_options *options, const gmmkl_options *fit_options,
                            gmmkl_test_result *result) {
  GK_TRY(gk_begin_pool_job(ctx, GMMKL_JOB_TEST, &options, &fit_options));
  gk_plan comparison;
  GK_TRY(plan_comparison(ctx, *options, &comparison));
  const bool scores = !comparison.measure;
  gk_pool pool = {.purpose = "a test"};
  gk_completed completed;
  GK_TRY(gk_pool_study(ctx, study, options, fit_options, GMMKL_MAX_CONDITIONS, &pool));
  GK_TRY(gk_complete(ctx, &pool, GK_ACROSS_GROUPS, &completed));
  const gmmkl_fit **fits = GK_NEW(ctx, const gmmkl_fit *, pool.groups);
  GK_TRY(ctx->status);
  *result = (gmmkl_test_result){.measure = scores ? "score" : comparison.measure->name,
                                .permutations = scores ? GK_SCORE_PERMUTATIONS : REFIT_PERMUTATIONS,
                                .groups = pool.groups,
                                .fits = fits,
                                .labels = pool.labels};
  GK_TRY(gk_describe_design(ctx, &pool, NULL, pool.groups, &result->design));
  if (gk_given(options, GK_PERMUTATIONS))
    result->permutations = (size_t)gk_option_number(options, GK_PERMUTATIONS);
  GK_TRY(scores
             ? test_scores(ctx, &pool, completed, fit_options, fits, result)
             : gk_refit_test(ctx, &pool, completed.codes, &comparison, fit_options, fits, result));
  result->x_fit = fits[0];
  result->y_fit = fits[1];
  return find_null_median(ctx, result);
}

gmmkl_status gmmkl_test_study(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                              const gmmkl_labels *groups, const gmmkl_labels *subjects,
                              const gmmkl_options *options, const gmmkl_options *fit_options,
                              gmmkl_test_result *result) {
  return gmmkl_run_test(ctx, &(gmmkl_study){x, y, groups, .subjects = subjects}, options,
                        fit_options, result);
}

gmmkl_status gmmkl_test(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                        const gmmkl_options *options, const gmmkl_options *fit_options,
                        gmmkl_test_result *result) {
  return gmmkl_test_study(ctx, x, y, NULL, NULL, options, fit_options, result);
}
