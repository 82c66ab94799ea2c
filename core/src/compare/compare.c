/* The whole comparison: the estimates, and the tables that say where the samples differ. */
#include "gmmkl/compare.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "compare/score_test.h"
#include "ratio/estimate.h"
#include "samples/repeats.h"

static const char *const PURPOSE = "a comparison";

typedef struct {
  gk_pool pool;
  gk_refit pooled;
  size_t x_rows; /* x's positions in the pool come first */
  gk_interval intervals[GK_MEASURES];
  gmmkl_comparison *result;
} job;

static gmmkl_status make_table(gmmkl_context *ctx, size_t rows, const gmmkl_column *columns,
                               size_t count, gmmkl_table *table) {
  *table = (gmmkl_table){rows, count, gk_clone(ctx, columns, count, sizeof *columns)};
  return ctx->status;
}

/* The column of labels, three for the intervals, and any p-values. */
static gmmkl_status tabulate(gmmkl_context *ctx, gmmkl_column labels, const gk_interval *intervals,
                             size_t rows, const double *p_adjusted, gmmkl_table *table) {
  double *numbers = GK_NEW(ctx, double, 3 * rows);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < rows; i++) {
    numbers[i] = intervals[i].estimate;
    numbers[rows + i] = intervals[i].low;
    numbers[2 * rows + i] = intervals[i].high;
  }
  const gmmkl_column columns[] = {labels,
                                  {"estimate", .numbers = numbers},
                                  {"conf_low", .numbers = numbers + rows},
                                  {"conf_high", .numbers = numbers + 2 * rows},
                                  {"p_adjusted", .numbers = p_adjusted}};
  return make_table(ctx, rows, columns, GK_COUNT(columns) - !p_adjusted, table);
}

/* Whether both samples have variable j in enough rows for a comparison. */
static bool enough_values(const gk_pool *pool, size_t j) {
  double weights[2] = {0}, squares[2] = {0};
  for (size_t i = 0; i < pool->rows.data.rows; i++) {
    const double weight = isnan(gk_value_at(&pool->rows, i, j)) ? 0 : gk_weight_at(&pool->rows, i);
    weights[pool->units.group[i]] += weight;
    squares[pool->units.group[i]] += weight * weight;
  }
  for (size_t s = 0; pool->columns.weighing.sampling && s < 2; s++)
    weights[s] *= squares[s] > 0 ? weights[s] / squares[s] : 0;
  return fmin(weights[0], weights[1]) >= GK_FEWEST_COMPARED - 1e-9;
}

/* A comparison of its own, under the default fit, since the joint one's options concern the joint
 * distribution. It has the pool's seed, so the order of the columns does not matter. */
