#include "samples/columns.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "fit/data/columns.h"
#include "fit/data/identifiers.h"
#include "fit/ties/tally.h"
#include "linalg/linalg.h"
#include "samples/precision.h"
#include "samples/stack.h"

/* Text of this many levels, of which most occur once, names its rows. */
enum { FEWEST_NAMES = 20 };

/* One of two samples has too few values in a column below this, if most of its rows lack one. */
static const double FEWEST_VALUES = 10;

/* Values this close, against their size and against the column's spread, differ by arithmetic. */
static const double LAST_BITS = 1e-14, SPREAD_BITS = 1e-10;

static gmmkl_status assign_codes(gmmkl_context *ctx, const gk_pool *pool, const double *cells,
                                 gk_pool_column *column, uint32_t *codes) {
  const size_t n = pool->rows;
  double *values = column->values = GK_NEW(ctx, double, n);
  double *shares = column->shares = GK_NEW(ctx, double, n), total = 0;
  const gk_mark mark = gk_mark_now(ctx);
  double *keys = GK_NEW(ctx, double, n);
  size_t *order = GK_NEW(ctx, size_t, n), seen = 0, count = 0;
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) {
    keys[i] = isnan(cells[i]) ? INFINITY : cells[i];
    if (!isnan(cells[i])) seen++;
    codes[i] = GK_GAP;
  }
  GK_TRY(gk_order(ctx, keys, n, order));
  const double spread = keys[order[seen - 1 - seen / 4]] - keys[order[seen / 4]];
  for (const size_t *i = order; i < order + seen; i++) {
    if (count == 0 ||
        keys[*i] - values[count - 1] > SPREAD_BITS * spread + LAST_BITS * fabs(keys[*i]))
      values[count++] = keys[*i];
    codes[*i] = (uint32_t)count - 1;
    shares[count - 1] += pool->weights[*i];
    total += pool->weights[*i];
  }
  for (size_t v = 0; v < count; v++) shares[v] /= total;
  column->count = count;
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status add_scores(gmmkl_context *ctx, gk_pool_column *column) {
  const size_t count = column->count, room = gk_padded(count);
  double *ranks = column->ranks = GK_NEW(ctx, double, room);
  double *scores = column->scores = GK_NEW(ctx, double, room), below = 0, squares = 0;
  GK_TRY(ctx->status);
  for (size_t v = 0; v < room; v++) {
    ranks[v] = v < count ? fmin(fmax(below + column->shares[v] / 2, 1e-9), 1 - 1e-9) : 0.5;
    below += v < count ? column->shares[v] : 0;
  }
  for (size_t v = 0; v < room; v += GK_BLOCK)
    gk_kernels()->normal_quantile(ranks + v, gk_min(GK_BLOCK, room - v), scores + v);
  const double mean = gk_dot(scores, column->shares, count);
  for (size_t v = 0; v < count; v++) {
    scores[v] -= mean;
    squares += column->shares[v] * scores[v] * scores[v];
  }
  const double scale = squares > 0 ? 1 / sqrt(squares) : 0;
  for (size_t v = 0; v < count; v++) scores[v] *= scale;
  return GMMKL_OK;
}

/* Gives the skewness and the kurtosis. */
static void standardise(const gk_pool_column *column, double *places, double shape[2]) {
  const double mean = gk_dot(places, column->shares, column->count);
  double moments[5] = {0};
  for (size_t v = 0; v < column->count; v++) {
    double power = column->shares[v];
    places[v] -= mean;
    for (size_t order = 1; order < 5; order++) moments[order] += power *= places[v];
  }
  const double sd = sqrt(moments[2]);
  for (size_t v = 0; v < column->count; v++) places[v] /= sd;
  shape[0] = moments[3] / pow(sd, 3);
  shape[1] = moments[4] / pow(sd, 4);
}

/* A column keeps its own scale, in which Gaussian tails extend exactly, unless it is far from any
 * mixture of a few Gaussians: skewed, heavy-tailed, or piled on one value. Normal scores mend that,
 * but would close the gap before a distant cluster, which an inverse hyperbolic sine keeps open. */
