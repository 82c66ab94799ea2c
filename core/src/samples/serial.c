/* A mean of n dependent rows varies like one of n / m independent ones, where the memory m is the
 * sum of the autocorrelations at all lags. Stretches of several memories are nearly independent. */
#include "samples/serial.h"

#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"

/* Stretches of five memories show nine tenths of a mean's variance. */
static const double MEMORIES = 5;

enum { FEWEST_ROWS = 30, FEWEST_STRETCHES = 8, MOST_STRETCHES = 128, MOST_PARTS = 32 };

/* How often independent rows are taken for a series. */
static const double FALSE_ALARM = 0.002;

/* Dependence has died out well within a sample if that holds so many memories. Sorted rows have a
 * memory of a third of their number, and a random walk one of about a sixth. */
static const double FEWEST_MEMORIES = 8;

/* Geyer's initial positive sequence, on means of ever more rows so that long lags cost little. It
 * overwrites the centred `series`. */
static double memory_of(double *series, size_t n) {
  enum { LAGS = 32 };
  const double variance = gk_dot(series, series, n) / (double)n;
  for (double width = 1;; width *= 2, n /= 2) {
    double sum = -gk_dot(series, series, n);
    size_t lag = 0;
    for (; lag < LAGS && lag + 2 < n; lag += 2) {
      const double pair =
          gk_dot(series, series + lag, n - lag) + gk_dot(series, series + lag + 1, n - lag - 1);
      if (pair <= 0) break;
      sum += 2 * pair;
    }
    if (lag < LAGS) return fmax(1, width * sum / (double)n / variance);
    for (size_t i = 0; i < n / 2; i++) series[i] = (series[2 * i] + series[2 * i + 1]) / 2;
  }
}

/* A column's scores show dependence in level, and their squares dependence in spread. */
static void load_series(const gk_pool *pool, size_t g, size_t j, bool squared, double *series) {
  const uint32_t *codes = gk_codes_of(pool, pool->codes, j) + pool->starts[g];
  const size_t n = pool->starts[g + 1] - pool->starts[g];
  double sum = 0, seen = 0;
  for (size_t i = 0; i < n; i++) {
    const double score = codes[i] == GK_GAP ? 0 : pool->columns[j].scores[codes[i]];
    sum += series[i] = squared ? score * score : score;
    seen += codes[i] != GK_GAP;
  }
  for (size_t i = 0; i < n; i++) series[i] = codes[i] == GK_GAP ? 0 : series[i] - sum / seen;
}

/* In standard errors, which allow for a rare level that chances to come twice. */
static double first_autocorrelation(const double *series, size_t n) {
  double squares = 0;
  for (size_t i = 1; i < n; i++) squares += series[i] * series[i] * series[i - 1] * series[i - 1];
  const double expected = gk_dot(series, series, n) / sqrt((double)n);
  return expected > 1e-9 ? gk_dot(series, series + 1, n - 1) / fmax(sqrt(squares), expected) : 0;
}

/* A series shows its dependence all along, but rows that come in a few blocks only at their
 * borders. So most short parts, each about its own mean, must show a third of the whole's. */
static bool depends_throughout(const double *series, size_t n) {
  const size_t parts = gk_min(MOST_PARTS, gk_ceil_div(n, FEWEST_ROWS));
  const double whole = gk_dot(series, series + 1, n - 1) / gk_dot(series, series, n);
  size_t showing = 0;
  for (size_t part = 0; part < parts; part++) {
    const size_t from = part * n / parts, to = (part + 1) * n / parts;
    double mean = 0, squares = 0, steps = 0;
    for (size_t i = from; i < to; i++) mean += series[i] / (double)(to - from);
    for (size_t i = from; i < to; i++) squares += (series[i] - mean) * (series[i] - mean);
    for (size_t i = from + 1; i < to; i++)
      steps += (series[i] - series[i - 1]) * (series[i] - series[i - 1]);
    showing += squares > 1e-12 && 1 - steps / (2 * squares) > whole / 3;
  }
  return 2 * showing > parts;
}

typedef struct {
  double memory;  /* the longest of the columns that are series */
  size_t sorted;  /* a column that is none, though its neighbours are alike, or SIZE_MAX */
  bool has_trend; /* its dependence does not die out */
} dependence;

