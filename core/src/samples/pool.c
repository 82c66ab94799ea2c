#include "samples/pool.h"

#include <math.h>

#include "base/memory.h"
#include "fit/data/row_numbers.h"

/* Whole numbers stay exact in sums of doubles. */
static const double MOST_OBSERVATIONS = 1e15;

gmmkl_status gk_begin_pool_job(gmmkl_context *ctx, gmmkl_job job, const gmmkl_options **options,
                               const gmmkl_options **fit_options) {
  static const gk_option common[] = {GK_THREADS, GK_PROGRESS, GK_DISPLAY};
  gk_begin(ctx);
  GK_TRY(gk_resolve_options(ctx, job, options));
  GK_TRY(gk_resolve_options(ctx, GMMKL_JOB_FIT, fit_options));
  gmmkl_options both = **options;
  for (const gk_option *id = common; id < common + GK_COUNT(common); id++)
    if (!gk_given(&both, *id)) both.given[*id] = (*fit_options)->given[*id];
  return gk_begin_job(ctx, job, &(const gmmkl_options *){&both});
}

/* The totals of the weights of each label's rows. */
static gmmkl_status total_weights(gmmkl_context *ctx, const gk_rows *rows, const uint32_t *codes,
                                  size_t count, gk_totals **totals) {
  *totals = GK_NEW(ctx, gk_totals, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < rows->data.rows; i++) {
    gk_totals *own = *totals + codes[gk_position(&rows->data, i)];
    const double weight = gk_weight_at(rows, i);
    own->rows++;
    own->weight_sum += weight;
    own->weight_norm = rows->weights ? hypot(own->weight_norm, weight) : sqrt(own->rows);
    own->weighted |= weight != 1;
    own->fractional |= weight != floor(weight);
    GK_TRY(gk_poll(ctx, 50));
  }
  return GMMKL_OK;
}

gmmkl_status gk_scale_weights(gmmkl_context *ctx, gk_pool *pool, const uint32_t *codes,
                              size_t count) {
  if (!pool->columns.weighing.sampling || !pool->rows.weights) return GMMKL_OK;
  gk_totals *totals = NULL;
  double *scaled = GK_NEW(ctx, double, pool->extent);
  GK_TRY(total_weights(ctx, &pool->rows, codes, count, &totals));
  for (size_t i = 0; i < pool->rows.data.rows; i++) {
    const size_t position = gk_position(&pool->rows.data, i);
    const gk_totals *own = &totals[codes[position]];
    scaled[position] =
        (pool->rows.weights[position] / own->weight_norm) * (own->weight_sum / own->weight_norm);
  }
  pool->rows.weights = scaled;
  return GMMKL_OK;
}

/* Weights may have been normalised over all the rows, or within each group. */
static gmmkl_status decide_weighing(gmmkl_context *ctx, gk_pool *pool, const gmmkl_data *given) {
  const gmmkl_value *type = gk_option_value(pool->plan.options, GK_WEIGHT_TYPE);
  gk_totals all, *each = NULL;
  GK_TRY(gk_totals_new(ctx, pool->rows.data.d, &all));
  GK_TRY(gk_totals_add_rows(ctx, &all, &pool->rows));
  GK_TRY(total_weights(ctx, &pool->rows, pool->group, pool->groups, &each));
  for (size_t g = 0; g < pool->groups; g++) each[g].left_out = -each[g].rows;
  for (size_t i = 0; i < given->rows; i++) each[pool->group[gk_position(given, i)]].left_out++;
  bool all_told = true;
  for (size_t g = 0; g < pool->groups; g++) {
    if (each[g].rows == 0)
      return gk_fail(ctx, GMMKL_BAD_DATA,
                     "%s has no rows; give it rows that hold a value and, if weighted, weigh more "
                     "than 0",
                     gk_quote(pool->names[g]).text);
    gk_decide_weighing(&each[g], type);
    all_told = all_told && !each[g].weighing.guessed;
  }
  gk_decide_weighing(&all, type);
  pool->columns.weighing =
      all.weighing.guessed && all_told ? (gk_weighing){true, false} : all.weighing;
  if (!all.weighted) pool->rows.weights = NULL;
  if (!pool->columns.weighing.sampling && all.weight_sum > MOST_OBSERVATIONS)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "the counts sum to %g; the limit is %g", all.weight_sum,
                   MOST_OBSERVATIONS);
  return gk_require_weight_type(ctx, pool->columns.weighing, pool->purpose);
}

static gmmkl_status open_pool(gmmkl_context *ctx, const gmmkl_data *data,
                              const gmmkl_options *options, gk_pool *pool) {
  pool->extent = gk_extent_of(data);
  GK_TRY(gk_plan_fit(ctx, data, options, &pool->plan, &pool->rows));
  if (pool->rows.data.d == 0)
    return gk_fail(ctx, GMMKL_BAD_DATA, "%s is empty: it has no variables to fit",
                   gk_data_name(data).text);
  GK_TRY(gk_arrange_rows(ctx, &pool->rows));
  GK_TRY(decide_weighing(ctx, pool, data));
  return gk_scale_weights(ctx, pool, pool->group, pool->groups);
}