static gmmkl_status choose_places(gmmkl_context *ctx, const gk_pool_column *column,
                                  const double **places) {
  const size_t count = column->count, middle = gk_nearest(column->ranks, count, 0.5);
  const double *values = column->values, *ranks = column->ranks;
  double *own = GK_NEW(ctx, double, count), shape[2], pile = 0;
  GK_TRY(ctx->status);
  *places = own;
  for (size_t v = 0; v < count; v++) {
    own[v] = (values[v] - values[0]) / (values[count - 1] - values[0]);
    pile = pile > column->shares[v] ? pile : column->shares[v];
  }
  standardise(column, own, shape);

  if (fabs(shape[0]) < 1 && shape[1] < 6.5 && pile < 0.3) return GMMKL_OK;
  const size_t upper = gk_nearest(ranks, count, (1 + ranks[gk_min(middle + 1, count - 1)]) / 2),
               lower = gk_nearest(ranks, count, ranks[gk_max(middle, 1) - 1] / 2);
  const double scale = fmax(values[upper] - values[middle], values[middle] - values[lower]);
  for (size_t v = 0; v < count; v++)
    own[v] = column->scores[v] + asinh((values[v] - values[middle]) / scale);
  standardise(column, own, shape);
  return GMMKL_OK;
}

/* Dates and clock times, as files hold them. */
static bool is_time(const char *text) {
  int end = 0;
  (void)sscanf(text, "%*4[0-9]%*1[-/.]%*2[0-9]%*1[-/.]%*4[0-9]%n", &end);
  if (end == 0) (void)sscanf(text, "%*2[0-9]:%*1[0-5]%*1[0-9]%n", &end);
  return end > 0 && (text[end] == '\0' || strchr(" T:", text[end]));
}

static bool numbers_rows(const gk_pool *pool, const double *cells, const gk_pool_column *column) {
  const gk_rows rows = {{.rows = pool->rows, .d = 1, .columns = &cells}, .complete = pool->rows};
  const gk_totals totals = {.d = 2,
                            .rows = (double)pool->rows,
                            .lowest = column->values,
                            .highest = column->values + column->count - 1};
  const gk_frequencies tally = {.count = column->count, .values = column->values};
  return gk_looks_like_identifier(&rows, &totals, &tally, 0, column->name);
}

/* What a coded column holds if it cannot describe a population, and otherwise NULL. */
static const char *unfit_content(const gk_pool *pool, const double *cells, bool alone,
                                 const gk_pool_column *column) {
  if (!column->levels)
    return !alone && !pool->counted && numbers_rows(pool, cells, column) ? "identifiers" : NULL;
  double observations = 0;
  for (size_t i = 0; i < pool->rows; i++)
    observations += isnan(cells[i]) ? 0 : gk_copies_of(pool, i);
  size_t times = 0;
  while (times < column->count && is_time(column->levels[times])) times++;
  if (times == column->count) return "dates or times";
  return column->count >= FEWEST_NAMES && 2 * (double)column->count > observations ? "names" : NULL;
}

/* Says which group has too few values, or nothing. Among many groups, one that has any is not
 * reason enough to take the column from the others. */
static gk_text find_shortage(const gk_pool *pool, const double *cells, bool given) {
  for (size_t g = 0; g < pool->groups; g++) {
    double counts[2] = {0};
    for (size_t i = pool->starts[g]; i < pool->starts[g + 1]; i++)
      counts[isnan(cells[i]) != 0] += gk_copies_of(pool, i);
    if (counts[0] == 0) return gk_print("%s has no value in it", gk_quote(pool->names[g]).text);
    if (pool->groups == 2 && !given && counts[0] < fmin(FEWEST_VALUES, counts[1]))
      return gk_print("%s has a value in only %.0f of its rows", gk_quote(pool->names[g]).text,
                      counts[0]);
  }
  return (gk_text){""};
}

static gmmkl_status name_levels(gmmkl_context *ctx, const gmmkl_categories *text,
                                gk_pool_column *column) {
  const char **levels = GK_NEW(ctx, const char *, column->count);
  GK_TRY(ctx->status);
  for (size_t v = 0; v < column->count; v++)
    levels[v] = text->levels[(size_t)column->values[v] - 1];
  column->levels = levels;
  return GMMKL_OK;
}

