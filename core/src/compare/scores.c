/* Many rows are tied into random bundles of one size, within each group and stratum. Such bundles
 * are exchangeable if the rows are, and their sums are all that the statistic needs, so the test
 * stays exact while its cost and memory stop growing. */
#include "compare/scores.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "compare/resample.h"
#include "linalg/linalg.h"
#include "samples/units.h"
#include "samples/urn.h"

/* Groups of one size get at least BUNDLES together, or a stratum's share of them, so that 0.2% of
 * two samples' rows are left over. The smallest group sets the size, and none gets more than
 * MOST_RATIO times its number: more rows could lower the variance of a difference by only 3%. */
enum { BUNDLES = 1024, FEWEST_BUNDLES = 16, MOST_RATIO = 32 };

/* Whitening costs the square of a segment's size for each unit. Larger segments stay in the model's
 * standard coordinates. */
enum { MOST_WHITENED = 1000 };

typedef struct {
  const gk_pool *pool;
  const gk_scorer *scorer;
  gk_scores *scores;
  double *keys, *sums, *weights; /* the last by position, for the rows being summed */
  size_t next, stratum;
  uint32_t group;
  gk_random random;
} builder;

/* Observations in a bundle of stratum s, or 0 to leave its units as they are. */
static double bundle_size(const gk_pool *pool, size_t s, double *most_bundles) {
  const gk_units *units = &pool->units;
  const double groups = (double)pool->groups,
               rows = (double)(units->stratum_starts[s + 1] - units->stratum_starts[s]),
               bundles =
                   fmax(FEWEST_BUNDLES, floor(BUNDLES * rows / (double)units->count / groups));
  double smallest = INFINITY;
  for (size_t g = 0; g < pool->groups; g++)
    if (units->quotas[s * pool->groups + g] > 0)
      smallest = fmin(smallest, units->quotas[s * pool->groups + g]);
  *most_bundles = MOST_RATIO * bundles;
  return units->starts || rows <= 2 * groups * bundles ? 0 : fmax(1, floor(smallest / bundles));
}

static size_t count_bundles(const gk_pool *pool, size_t s, size_t g) {
  double most = 0;
  const double size = bundle_size(pool, s, &most);
  return size > 0 ? (size_t)fmin(most, floor(pool->units.quotas[s * pool->groups + g] / size)) : 0;
}

static bool is_complete(const gmmkl_data *data, size_t position) {
  for (size_t j = 0; j < data->d; j++)
    if (isnan(data->columns[j][position])) return false;
  return true;
}

/* The rows have their weights in the builder. */
static gmmkl_status add_unit(gmmkl_context *ctx, builder *b, const size_t *positions, size_t count,
                             double copies) {
  gk_scores *scores = b->scores;
  const size_t u = b->next++;
  gk_rows rows = {.data = b->pool->rows.data, .weights = b->weights};
  rows.data.index = positions;
  rows.data.rows = count;
  while (rows.complete < count && is_complete(&rows.data, positions[rows.complete]))
    rows.complete++;
  GK_TRY(b->scorer->sum(ctx, b->scorer->state, &rows, b->sums));
  for (size_t j = 0; j < b->scorer->width; j++)
    scores->values[j * scores->units.count + u] = b->sums[j];
  for (size_t i = 0; i < count; i++) scores->weights[u] += b->weights[positions[i]];
  scores->units.group[u] = b->group;
  scores->units.copies[u] = copies;
  b->keys[u] = (double)b->stratum;
  return GMMKL_OK;
}

static double weight_of_copy(const gk_pool *pool, size_t position) {
  return pool->rows.weights ? pool->rows.weights[position] / gk_copies_of(pool, position) : 1;
}

static gmmkl_status add_own_unit(gmmkl_context *ctx, builder *b, size_t u) {
  const gk_units *units = &b->pool->units;
  const double *weights = b->pool->rows.weights;
  const size_t from = units->starts ? units->starts[u] : u,
               to = units->starts ? units->starts[u + 1] : u + 1;
  for (const size_t *at = units->positions + from; at < units->positions + to; at++)
    b->weights[*at] = weights ? weights[*at] / units->copies[u] : 1;
  b->group = units->group[u];
  return add_unit(ctx, b, units->positions + from, to - from, units->copies[u]);
}

/* Draws the rows of so many bundles, takes them out of `copies`, and halves them until each bundle
 * stands alone. The depth is the logarithm of their number. */
