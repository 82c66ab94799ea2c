/* From a table and two sets of its columns to an estimate, its interval and a p-value. */
#include "information/information.h"

#include "base/memory.h"
#include "kernels/normal.h"
#include "model/data.h"
#include "samples/completion.h"
#include "samples/hiding.h"
#include "samples/urn.h"

/* The most give a standard error of about 0.003 nats. */
enum { FEWEST_ROWS = 10, MOST_ROWS = 100000 };

static gmmkl_status pool_sets(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_value *a,
                              const gmmkl_value *b, const gmmkl_options *options,
                              gk_two_sets *sets) {
  gk_pool *pool = &sets->pool;
  sets->places = GK_NEW(ctx, size_t, data->d);
  size_t *positions = GK_NEW(ctx, size_t, data->d), counts[2] = {0}, found = 0;
  gk_column_role *roles = GK_NEW(ctx, gk_column_role, data->d);
  GK_TRY(gk_find_two_sets(ctx, gk_columns_of(data), a, b, positions, counts));
  for (size_t j = 0; j < data->d; j++) roles[j] = GK_UNUSED;
  for (size_t at = 0; at < counts[0] + counts[1]; at++)
    roles[positions[at]] = at < counts[0] || b->kind != GMMKL_ABSENT ? GK_CHOSEN : GK_VARIABLE;
  pool->roles = roles;
  GK_TRY(gk_fill_pool(ctx, &(gmmkl_study){.x = data}, options, options, pool));
  for (size_t at = 0; at < counts[0] + counts[1]; at++) {
    for (size_t j = 0; j < pool->d; j++)
      if (pool->columns[j].source == positions[at]) sets->places[found++] = j;
    if (at < counts[0]) sets->in_a = found;
  }
  if (sets->in_a > 0 && sets->in_a < found) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_DATA,
                 "\"%s\" has no column to use; weights, dates and empty columns take no part, and "
                 "identifiers only if they are asked for",
                 sets->in_a > 0 ? "b" : "a");
}

/* What a row holds. One that lacks a whole set says nothing of their dependence. */
typedef enum { ONE_SET, BOTH_SETS, ALL_VALUES } holding;

static holding held_by(const gk_two_sets *sets, size_t i) {
  const gk_pool *pool = &sets->pool;
  size_t seen[2] = {0, 0};
  for (size_t j = 0; j < pool->d; j++)
    seen[j >= sets->in_a] += gk_codes_of(pool, pool->codes, sets->places[j])[i] != GK_GAP;
  if (seen[0] + seen[1] == pool->d) return ALL_VALUES;
  return seen[0] > 0 && seen[1] > 0 ? BOTH_SETS : ONE_SET;
}

/* Makes `drawn` of the observations that hold that much, one to a row, if there are enough. */
static gmmkl_status draw_observations(gmmkl_context *ctx, const gk_two_sets *sets, holding least,
                                      gk_pool *drawn) {
  const gk_pool *pool = &sets->pool;
  const size_t *places = sets->places;
  double *copies = GK_NEW(ctx, double, pool->rows), *taken = GK_NEW(ctx, double, pool->rows);
  double total = 0, weight = 0;
  GK_TRY(ctx->status);
  for (size_t i = 0; i < pool->rows; i++)
    total += copies[i] = held_by(sets, i) >= least ? gk_copies_of(pool, i) : 0;
  const size_t n = (size_t)fmin(total, MOST_ROWS);
  *drawn = (gk_pool){pool->purpose, pool->seed, .rows = n, .d = pool->d, .groups = 1};
  if (n < FEWEST_ROWS) return GMMKL_OK;
  drawn->columns = GK_NEW(ctx, gk_pool_column, pool->d);
  drawn->codes = GK_NEW(ctx, uint32_t, n * pool->d);
  drawn->weights = GK_NEW(ctx, double, n);
  drawn->starts = gk_clone(ctx, (size_t[]){0, n}, 2, sizeof(size_t));
  drawn->sizes = gk_clone(ctx, &(double){(double)n}, 1, sizeof(double));
  drawn->group = GK_NEW(ctx, uint32_t, n);
  drawn->unit = pool->unit ? GK_NEW(ctx, uint32_t, n) : NULL;
  drawn->memory =
      gk_clone(ctx, &(double){fmax(1, *pool->memory * (double)n / total)}, 1, sizeof(double));
  GK_TRY(ctx->status);
  gk_random random = gk_pool_stream(pool, GK_SEED_UNITS, 0);
  gk_draw_from_urn(copies, pool->rows, (double)n, &random, taken);
  for (size_t j = 0; j < pool->d; j++) drawn->columns[j] = pool->columns[places[j]];
  for (size_t i = 0, at = 0; i < pool->rows; i++)
    for (const size_t end = at + (size_t)taken[i]; at < end; at++) {
      weight += drawn->weights[at] = pool->weights[i] / copies[i];
      if (pool->unit) drawn->unit[at] = pool->unit[i];
      for (size_t j = 0; j < pool->d; j++)
        drawn->codes[j * n + at] = gk_codes_of(pool, pool->codes, places[j])[i];
      GK_TRY(gk_poll(ctx, 20 * (double)pool->d));
    }
  for (size_t i = 0; i < n; i++) drawn->weights[i] *= (double)n / weight;
  /* A column without a value in these rows has no donors, and says as little as a constant one. */
  for (uint32_t *codes = drawn->codes; codes < drawn->codes + n * pool->d; codes += n) {
    size_t gaps = 0;
    for (size_t i = 0; i < n; i++) gaps += codes[i] == GK_GAP;
    if (gaps == n) memset(codes, 0, n * sizeof *codes);
    drawn->has_gaps |= gaps > 0 && gaps < n;
  }
  return GMMKL_OK;
}

