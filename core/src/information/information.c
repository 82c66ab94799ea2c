/* From a table and two sets of its columns to an estimate, its interval and a p-value. */
#include "information/information.h"

#include "base/memory.h"
#include "model/data.h"
#include "samples/completion.h"
#include "samples/urn.h"

/* The most give a standard error of about 0.003 nats. */
enum { FEWEST_ROWS = 10, MOST_ROWS = 100000 };

/* Where the pool has the columns of a, and then those of b. */
typedef struct {
  gk_pool pool;
  size_t *places, in_a;
} two_sets;

static gmmkl_status pool_sets(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_value *a,
                              const gmmkl_value *b, const gmmkl_options *options, two_sets *sets) {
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

/* A row that lacks a whole set says nothing of their dependence. */
static double usable_copies(const two_sets *sets, bool only_complete, size_t i) {
  const gk_pool *pool = &sets->pool;
  size_t seen[2] = {0, 0};
  for (size_t j = 0; j < pool->d; j++)
    seen[j >= sets->in_a] += gk_codes_of(pool, pool->codes, sets->places[j])[i] != GK_GAP;
  const bool usable = only_complete ? seen[0] + seen[1] == pool->d : seen[0] > 0 && seen[1] > 0;
  return usable ? gk_copies_of(pool, i) : 0;
}

/* Makes `drawn` of the usable observations, one to a row and in random order, if there are enough.
 */
static gmmkl_status draw_observations(gmmkl_context *ctx, const two_sets *sets, bool only_complete,
                                      gk_pool *drawn) {
  const gk_pool *pool = &sets->pool;
  const size_t *places = sets->places;
  double *copies = GK_NEW(ctx, double, pool->rows), *taken = GK_NEW(ctx, double, pool->rows);
  double total = 0, weight = 0;
  GK_TRY(ctx->status);
  for (size_t i = 0; i < pool->rows; i++)
    total += copies[i] = usable_copies(sets, only_complete, i);
  const size_t n = (size_t)fmin(total, MOST_ROWS);
  *drawn = (gk_pool){pool->purpose, pool->seed, .rows = n, .d = pool->d, .groups = 1};
  if (n < FEWEST_ROWS) return GMMKL_OK;
  drawn->columns = GK_NEW(ctx, gk_pool_column, pool->d);
  drawn->codes = GK_NEW(ctx, uint32_t, n * pool->d);
  drawn->weights = GK_NEW(ctx, double, n);
  drawn->starts = gk_clone(ctx, (size_t[]){0, n}, 2, sizeof(size_t));
  drawn->sizes = gk_clone(ctx, &(double){(double)n}, 1, sizeof(double));
  size_t *order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  gk_random random = gk_pool_stream(pool, GK_SEED_UNITS, 0);
  gk_draw_from_urn(copies, pool->rows, (double)n, &random, taken);
  gk_shuffle(&random, n, order);
  for (size_t j = 0; j < pool->d; j++) drawn->columns[j] = pool->columns[places[j]];
  for (size_t i = 0, at = 0; i < pool->rows; i++)
    for (const size_t end = at + (size_t)taken[i]; at < end; at++) {
      weight += drawn->weights[order[at]] = pool->weights[i] / copies[i];
      for (size_t j = 0; j < pool->d; j++)
        drawn->codes[j * n + order[at]] = gk_codes_of(pool, pool->codes, places[j])[i];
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

/* Values drawn for gaps blur curves and make some dependence of their own. So they are drawn only
 * if the complete rows alone would more than double the standard error. */
static gmmkl_status bound_with_gaps(gmmkl_context *ctx, const two_sets *sets, gk_pool filled,
                                    double level, gmmkl_information *out, double *evidence) {
  gk_pool whole;
  GK_TRY(draw_observations(ctx, sets, true, &whole));
  if (whole.codes && 4 * whole.rows >= filled.rows)
    return gk_bound_information(ctx, &whole, sets->in_a, level, out, evidence);
  gk_completed completed;
  GK_TRY(gk_complete(ctx, &filled, GK_ACROSS_GROUPS, &completed));
  filled.codes = gk_clone(ctx, completed.codes, filled.rows * filled.d, sizeof *filled.codes);
  GK_TRY(gk_bound_information(ctx, &filled, sets->in_a, level, out, &(double){0}));
  const double inflation = gk_largest(completed.inflation, filled.d);
  out->lower = fmax(0, out->estimate - sqrt(inflation) * (out->estimate - out->lower));
  out->upper = out->estimate + sqrt(inflation) * (out->upper - out->estimate);
  return GMMKL_OK;
}

gmmkl_status gmmkl_mi_data(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_value *a,
                           const gmmkl_value *b, const gmmkl_options *options,
                           gmmkl_information *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_MI, &options));
  const gk_mark mark = gk_mark_now(ctx);
  const double level = gk_option_number(options, GK_LEVEL);
  two_sets sets = {.pool = {"mutual information", .seed = gk_seed(ctx, options)}};
  gk_pool drawn;
  double evidence = 0;
  GK_TRY(pool_sets(ctx, data, a, b, options, &sets));
  GK_TRY(draw_observations(ctx, &sets, false, &drawn));
  if (!drawn.codes)
    return gk_fail(
        ctx, GMMKL_BAD_DATA,
        "mutual information needs at least %d rows with values in both \"a\" and \"b\", not %zu",
        FEWEST_ROWS, drawn.rows);
  GK_TRY(gk_require_rows(ctx, &sets.pool, FEWEST_ROWS));
  GK_TRY(drawn.has_gaps ? bound_with_gaps(ctx, &sets, drawn, level, result, &evidence)
                        : gk_bound_information(ctx, &drawn, sets.in_a, level, result, &evidence));
  GK_TRY(gk_test_independence(ctx, &drawn, sets.in_a, evidence, &result->p_value));
  if (result->p_value > fmax(1 - level, 0.001)) result->lower = 0;
  gk_release(ctx, mark);
  return GMMKL_OK;
}