static gmmkl_status compare_variable(gmmkl_context *ctx, const job *work, size_t j,
                                     gk_interval *interval) {
  const gk_pool *pool = &work->pool;
  *interval = (gk_interval){NAN, 0, INFINITY};
  if (!enough_values(pool, j)) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  const double *columns[] = {pool->rows.data.columns[j], pool->rows.data.columns[j] + work->x_rows};
  const gmmkl_data x = {.rows = work->x_rows, .d = 1, .columns = columns},
                   y = {.rows = pool->extent - work->x_rows, .d = 1, .columns = columns + 1};
  gmmkl_options options = {.job = GMMKL_JOB_FIT};
  const gmmkl_value *steps = gk_option_value(pool->plan.options, GK_RESOLUTION);
  if (steps->kind == GMMKL_NUMBERS)
    options.given[GK_RESOLUTION] =
        (gmmkl_value){GMMKL_NUMBERS, 1, .numbers = steps->numbers + (steps->count > 1 ? j : 0)};
  if (pool->rows.weights) {
    options.given[GK_WEIGHTS] =
        (gmmkl_value){GMMKL_NUMBERS, pool->extent, .numbers = pool->rows.weights};
    options.given[GK_WEIGHT_TYPE] = *gk_option_value(pool->plan.options, GK_WEIGHT_TYPE);
  }
  gk_pool own;
  gk_interval intervals[GK_MEASURES];
  GK_TRY(gk_pool_samples(ctx, &x, &y, &options, PURPOSE, pool->seed, &own));
  GK_TRY(gk_estimate_divergences(ctx, &own, NULL, work->result->level, intervals));
  *interval = intervals[GK_FORWARD];
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status name_variable(gmmkl_context *ctx, const gmmkl_data *data, size_t j,
                                  const char **name) {
  const gk_text number = gk_print("%zu", j + 1);
  *name = data->names && data->names[j] && *data->names[j]
              ? data->names[j]
              : gk_clone(ctx, number.text, strlen(number.text) + 1, 1);
  return ctx->status;
}

static gmmkl_status compare_variables(gmmkl_context *ctx, const job *work) {
  const gmmkl_data *data = &work->pool.rows.data;
  gk_score_result test;
  GK_TRY(gk_score_test(ctx, &work->pool, &work->pooled.mixture, GK_BY_VARIABLE,
                       work->result->permutations, &test));
  gk_interval *intervals = GK_NEW(ctx, gk_interval, data->d);
  const char **names = GK_NEW(ctx, const char *, data->d);
  GK_TRY(ctx->status);
  intervals[0] = work->intervals[GK_FORWARD];
  for (size_t j = 0; j < data->d; j++) {
    GK_TRY(name_variable(ctx, data, j, &names[j]));
    if (data->d > 1) GK_TRY(compare_variable(ctx, work, j, &intervals[j]));
  }
  return tabulate(ctx, (gmmkl_column){"variable", .words = names}, intervals, data->d,
                  test.p_adjusted, &work->result->variables);
}

static gmmkl_status compare_components(gmmkl_context *ctx, const job *work) {
  const size_t k = work->pooled.mixture.k;
  const double *x = work->result->fits[0].weights, *y = work->result->fits[1].weights;
  gk_score_result test;
  GK_TRY(gk_score_test(ctx, &work->pool, &work->pooled.mixture, GK_BY_COMPONENT,
                       work->result->permutations, &test));
  double *numbers = GK_NEW(ctx, double, k), *ratios = GK_NEW(ctx, double, k);
  GK_TRY(ctx->status);
  for (size_t c = 0; c < k; c++) {
    numbers[c] = (double)(c + 1);
    ratios[c] = log(x[c] / y[c]);
  }
  const gmmkl_column columns[] = {{"component", .numbers = numbers},
                                  {"share_x", .numbers = x},
                                  {"share_y", .numbers = y},
                                  {"log_ratio", .numbers = ratios},
                                  {"p_adjusted", .numbers = test.p_adjusted}};
  return make_table(ctx, k, columns, GK_COUNT(columns), &work->result->components);
}

/* Evenly spaced through the cumulative weights, so that they need no weights themselves. */
static gmmkl_status pick_points(gmmkl_context *ctx, const gk_rows *rows, double size, size_t *count,
                                const double **points) {
  const size_t n = *count = (size_t)fmin(round(size), GMMKL_MAX_POINTS);
  double *numbers = GK_NEW(ctx, double, gk_times(n, rows->data.d)), passed = 0;
  GK_TRY(ctx->status);
  for (size_t point = 0, i = 0; point < n; point++) {
    const double target = ((double)point + 0.5) * size / (double)n;
    while (i + 1 < rows->data.rows && passed + gk_weight_at(rows, i) < target)
      passed += gk_weight_at(rows, i++);
    for (size_t j = 0; j < rows->data.d; j++) numbers[j * n + point] = gk_value_at(rows, i, j);
  }
  *points = numbers;
  return GMMKL_OK;
}

/* One step of EM shares out each sample's rows as the pooled fit does, so a component is the same
 * sub-population in both. Further steps would move one that a sample lacks to wherever it can mend
 * another's shape. */
static gmmkl_status describe_samples(gmmkl_context *ctx, const job *work) {
  gmmkl_comparison *result = work->result;
  gk_rows sides[2];
  GK_TRY(gk_split_pool(ctx, &work->pool, 0, sides));
  for (size_t s = 0; s < 2; s++) {
    result->sizes[s] = work->pool.sizes[s];
    gk_mixture fit;
    GK_TRY(gk_refit_from_base(ctx, &work->pooled, &sides[s], (gk_stopping){.max_iter = 1}, &fit));
    result->fits[s] = gk_view(&fit);
    result->fits[s].names = work->pooled.fit.model.names;
    result->fits[s].collapsed = work->pooled.fit.model.collapsed;
    GK_TRY(pick_points(ctx, &sides[s], result->sizes[s], &result->point_counts[s],
                       &result->points[s]));
  }
  return GMMKL_OK;
}

static gmmkl_status check_sizes(gmmkl_context *ctx, const gk_pool *pool) {
  for (size_t s = 0; s < 2; s++)
    if (pool->sizes[s] < GK_FEWEST_COMPARED - 1e-9)
      return gk_fail(ctx, GMMKL_BAD_DATA, "%s has %s%.3g row%s, but %s needs at least %d",
                     gk_quote(pool->names[s]).text,
                     pool->rows.weights ? "weights that are worth " : "", pool->sizes[s],
                     pool->sizes[s] == 1 ? "" : "s", PURPOSE, GK_FEWEST_COMPARED);
  return GMMKL_OK;
}

gmmkl_status gmmkl_compare(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                           const gmmkl_options *options, const gmmkl_options *fit_options,
                           gmmkl_comparison *result) {
  static const char *const measures[GK_MEASURES] = {"kl", "kl_reverse", "jeffreys", "js"};
  GK_TRY(gk_begin_pool_job(ctx, GMMKL_JOB_COMPARE, &options, &fit_options));
  *result = (gmmkl_comparison){.level = gk_option_number(options, GK_LEVEL),
                               .permutations = (size_t)gk_option_number(options, GK_PERMUTATIONS)};
  job work = {.x_rows = x->rows, .result = result};
  const uint64_t seed = gk_pool_seed(ctx, options, fit_options);
  GK_TRY(gk_pool_samples(ctx, x, y, fit_options, PURPOSE, seed, &work.pool));
  GK_TRY(check_sizes(ctx, &work.pool));
  GK_TRY(gk_warn_of_repeats(ctx, &work.pool));
  GK_TRY(gk_fit_pool(ctx, &work.pool, &work.pooled));
  gk_score_result test;
  GK_TRY(gk_score_test(ctx, &work.pool, &work.pooled.mixture, GK_BY_ASPECT, result->permutations,
                       &test));
  result->p_value = test.p_value;
  GK_TRY(gk_estimate_divergences(ctx, &work.pool, &work.pooled, result->level, work.intervals));
  GK_TRY(tabulate(ctx, (gmmkl_column){"measure", .words = measures}, work.intervals, GK_MEASURES,
                  NULL, &result->estimates));
  GK_TRY(describe_samples(ctx, &work));
  GK_TRY(compare_components(ctx, &work));
  GK_TRY(compare_variables(ctx, &work));
  gk_warn_of_pool(ctx, &work.pool);
  return GMMKL_OK;
}