/* A column's values in classes: how many rows each has, and what they weigh, in all and if
 * complete.
 */
typedef struct {
  size_t column, bins;
  double rows[2][GMMKL_MAX_LEVELS], weights[2][GMMKL_MAX_LEVELS];
} classes;

static size_t class_of(const gk_pool *pool, const classes *c, size_t i) {
  const gk_pool_column *column = &pool->columns[c->column];
  const uint32_t code = gk_codes_of(pool, pool->codes, c->column)[i];
  if (code == GK_GAP || !column->measured) return code;
  return gk_min(c->bins - 1, (size_t)(column->ranks[code] * (double)c->bins));
}

/* Tallies the classes. Gives Pearson's statistic for equal shares of complete rows, as a normal
 * score by Wilson and Hilferty's cube root. */
static double selectivity(const gk_pool *pool, const bool *complete, classes *c) {
  for (size_t i = 0; i < pool->rows; i++)
    for (size_t at = class_of(pool, c, i), kind = 0; at != GK_GAP && kind <= complete[i]; kind++) {
      c->rows[kind][at]++;
      c->weights[kind][at] += pool->weights[i];
    }
  const double share = gk_sum(c->rows[1], GMMKL_MAX_LEVELS) / gk_sum(c->rows[0], GMMKL_MAX_LEVELS);
  double squares = 0, freedom = -1;
  for (size_t at = 0; at < GMMKL_MAX_LEVELS; at++) {
    squares += pow(c->rows[1][at] - share * c->rows[0][at], 2) / fmax(1, c->rows[0][at]);
    freedom += c->rows[0][at] > 0;
  }
  if (squares == 0 || freedom < 1) return 0;
  return (cbrt(squares / (share * (1 - share) * freedom)) - 1) * sqrt(4.5 * freedom);
}

/* If gaps clearly depend on some column, the complete rows of each of its classes are weighted to
 * stand for the whole class. */
static gmmkl_status weigh_complete_rows(gmmkl_context *ctx, gk_two_sets *sets, double count) {
  gk_pool *pool = &sets->pool;
  bool *complete = GK_NEW(ctx, bool, pool->rows);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < pool->rows; i++) complete[i] = held_by(sets, i) == ALL_VALUES;
  classes best = {0};
  double clearest = -gk_normal_quantile(0.01 / (double)pool->d), unmatched = 0;
  for (size_t j = 0; j < pool->d; j++) {
    classes c = {j, .bins = (size_t)cbrt(count)};
    const double score = selectivity(pool, complete, &c);
    if (score > clearest) best = c;
    clearest = fmax(clearest, score);
    GK_TRY(gk_poll(ctx, 20 * (double)pool->rows));
  }
  for (size_t i = 0; best.bins > 0 && i < pool->rows; i++) {
    const size_t at = class_of(pool, &best, i);
    if (complete[i]) pool->weights[i] *= best.weights[0][at] / best.weights[1][at];
    if (at != GK_GAP && best.rows[1][at] == 0) unmatched += pool->weights[i] / *pool->sizes;
  }
  if (unmatched > 0.05)
    gk_warn(ctx, "note",
            "no row is complete for %.0f%% of the values of column %s, so the result concerns only "
            "the others",
            100 * unmatched, gk_quote(pool->columns[best.column].name).text);
  return GMMKL_OK;
}

