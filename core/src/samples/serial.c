/* A mean of n dependent rows varies like one of n / m independent ones, where the memory m is the
 * sum of the autocorrelations at all lags. Stretches of several memories are nearly independent. */
#include "samples/serial.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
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

/* The pool's rows in the order in which they came, where the groups may take turns. */
typedef struct {
  const gk_pool *pool;
  size_t *order, *previous; /* the second has each row's predecessor, or itself for the first */
} table;

static gmmkl_status restore_order(gmmkl_context *ctx, table *t) {
  const size_t n = t->pool->rows;
  double *keys = GK_NEW(ctx, double, n);
  t->order = GK_NEW(ctx, size_t, n);
  t->previous = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) keys[i] = (double)t->pool->origin[i];
  GK_TRY(gk_order(ctx, keys, n, t->order));
  for (size_t at = 0; at < n; at++) t->previous[t->order[at]] = t->order[at - (at > 0)];
  return GMMKL_OK;
}

/* A column's scores show dependence in level, and their squares dependence in spread. */
static double value_at(const gk_pool *pool, size_t j, bool squared, size_t row) {
  const uint32_t code = gk_codes_of(pool, pool->codes, j)[row];
  const double score = code == GK_GAP ? NAN : pool->columns[j].scores[code];
  return squared ? score * score : score;
}

/* Gaps become 0. Gives the mean. */
static double centre(double *series, size_t n) {
  double sum = 0, seen = 0;
  for (size_t i = 0; i < n; i++) {
    sum += isnan(series[i]) ? 0 : series[i];
    seen += !isnan(series[i]);
  }
  for (size_t i = 0; i < n; i++) series[i] = isnan(series[i]) ? 0 : series[i] - sum / seen;
  return sum / seen;
}

/* Whether a group's rows follow each other more often than by chance, by two standard errors. */
static bool comes_in_runs(const table *t, size_t g) {
  const gk_pool *pool = t->pool;
  const double n = (double)(pool->starts[g + 1] - pool->starts[g]), share = n / (double)pool->rows;
  double following = 0;
  for (size_t i = pool->starts[g] + 1; i < pool->starts[g + 1]; i++)
    following += t->previous[i] == i - 1;
  return following - (n - 1) * share > 2 * sqrt(n * share) * (1 - share);
}

/* What a group shares with the rows among which it stands cancels in a comparison. For the `net`
 * series, another group's row is subtracted from the next, so many times that no dependence is left
 * if the rows were dealt to the groups at random. */
static void load_series(const table *t, size_t g, size_t j, bool squared, bool net,
                        double *series) {
  const gk_pool *pool = t->pool;
  const size_t from = pool->starts[g], n = pool->starts[g + 1] - from;
  for (size_t i = 0; i < n; i++) series[i] = value_at(pool, j, squared, from + i);
  const double mean = centre(series, n);
  for (size_t i = 1; net && i < n; i++)
    if (pool->group[t->previous[from + i]] != g)
      series[i] -= (value_at(pool, j, squared, t->previous[from + i]) - mean) * (double)pool->rows /
                   (double)(pool->rows - n);
  centre(series, n);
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

static gmmkl_status find_dependence(gmmkl_context *ctx, const table *t, size_t g, bool told,
                                    dependence *found) {
  const gk_pool *pool = t->pool;
  const size_t n = pool->starts[g + 1] - pool->starts[g];
  const double critical =
      -gk_normal_quantile((told ? 0.2 : FALSE_ALARM) / (double)(2 * pool->d * pool->groups));
  const gk_mark mark = gk_mark_now(ctx);
  double *series = GK_NEW(ctx, double, n);
  GK_TRY(ctx->status);
  const bool net = !told && !comes_in_runs(t, g);
  *found = (dependence){1, SIZE_MAX, false};
  for (size_t at = 0; n >= FEWEST_ROWS && at < 2 * pool->d && !found->has_trend; at++) {
    if (pool->columns[at / 2].given) continue;
    load_series(t, g, at / 2, at % 2, net, series);
    GK_TRY(gk_poll(ctx, 20 * (double)n));
    if (first_autocorrelation(series, n) <= critical) continue;
    load_series(t, g, at / 2, at % 2, false, series);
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

/* A stretch has so many of its group's memories, so that all are worth about the same. This gives
 * the share of one that each group's row is. */
static void find_steps(const gk_pool *pool, double *steps) {
  for (size_t g = 0; g < pool->groups; g++)
    steps[g] = (double)(pool->starts[g + 1] - pool->starts[g]) / pool->memory[g];
  const double length =
      fmax(MEMORIES, fmin(gk_sum(steps, pool->groups) / (double)pool->groups / MOST_STRETCHES,
                          gk_least(steps, pool->groups) / FEWEST_STRETCHES));
  for (size_t g = 0; g < pool->groups; g++)
    steps[g] = fmax(FEWEST_STRETCHES, floor(steps[g] / length)) /
               (double)(pool->starts[g + 1] - pool->starts[g]);
}

/* Groups that take turns share their stretches, as paired subjects do. One ends when a typical row
 * of it has a whole stretch of its own group, or when a group that fills it ends. */
static gmmkl_status cut_stretches(gmmkl_context *ctx, const table *t, gk_pool *pool) {
  pool->kind = GK_STRETCHES;
  pool->unit = GK_NEW(ctx, uint32_t, pool->rows);
  double *steps = GK_NEW(ctx, double, pool->groups), *parts = GK_NEW(ctx, double, pool->groups);
  GK_TRY(ctx->status);
  find_steps(pool, steps);
  double sum = 0, squares = 0;
  for (size_t at = 0, first = 0; at < pool->rows; at++) {
    const size_t row = t->order[at], g = pool->group[row];
    pool->unit[row] = (uint32_t)pool->units;
    squares += steps[g] * (2 * parts[g] + steps[g]);
    sum += steps[g];
    parts[g] += steps[g];
    const bool ends = row + 1 == pool->starts[g + 1] && (parts[g] == sum || at + 1 == pool->rows);
    if (squares < sum * (1 - 1e-9) && !ends) continue;
    for (; first <= at; first++) parts[pool->group[t->order[first]]] = 0;
    sum = squares = 0;
    pool->units++;
  }
  return GMMKL_OK;
}

/* Whether any sample is a series. If none is, it tells of the first that is sorted. */
static gmmkl_status look_for_series(gmmkl_context *ctx, const table *t, bool quiet, bool *serial) {
  const gk_pool *pool = t->pool;
  size_t group = 0, column = SIZE_MAX;
  for (size_t g = pool->groups; g-- > 0 && !*serial;) {
    dependence found;
    GK_TRY(find_dependence(ctx, t, g, false, &found));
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
  if (pool->kind != GK_ROWS || (!serial && (told || pool->counted))) return GMMKL_OK;
  table t = {.pool = pool};
  GK_TRY(restore_order(ctx, &t));
  if (!told) GK_TRY(look_for_series(ctx, &t, !options, &serial));
  if (!serial) return GMMKL_OK;
  /* Once one sample is a series, the others need less evidence. */
  pool->memory = GK_NEW(ctx, double, pool->groups);
  GK_TRY(ctx->status);
  for (size_t g = 0; g < pool->groups; g++) {
    dependence found;
    GK_TRY(find_dependence(ctx, &t, g, true, &found));
    pool->memory[g] = found.memory;
  }
  return cut_stretches(ctx, &t, pool);
}
