/* Each variable by itself, and the whole as at least its parts. */
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "compare/findings.h"
#include "fit/ties/tally.h"
#include "samples/hiding.h"

/* With given columns a variable's rows cannot be binned, so at most so many of each side count. */
enum { MOST_UNBINNED = 10000 };

typedef struct {
  gk_divergence each[GK_MEASURES];
} divergences;

typedef struct {
  const gk_setting *setting;
  const gk_contrast *contrast;
  const size_t *groups;
  divergences *own;
} job;

static gmmkl_status estimate_alone(gmmkl_context *ctx, size_t v, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const gk_setting *setting = work->setting;
  const gk_features *given = setting->given;
  const size_t d = given ? given->d + 1 : 1;
  const gk_mark mark = gk_mark_now(ctx);
  size_t *columns = GK_NEW(ctx, size_t, d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < d; j++) columns[j] = j + 1 < d ? given->columns[j] : setting->variables[v];
  gk_contrast contrast;
  gk_features features;
  gk_ratio ratio;
  GK_TRY(given ? gk_contrast_new(ctx, &setting->pool, work->groups[0], work->groups[1],
                                 (const size_t[]){MOST_UNBINNED, MOST_UNBINNED}, &contrast)
               : gk_bin_contrast(ctx, work->contrast, setting->features.completed.codes, columns[0],
                                 &contrast));
  GK_TRY(gk_features_new(ctx, &setting->pool, setting->features.completed, columns, d,
                         contrast.rows, NULL, &features));
  GK_TRY(gk_estimate_ratio(ctx, &contrast, &features, given, &ratio));
  memcpy(work->own[v].each, ratio.each, sizeof ratio.each);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* A variable that surely differs raises the whole, since its own estimate has less noise. One that
 * may be the largest of many by chance is held down to the whole instead. */
static void reconcile(divergences *own, size_t count, gk_divergence *whole) {
  for (size_t v = 0; v < count; v++) {
    if (gk_interval_of(own[v].each, GK_JS, 1 - 0.05 / (double)count).low == 0) continue;
    for (gk_ratio_measure m = 0; m < GK_MEASURES; m++) {
      if (own[v].each[m].estimate > whole[m].estimate)
        whole[m].below = fmax(whole[m].below, own[v].each[m].below);
      whole[m].estimate = fmax(whole[m].estimate, own[v].each[m].estimate);
      if (isinf(own[v].each[m].above)) whole[m].above = INFINITY;
    }
  }
  whole[GK_JEFFREYS].estimate = whole[GK_KL].estimate + whole[GK_KL_REVERSE].estimate;
  for (size_t v = 0; v < count; v++)
    for (gk_ratio_measure m = 0; m < GK_MEASURES; m++)
      own[v].each[m].estimate = fmin(own[v].each[m].estimate, whole[m].estimate);
}

/* An interval is clear of 0 only if the exact test agrees. */
static gk_interval tested_interval(const gk_findings *findings, const gk_divergence *each,
                                   gk_ratio_measure m, double level, double p_value) {
  gk_interval interval = gk_interval_of(each, m, level);
  if (p_value > findings->summary[GK_CRITICAL_P]) interval.low = 0;
  return interval;
}

static void put_interval(gk_interval interval, size_t rows, double *cell) {
  cell[GK_ESTIMATE * rows] = interval.estimate;
  cell[GK_LOW * rows] = interval.low;
  cell[GK_HIGH * rows] = interval.high;
}

/* A value is drawn in to ten times the middle 90% of the column's range from it, or one wild value
 * would set the direction. */
static double shift_of(const gk_pool_column *column, const uint32_t *codes, const gk_contrast *c) {
  const double low = column->values[gk_nearest(column->ranks, column->count, 0.05)],
               high = column->values[gk_nearest(column->ranks, column->count, 0.95)],
               scale =
                   high > low ? high - low : column->values[column->count - 1] - column->values[0],
               reach = high > low ? 10 : 1;
  double sums[2] = {0}, squares = 0;
  for (size_t i = 0; i < c->rows.count; i++) {
    const double value =
        fmax(-reach, fmin(1 + reach, (column->values[codes[c->rows.rows[i]]] - low) / scale));
    sums[i >= c->first] += c->rows.weights[i] * value;
    squares += c->rows.weights[i] * value * value;
  }
  const double x = sums[0] / c->sizes[0], y = sums[1] / c->sizes[1],
               within = squares - x * sums[0] - y * sums[1];
  return fabs(x - y) < 1e-12
             ? 0
             : (x - y) / sqrt(fmax(0, within) / fmax(1, c->sizes[0] + c->sizes[1] - 2));
}

/* Among the rows that have a level. */
static void find_level_shares(const gk_pool *pool, size_t j, gk_pool_rows rows, double *shares) {
  const uint32_t *codes = gk_codes_of(pool, pool->codes, j);
  double total = 0;
  for (size_t i = 0; i < rows.count; i++)
    total += codes[rows.rows[i]] == GK_GAP ? 0 : rows.weights[i];
  for (size_t i = 0; i < rows.count; i++)
    if (codes[rows.rows[i]] != GK_GAP) shares[codes[rows.rows[i]]] += rows.weights[i] / total;
}

gmmkl_status gk_estimate_variables(gmmkl_context *ctx, const gk_setting *setting,
                                   const gk_contrast *contrast, const gk_contrast *balanced,
                                   const gk_ratio *whole, gk_findings *findings) {
  const gk_pool *pool = &setting->pool;
  const size_t d = setting->variable_count;
  job work = {setting, contrast, findings->groups, GK_NEW(ctx, divergences, d + 1)};
  GK_TRY(ctx->status);
  gk_divergence *all = memcpy(work.own[d].each, whole->each, sizeof whole->each);
  work.own[0] = work.own[d];
  if (d > 1) GK_TRY(gk_parallel(ctx, "Variables", d, estimate_alone, &work));
  const double *p_values = findings->variables + GK_VARIABLE_P * d;
  reconcile(work.own, d, all);
  for (gk_ratio_measure m = 0; m < (gk_ratio_measure)GK_REPORTED_MEASURES; m++) {
    gk_interval interval =
        tested_interval(findings, all, m, setting->level, findings->summary[GK_P_VALUE]);
    for (size_t v = 0; v < d; v++)
      interval.low =
          fmax(interval.low,
               tested_interval(findings, work.own[v].each, m, setting->level, p_values[v]).low);
    /* Total variation is at least Jensen-Shannon over its ceiling. */
    if (m == GK_TV)
      interval.low = fmin(
          interval.estimate,
          fmax(interval.low, findings->estimates[GK_LOW * GK_REPORTED_MEASURES + GK_JS] / log(2)));
    put_interval(interval, GK_REPORTED_MEASURES, findings->estimates + m);
  }
  for (size_t v = 0, level = 0; v < d; v++) {
    const size_t j = setting->variables[v];
    const gk_pool_column *column = &pool->columns[j];
    double *row = findings->variables + v;
    put_interval(tested_interval(findings, work.own[v].each, GK_KL, setting->level, p_values[v]), d,
                 row);
    row[GK_VARIABLE_JS * d] = work.own[v].each[GK_JS].estimate;
    row[GK_VARIABLE_JEFFREYS * d] = work.own[v].each[GK_JEFFREYS].estimate;
    row[GK_VARIABLE_SHIFT * d] =
        column->levels ? NAN
        : column->count < 2
            ? 0
            : shift_of(column, gk_codes_of(pool, setting->features.completed.codes, j), balanced);
    for (size_t s = 0; s < 2; s++) {
      row[(GK_MISSING_X + s) * d] = gk_missing_share(pool, findings->groups[s], j);
      if (!column->measured)
        find_level_shares(pool, j, gk_rows_of_side(balanced, s),
                          findings->levels + s * setting->level_count + level);
    }
    level += column->measured ? 0 : column->count;
    GK_TRY(gk_poll(ctx, 20 * (double)contrast->rows.count));
  }
  return GMMKL_OK;
}