static gmmkl_status bound_with_draws(gmmkl_context *ctx, gk_pool pool, size_t in_a, double level,
                                     gmmkl_information *out) {
  gk_completed completed;
  GK_TRY(gk_complete(ctx, &pool, GK_ACROSS_GROUPS, &completed));
  pool.codes = gk_clone(ctx, completed.codes, pool.rows * pool.d, sizeof *pool.codes);
  GK_TRY(gk_bound_information(ctx, &pool, in_a, level, out, &(double){0}));
  const double inflation = pool.has_gaps ? gk_largest(completed.inflation, pool.d) : 1;
  out->lower = fmax(0, out->estimate - sqrt(inflation) * (out->estimate - out->lower));
  out->upper = out->estimate + sqrt(inflation) * (out->upper - out->estimate);
  return GMMKL_OK;
}

/* Values drawn for gaps blur curves and make some dependence of their own. So they are drawn only
 * if the complete rows alone would more than double the standard error of the poorest column. */
static gmmkl_status bound_with_gaps(gmmkl_context *ctx, gk_two_sets *sets, gk_pool filled,
                                    double level, gmmkl_information *out, double *evidence) {
  gk_pool whole;
  GK_TRY(draw_observations(ctx, sets, ALL_VALUES, &whole));
  double poorest = 1;
  for (size_t j = 0; j < filled.d; j++)
    poorest = fmin(poorest, 1 - gk_missing_share(&filled, 0, j));
  if (whole.codes && 4 * (double)whole.rows >= poorest * (double)filled.rows) {
    if (4 * whole.rows < filled.rows)
      gk_warn(ctx, "note",
              "the estimate rests on the %zu rows that are complete; leave out columns with many "
              "gaps to use more",
              whole.rows);
    GK_TRY(weigh_complete_rows(ctx, sets, (double)whole.rows));
    GK_TRY(draw_observations(ctx, sets, ALL_VALUES, &whole));
    return gk_bound_information(ctx, &whole, sets->in_a, level, out, evidence);
  }
  /* What the draws make shows with the rows of set b shuffled, and is taken off. */
  gmmkl_information made;
  gk_pool apart = filled;
  const size_t n = filled.rows;
  size_t *order = GK_NEW(ctx, size_t, n);
  apart.codes = gk_clone(ctx, filled.codes, n * filled.d, sizeof *filled.codes);
  GK_TRY(ctx->status);
  gk_random random = gk_pool_stream(&filled, GK_SEED_UNITS, 2);
  GK_TRY(gk_shuffle_runs(ctx, filled.unit, n, &random, order));
  for (size_t at = sets->in_a * n; at < filled.d * n; at++)
    apart.codes[at] = filled.codes[at - at % n + order[at % n]];
  GK_TRY(bound_with_draws(ctx, apart, sets->in_a, level, &made));
  GK_TRY(bound_with_draws(ctx, filled, sets->in_a, level, out));
  out->estimate = fmax(0, out->estimate - made.estimate);
  out->lower = fmax(0, out->lower - made.estimate);
  return GMMKL_OK;
}

gmmkl_status gmmkl_mi_data(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_value *a,
                           const gmmkl_value *b, const gmmkl_options *options,
                           gmmkl_information *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_MI, &options));
  const gk_mark mark = gk_mark_now(ctx);
  const double level = gk_option_number(options, GK_LEVEL);
  gk_two_sets sets = {.pool = {"mutual information", .seed = gk_seed(ctx, options)}};
  gk_pool drawn;
  double evidence = 0;
  GK_TRY(pool_sets(ctx, data, a, b, options, &sets));
  GK_TRY(gk_find_shared_stretches(ctx, options, &sets));
  GK_TRY(draw_observations(ctx, &sets, BOTH_SETS, &drawn));
  if (!drawn.codes)
    return gk_fail(
        ctx, GMMKL_BAD_DATA,
        "mutual information needs at least %d rows with values in both \"a\" and \"b\", not %zu",
        FEWEST_ROWS, drawn.rows);
  GK_TRY(gk_require_rows(ctx, &sets.pool, FEWEST_ROWS));
  GK_TRY(sets.pool.has_gaps
             ? bound_with_gaps(ctx, &sets, drawn, level, result, &evidence)
             : gk_bound_information(ctx, &drawn, sets.in_a, level, result, &evidence));
  GK_TRY(gk_test_independence(ctx, &drawn, sets.in_a, evidence, &result->p_value));
  if (result->p_value > fmax(1 - level, 0.001)) result->lower = 0;
  gk_release(ctx, mark);
  return GMMKL_OK;
}