static gmmkl_status find_dependence(gmmkl_context *ctx, const gk_pool *pool, size_t g, bool told,
                                    dependence *found) {
  const size_t n = pool->starts[g + 1] - pool->starts[g];
  const double critical =
      -gk_normal_quantile((told ? 0.2 : FALSE_ALARM) / (double)(2 * pool->d * pool->groups));
  const gk_mark mark = gk_mark_now(ctx);
  double *series = GK_NEW(ctx, double, n);
  GK_TRY(ctx->status);
  *found = (dependence){1, SIZE_MAX, false};
  for (size_t at = 0; n >= FEWEST_ROWS && at < 2 * pool->d && !found->has_trend; at++) {
    if (pool->columns[at / 2].given) continue;
    load_series(pool, g, at / 2, at % 2, series);
    GK_TRY(gk_poll(ctx, 20 * (double)n));
    if (first_autocorrelation(series, n) <= critical) continue;
    const bool throughout = told || depends_throughout(series, n);
    const double memory = memory_of(series, n);
    found->has_trend = !told && FEWEST_MEMORIES * memory > (double)n;
    if (found->has_trend || !throughout) found->sorted = at / 2;
    if (found->has_trend || throughout)
      found->memory = found->has_trend ? 1 : fmax(found->memory, memory);
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* A stretch has so many of its own group's memories, so that all are worth about the same. */
static gmmkl_status cut_stretches(gmmkl_context *ctx, gk_pool *pool) {
  pool->kind = GK_STRETCHES;
  pool->unit = GK_NEW(ctx, uint32_t, pool->rows);
  double *worth = GK_NEW(ctx, double, pool->groups);
  GK_TRY(ctx->status);
  for (size_t g = 0; g < pool->groups; g++)
    worth[g] = (double)(pool->starts[g + 1] - pool->starts[g]) / pool->memory[g];
  const double length =
      fmax(MEMORIES, fmin(gk_sum(worth, pool->groups) / (double)pool->groups / MOST_STRETCHES,
                          gk_least(worth, pool->groups) / FEWEST_STRETCHES));
  for (size_t g = 0; g < pool->groups; g++) {
    const size_t n = pool->starts[g + 1] - pool->starts[g],
                 count = gk_min(n, gk_max(FEWEST_STRETCHES, (size_t)(worth[g] / length)));
    for (size_t i = 0; i < n; i++)
      pool->unit[pool->starts[g] + i] = (uint32_t)(pool->units + i * count / n);
    pool->units += count;
  }
  return GMMKL_OK;
}

/* Whether any sample is a series. If none is, it tells of the first that is sorted. */
static gmmkl_status look_for_series(gmmkl_context *ctx, const gk_pool *pool, bool quiet,
                                    bool *serial) {
  size_t group = 0, column = SIZE_MAX;
  for (size_t g = pool->groups; g-- > 0 && !*serial;) {
    dependence found;
    GK_TRY(find_dependence(ctx, pool, g, false, &found));
    *serial = found.memory > 1;
    if (found.sorted == SIZE_MAX) continue;
    group = g;
    column = found.sorted;
  }
  if (!*serial && column != SIZE_MAX && !quiet)
    gk_warn(ctx, "note",
            "the rows of %s are sorted or have a trend, as in column %s, and were taken as "
            "independent; if they are in time order, set \"%s\"",
            gk_quote(pool->names[group]).text, gk_quote(pool->columns[column].name).text,
            gk_option_name(ctx, GK_SERIAL));
  return GMMKL_OK;
}

gmmkl_status gk_find_stretches(gmmkl_context *ctx, const gmmkl_options *options, gk_pool *pool) {
  const bool told = options && gk_given(options, GK_SERIAL);
  bool serial = told && gk_option_number(options, GK_SERIAL) != 0;
  if (pool->kind != GK_ROWS) return GMMKL_OK;
  if (!told && !pool->counted) GK_TRY(look_for_series(ctx, pool, !options, &serial));
  if (!serial) return GMMKL_OK;
  /* Once one sample is a series, the others need less evidence. */
  pool->memory = GK_NEW(ctx, double, pool->groups);
  GK_TRY(ctx->status);
  for (size_t g = 0; g < pool->groups; g++) {
    dependence found;
    GK_TRY(find_dependence(ctx, pool, g, true, &found));
    pool->memory[g] = found.memory;
  }
  return cut_stretches(ctx, pool);
}