// NOLINTNEXTLINE(misc-no-recursion)
static gmmkl_status add_bundles(gmmkl_context *ctx, builder *b, const size_t *positions,
                                double *copies, size_t count, size_t bundles, double size) {
  if (bundles == 0) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  double *taken = GK_NEW(ctx, double, count);
  size_t *kept = GK_NEW(ctx, size_t, count), left = 0;
  GK_TRY(gk_poll(ctx, 40 * (double)count));
  GK_TRY(ctx->status);
  gk_draw_from_urn(copies, count, (double)bundles * size, &b->random, taken);
  for (size_t i = 0; i < count; i++) {
    copies[i] -= taken[i];
    kept[left] = positions[i];
    taken[left] = taken[i];
    left += taken[i] > 0;
  }
  if (bundles == 1) {
    for (size_t i = 0; i < left; i++)
      b->weights[kept[i]] = taken[i] * weight_of_copy(b->pool, kept[i]);
    GK_TRY(add_unit(ctx, b, kept, left, 1));
  } else {
    GK_TRY(add_bundles(ctx, b, kept, taken, left, bundles / 2, size));
    GK_TRY(add_bundles(ctx, b, kept, taken, left, bundles - bundles / 2, size));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status add_stratum(gmmkl_context *ctx, builder *b) {
  const gk_units *units = &b->pool->units;
  const size_t from = units->stratum_starts[b->stratum], to = units->stratum_starts[b->stratum + 1];
  const double size = bundle_size(b->pool, b->stratum, &(double){0});
  for (size_t u = from; size == 0 && u < to; u++) GK_TRY(add_own_unit(ctx, b, u));
  if (size == 0) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  double *copies = GK_NEW(ctx, double, to - from);
  GK_TRY(ctx->status);
  for (b->group = 0; b->group < b->pool->groups; b->group++) {
    for (size_t u = from; u < to; u++)
      copies[u - from] = units->group[u] == b->group ? units->copies[u] : 0;
    GK_TRY(add_bundles(ctx, b, units->positions + from, copies, to - from,
                       count_bundles(b->pool, b->stratum, b->group), size));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static void centre_in_strata(const gk_scores *scores, double *values) {
  const gk_units *units = &scores->units;
  for (size_t s = 0; s < units->strata; s++) {
    const size_t from = units->stratum_starts[s], count = units->stratum_starts[s + 1] - from;
    const double mean = gk_dot(units->copies + from, values + from, count) /
                        gk_dot(units->copies + from, scores->weights + from, count);
    gk_add_scaled(values + from, -mean, scores->weights + from, count);
  }
}

/* The covariance of p scores is known from n units to about p / n of its size, so that much of its
 * mean variance is added to the diagonal. Standard coordinates make this a step towards what the
 * model expects, whatever the order of the columns. */
static gmmkl_status whiten(gmmkl_context *ctx, const gk_scores *scores, size_t p, double *values) {
  const size_t count = scores->units.count;
  const double *copies = scores->units.copies, weight = gk_dot(copies, scores->weights, count);
  const gk_mark mark = gk_mark_now(ctx);
  double *spread = GK_NEW(ctx, double, p * p), *repeated = GK_NEW(ctx, double, count);
  GK_TRY(ctx->status);
  double trace = 0, n = 0;
  for (size_t u = 0; u < count; u++) n += copies[u];
  for (size_t i = 0; i < p; i++) {
    for (size_t u = 0; u < count; u++) repeated[u] = copies[u] * values[i * count + u] / weight;
    for (size_t j = 0; j <= i; j++) spread[i * p + j] = gk_dot(repeated, values + j * count, count);
    trace += spread[i * p + i];
    GK_TRY(gk_poll(ctx, 2 * (double)(count * i)));
  }
  /* The other terms keep rounding, which is all that a constant score has left, from growing. */
  for (size_t i = 0; i < p; i++) spread[i * p + i] += trace * fmax(1 / n, 1e-10) + 1e-12;
  const bool factored = gk_cholesky(ctx, spread, p, spread);
  for (size_t i = 0; factored && i < p; i++) {
    double *own = values + i * count;
    for (size_t j = 0; j < i; j++)
      gk_add_scaled(own, -spread[i * p + j], values + j * count, count);
    for (size_t u = 0; u < count; u++) own[u] /= spread[i * p + i];
    GK_TRY(gk_poll(ctx, 2 * (double)(count * i)));
  }
  gk_release(ctx, mark);
  return ctx->status;
}

static gmmkl_status standardise_segment(gmmkl_context *ctx, size_t segment, size_t slot,
                                        void *shared) {
  (void)slot;
  const builder *b = shared;
  const size_t count = b->scores->units.count, p = b->scorer->segments[segment].size;
  double *values = b->scores->values;
  for (size_t i = 0; i < segment; i++) values += b->scorer->segments[i].size * count;
  for (size_t j = 0; j < p; j++) centre_in_strata(b->scores, values + j * count);
  return p <= MOST_WHITENED ? whiten(ctx, b->scores, p, values) : GMMKL_OK;
}

gmmkl_status gk_score_units(gmmkl_context *ctx, const gk_pool *pool, const gk_scorer *scorer,
                            gk_scores *scores) {
  const gk_units *units = &pool->units;
  size_t count = 0;
  for (size_t s = 0; s < units->strata; s++) {
    if (bundle_size(pool, s, &(double){0}) == 0)
      count += units->stratum_starts[s + 1] - units->stratum_starts[s];
    for (size_t g = 0; g < pool->groups; g++) count += count_bundles(pool, s, g);
  }
  GK_TRY(gk_check_cells(ctx, "the table of scores", count, scorer->width));
  GK_TRY(gk_units_new(ctx, count, &scores->units));
  scores->units.uneven = units->uneven;
  scores->weights = GK_NEW(ctx, double, count);
  scores->values = GK_NEW(ctx, double, count * scorer->width);
  builder b = {pool, scorer, scores, .random = gk_random_stream(pool->seed, GK_SEED_UNITS)};
  b.keys = GK_NEW(ctx, double, count);
  b.sums = GK_NEW(ctx, double, scorer->width);
  b.weights = GK_NEW(ctx, double, pool->extent);
  GK_TRY(ctx->status);
  for (; b.stratum < units->strata; b.stratum++) GK_TRY(add_stratum(ctx, &b));
  GK_TRY(gk_mark_strata(ctx, b.keys, pool->groups, &scores->units));
  return gk_parallel(ctx, NULL, scorer->segment_count, standardise_segment, &b);
}