gmmkl_status gk_group_rows(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_labels *labels,
                           const gmmkl_options *options, gk_pool *pool) {
  static const char *const unlabelled[] = {"data"};
  if (labels) {
    GK_TRY(gk_read_labels(ctx, data, labels, "label", &pool->group));
    pool->groups = labels->names.count;
    pool->names = labels->names.words;
  } else {
    pool->group = GK_NEW(ctx, uint32_t, gk_extent_of(data));
    pool->groups = 1;
    pool->names = data->label ? &data->label : unlabelled;
  }
  GK_TRY(ctx->status);
  return open_pool(ctx, data, options, pool);
}

gmmkl_status gk_stack_samples(gmmkl_context *ctx, const gmmkl_data *first, const gmmkl_data *second,
                              const gmmkl_options *options, gk_pool *pool) {
  gmmkl_data own[] = {*first, *second}, parts[2], *x = &own[0], *y = &own[1];
  GK_TRY(gk_leave_out_row_numbers(ctx, x));
  GK_TRY(gk_leave_out_row_numbers(ctx, y));
  const size_t *positions = NULL, n = x->rows + y->rows;
  GK_TRY(gk_pick_columns(ctx, x, NULL, x->d, &parts[0]));
  GK_TRY(gk_match_variables(ctx, gk_columns_of(x), gk_columns_of(y), false, &positions));
  GK_TRY(gk_pick_columns(ctx, y, positions, x->d, &parts[1]));
  double *numbers = GK_NEW(ctx, double, gk_times(n, x->d));
  const double **columns = GK_NEW(ctx, const double *, x->d);
  const char **names = GK_NEW(ctx, const char *, 2);
  pool->group = GK_NEW(ctx, uint32_t, n);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < x->d; j++) {
    columns[j] = numbers;
    for (const gmmkl_data *part = parts; part < parts + 2; part++)
      for (size_t i = 0; i < part->rows; i++) {
        *numbers = part->columns[j][gk_position(part, i)];
        if (isinf(*numbers++)) return gk_refuse_infinite(ctx, part, i, j);
      }
    GK_TRY(gk_poll(ctx, 4 * (double)n));
  }
  for (size_t i = x->rows; i < n; i++) pool->group[i] = 1;
  names[0] = x->label ? x->label : "x";
  names[1] = y->label ? y->label : "y";
  pool->groups = 2;
  pool->names = names;
  const gmmkl_data stacked = {.rows = n,
                              .d = x->d,
                              .columns = columns,
                              .names = x->names ? x->names : y->names,
                              .label = "x and y"};
  return open_pool(ctx, &stacked, options, pool);
}

static gmmkl_value one_word(const char *const *word) {
  return (gmmkl_value){.kind = GMMKL_WORDS, .count = 1, .words = word};
}

gmmkl_status gk_plan_pool(gmmkl_context *ctx, const gmmkl_options *options, gk_pool *pool) {
  GK_TRY(gk_fit_plan_new(ctx, options, &pool->plan));
  pool->plan.quick = true;
  return gk_plan_for_variables(ctx, &pool->plan, pool->rows.data.d);
}

gmmkl_status gk_close_pool(gmmkl_context *ctx, gk_pool *pool) {
  static const char *const families[] = {"full", "diagonal"}, *const types[] = {"counts",
                                                                                "sampling"};
  const bool sampling = pool->columns.weighing.sampling;
  gmmkl_options *options = gk_clone(ctx, pool->plan.options, 1, sizeof *options);
  pool->sizes = GK_NEW(ctx, double, pool->groups);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < pool->rows.data.rows; i++)
    pool->sizes[pool->group[gk_position(&pool->rows.data, i)]] += gk_weight_at(&pool->rows, i);
  if (pool->rows.weights) options->given[GK_WEIGHT_TYPE] = one_word(&types[sampling]);
  const bool few_rows = gk_effective_size(pool, &pool->rows) <= 2 * (double)pool->rows.data.d;
  if (!gk_given(options, GK_COVARIANCE) && pool->plan.start_kind != GK_FROM_MODEL)
    options->given[GK_COVARIANCE] = one_word(&families[few_rows]);
  GK_TRY(gk_plan_pool(ctx, options, pool));
  return gk_pool_columns(ctx, &pool->plan, pool->rows, &pool->columns);
}

void gk_warn_of_pool(gmmkl_context *ctx, const gk_pool *pool) {
  gk_warn_of_columns(ctx, &pool->columns, pool->rows.data.names,
                     gk_stored_diagonal(pool->plan.largest.family));
}

double gk_effective_size(const gk_pool *pool, const gk_rows *rows) {
  double sum = 0, squares = 0;
  for (size_t i = 0; i < rows->data.rows; i++) {
    sum += gk_weight_at(rows, i);
    squares += gk_weight_at(rows, i) * gk_weight_at(rows, i);
  }
  return pool->columns.weighing.sampling ? sum * sum / squares : sum;
}

double gk_copies_of(const gk_pool *pool, size_t position) {
  const bool counts = pool->rows.weights && !pool->columns.weighing.sampling;
  return counts ? fmax(1, round(pool->rows.weights[position])) : 1;
}
