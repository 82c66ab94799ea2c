#include "fit/ties/tally.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "base/sort.h"

/* Values that differ only by the rounding of arithmetic, as 0.1 + 0.2 and 0.3 do, are one. */
static bool is_new(const gk_frequencies *tally, double value) {
  return tally->count == 0 ||
         value - tally->values[tally->count - 1] > 4 * DBL_EPSILON * fabs(value);
}

static inline void append(gk_frequencies *tally, double value, double mass) {
  if (is_new(tally, value)) tally->values[tally->count++] = value;
  tally->masses[tally->count - 1] += mass;
  tally->total += mass;
}

static gmmkl_status add_sample(gmmkl_context *ctx, const gk_sample *sample, const gk_totals *totals,
                               size_t j, gk_frequencies *tally) {
  const size_t n = sample->rows.data.rows;
  const gk_mark mark = gk_mark_now(ctx);
  double *values = GK_NEW(ctx, double, gk_padded(n));
  size_t *order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  gk_load_column(&sample->rows.data, sample->rows.data.columns[j], 0, n, values);
  GK_TRY(gk_order(ctx, values, n, order));
  for (const size_t *row = order; row < order + n; row++) {
    if (isnan(values[*row])) continue;
    if (tally->count == 0 && totals->lowest[j] < values[*row]) append(tally, totals->lowest[j], 1);
    append(tally, values[*row], sample->counted ? gk_weight_at(&sample->rows, *row) : 1);
  }
  if (tally->count == 0) append(tally, totals->lowest[j], 1);
  if (is_new(tally, totals->highest[j])) append(tally, totals->highest[j], 1);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* A difference of two readings has the rounding error of the readings, which may be a million times
 * larger, so one true value comes out as a few that are all but equal. Rounding gives exact ties
 * too; without any, close values are so by chance. A long run of them is a narrow cluster. */
static void join_near_ties(gk_frequencies *tally) {
  enum { MOST_VARIANTS = 16 };
  const size_t count = tally->count;
  double *values = tally->values, *masses = tally->masses;
  const double near = 1e-6 * (values[3 * count / 4] - values[count / 4]);
  size_t tied = 0;
  while (tied < count && masses[tied] < 2) tied++;
  if (tied == count) return;
  tally->count = 0;
  for (size_t from = 0, end = 1; from < count; from = end++) {
    while (end < count && values[end] - values[end - 1] < near) end++;
    for (size_t i = from; i < end; i++) {
      if (i > from && end - from <= MOST_VARIANTS) {
        masses[tally->count - 1] += masses[i];
        continue;
      }
      values[tally->count] = values[i];
      masses[tally->count++] = masses[i];
    }
  }
}

gmmkl_status gk_tally_column(gmmkl_context *ctx, const gk_sample *sample, const gk_totals *totals,
                             size_t j, gk_frequencies *tally) {
  const gk_levels *levels = &totals->levels[j];
  const bool few = levels->count <= GK_MOST_LEVELS;
  const size_t room = few ? levels->count : sample->rows.data.rows + 2;
  *tally = (gk_frequencies){.values = GK_NEW(ctx, double, room)};
  tally->masses = GK_NEW(ctx, double, room);
  GK_TRY(ctx->status);
  if (!few) GK_TRY(add_sample(ctx, sample, totals, j, tally));
  for (const gk_level *level = levels->each; few && level < levels->each + levels->count; level++)
    append(tally, level->value, totals->weighing.sampling ? level->rows : level->weight);
  join_near_ties(tally);
  return GMMKL_OK;
}