static gmmkl_status leave_out(gmmkl_context *ctx, const gmmkl_data *data, size_t j, bool given,
                              gk_text reason) {
  if (given)
    return gk_fail(ctx, GMMKL_BAD_DATA, "column %s cannot be in \"%s\", because %s",
                   gk_variable(data->names, j).text, gk_option_name(ctx, GK_GIVEN), reason.text);
  gk_warn(ctx, "note", "column %s was left out, because %s", gk_variable(data->names, j).text,
          reason.text);
  return GMMKL_OK;
}

static gmmkl_status add_column(gmmkl_context *ctx, const gmmkl_data *data, size_t j,
                               gk_column_role role, double step, double *cells, gk_pool *pool) {
  const bool given = role == GK_COVARIATE;
  const double *source = gk_cells_of(data, j);
  if (!source)
    return leave_out(
        ctx, data, j, given,
        gk_print("it is %s", data->types && data->types[j] ? data->types[j] : "empty"));
  bool gaps = false;
  for (size_t i = 0; i < pool->rows; i++) {
    cells[i] = source[gk_position(data, pool->origin[i])];
    if (isinf(cells[i])) return gk_refuse_infinite(ctx, data, pool->origin[i], j);
    gaps = gaps || isnan(cells[i]);
  }
  const gk_text shortage = find_shortage(pool, cells, given);
  if (*shortage.text) return leave_out(ctx, data, j, given, shortage);
  const gk_text number = gk_print("%zu", j + 1);
  gk_pool_column column = {
      .source = j, .given = given, .step = step, .name = data->names ? data->names[j] : NULL};
  if (!column.name || !*column.name)
    column.name = gk_clone(ctx, number.text, strlen(number.text) + 1, 1);
  const gmmkl_categories *text = gk_text_of(data, j);
  if (!text) GK_TRY(gk_match_precision(ctx, pool, step, cells));
  GK_TRY(assign_codes(ctx, pool, cells, &column, pool->codes + pool->d * pool->rows));
  if (text) GK_TRY(name_levels(ctx, text, &column));
  const char *content =
      role != GK_VARIABLE ? NULL : unfit_content(pool, cells, data->d == 1, &column);
  if (content) return leave_out(ctx, data, j, given, gk_print("it holds %s", content));
  if (text && column.count > GMMKL_MAX_LEVELS)
    return gk_fail(ctx, GMMKL_TOO_LARGE,
                   "column %s has %zu levels, and the limit is %d; join the rare ones, or drop it",
                   gk_variable(data->names, j).text, column.count, GMMKL_MAX_LEVELS);
  column.measured = !text && column.count > 2;
  GK_TRY(add_scores(ctx, &column));
  if (column.measured) GK_TRY(choose_places(ctx, &column, &column.places));
  pool->columns[pool->d++] = column;
  pool->has_gaps = pool->has_gaps || gaps;
  pool->has_given = pool->has_given || given;
  return GMMKL_OK;
}

gmmkl_status gk_code_columns(gmmkl_context *ctx, const gmmkl_data *data,
                             const gk_column_role *roles, const gmmkl_value *resolution,
                             gk_pool *pool) {
  size_t used = 0, variables = 0;
  for (size_t j = 0; j < data->d; j++) used += roles[j] != GK_UNUSED;
  pool->columns = GK_NEW(ctx, gk_pool_column, used);
  pool->codes = GK_NEW(ctx, uint32_t, gk_times(used, pool->rows));
  double *cells = GK_NEW(ctx, double, pool->rows), step = NAN;
  GK_TRY(ctx->status);
  for (size_t j = 0, place = 0; j < data->d; j++) {
    if (roles[j] == GK_UNUSED) continue;
    GK_TRY(gk_given_step(ctx, resolution, used, place++, &step));
    GK_TRY(add_column(ctx, data, j, roles[j], step, cells, pool));
  }
  for (size_t j = 0; j < pool->d; j++) variables += !pool->columns[j].given;
  pool->named = data->names || pool->d < used;
  if (variables > 0) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_DATA,
                 "no column of %s is left to compare; %s needs numbers or categories that every "
                 "sample has%s",
                 gk_data_name(data).text, pool->purpose,
                 pool->has_given ? ", and that are not given" : "");
}
