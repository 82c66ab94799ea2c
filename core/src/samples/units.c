/* A row with gaps tells less than a complete one, so where one group has more gaps, only rows that
 * lack the same variables are exchangeable. */
#include "samples/units.h"

#include <math.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/sort.h"

/* A stratum of m rows loses 1 / m of what they tell, and in many variables most patterns are on one
 * row. So patterns on fewer rows than this share a stratum by their number of gaps. */
enum { FEWEST_IN_PATTERN = 4 };

gmmkl_status gk_units_new(gmmkl_context *ctx, size_t count, gk_units *units) {
  *units = (gk_units){.count = count};
  units->group = GK_NEW(ctx, uint32_t, count);
  units->copies = GK_NEW(ctx, double, count);
  return ctx->status;
}

gmmkl_status gk_mark_strata(gmmkl_context *ctx, const double *keys, size_t groups,
                            gk_units *units) {
  for (size_t u = 0; u < units->count; u++) units->strata += u == 0 || keys[u] != keys[u - 1];
  units->stratum_starts = GK_NEW(ctx, size_t, units->strata + 1);
  units->quotas = GK_NEW(ctx, double, gk_times(units->strata, groups));
  GK_TRY(ctx->status);
  for (size_t u = 0, s = 0; u < units->count; u++) {
    s += u > 0 && keys[u] != keys[u - 1];
    units->stratum_starts[s + 1] = u + 1;
    units->quotas[s * groups + units->group[u]] += units->copies[u];
  }
  return GMMKL_OK;
}

double gk_exchangeable_share(const gk_units *units, size_t groups, size_t g) {
  double all = 0, exchangeable = 0;
  for (size_t s = 0; s < units->strata; s++) {
    const double *quotas = units->quotas + s * groups;
    bool company = false;
    for (size_t other = 0; other < groups; other++) company |= other != g && quotas[other] > 0;
    all += quotas[g];
    exchangeable += company ? quotas[g] : 0;
  }
  return exchangeable / all;
}

/* 0 for a complete row. Otherwise its number of gaps, plus a fraction that tells the pattern. */
static double pattern_key(const gk_rows *rows, size_t i) {
  uint64_t hash = 0;
  size_t gaps = 0;
  for (size_t j = 0; i >= rows->complete && j < rows->data.d; j++) {
    if (!isnan(gk_value_at(rows, i, j))) continue;
    hash = gk_child_seed(hash, j);
    gaps++;
  }
  return gaps ? (double)gaps + (double)(1 + (hash >> 30U)) * 0x1p-35 : 0;
}

static gmmkl_status sort_by_key(gmmkl_context *ctx, size_t count, double *keys, size_t *positions) {
  const gk_mark mark = gk_mark_now(ctx);
  size_t *order = GK_NEW(ctx, size_t, count);
  const size_t *old_positions = gk_clone(ctx, positions, count, sizeof *positions);
  const double *old_keys = gk_clone(ctx, keys, count, sizeof *keys);
  GK_TRY(ctx->status);
  GK_TRY(gk_order(ctx, keys, count, order));
  for (size_t i = 0; i < count; i++) {
    keys[i] = old_keys[order[i]];
    positions[i] = old_positions[order[i]];
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status sort_by_pattern(gmmkl_context *ctx, const gk_pool *pool, size_t count,
                                    double *keys, size_t *positions) {
  GK_TRY(sort_by_key(ctx, count, keys, positions));
  for (size_t from = 0, to = 0; from < count; from = to) {
    double observations = 0;
    for (; to < count && keys[to] == keys[from]; to++)
      observations += gk_copies_of(pool, positions[to]);
    for (size_t i = from; observations < FEWEST_IN_PATTERN && i < to; i++) keys[i] = floor(keys[i]);
  }
  return sort_by_key(ctx, count, keys, positions);
}

static gmmkl_status check_overlap(gmmkl_context *ctx, const gk_pool *pool) {
  for (size_t g = 0; g < pool->groups; g++) {
    const double share = gk_exchangeable_share(&pool->units, pool->groups, g);
    if (share == 0)
      return gk_fail(ctx, GMMKL_BAD_DATA,
                     "no row of %s has values in the same columns as a row of another sample; drop "
                     "the columns that a sample lacks",
                     gk_quote(pool->names[g]).text);
    if (share < 0.5)
      gk_warn(
          ctx, "missing",
          "only %.0f%% of the rows of %s have values in the same columns as rows of another "
          "sample, and the p-value rests on those; dropping columns with many gaps may gain power",
          100 * share, gk_quote(pool->names[g]).text);
  }
  return GMMKL_OK;
}

gmmkl_status gk_units_from_rows(gmmkl_context *ctx, gk_pool *pool) {
  gk_rows *rows = &pool->rows;
  gk_units *units = &pool->units;
  const size_t n = rows->data.rows, complete = rows->complete;
  GK_TRY(gk_units_new(ctx, n, units));
  double *keys = GK_NEW(ctx, double, n);
  size_t *positions = units->positions = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) {
    positions[i] = gk_position(&rows->data, i);
    keys[i] = pattern_key(rows, i);
    GK_TRY(gk_poll(ctx, 10 * (double)rows->data.d));
  }
  if (complete < n) {
    GK_TRY(sort_by_pattern(ctx, pool, n - complete, keys + complete, positions + complete));
    rows->data.index = positions;
  }
  for (size_t u = 0; u < n; u++) {
    units->group[u] = pool->group[positions[u]];
    units->copies[u] = gk_copies_of(pool, positions[u]);
    units->uneven |= gk_weight_at(rows, u) != units->copies[u];
  }
  GK_TRY(gk_mark_strata(ctx, keys, pool->groups, units));
  return check_overlap(ctx, pool);
}
