#include "ratio/transform.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "kernels/normal.h"

enum { QUANTILES = 101 };

/* The maps that are tried, in interquartile ranges. A centre beyond the values gives a logarithm,
 * and one among them draws in both tails. The mixture makes up for a coarse grid. */
static const double DISTANCES[] = {0x1p-7, 0x1p-5, 0x1p-4, 0.125, 0.25, 0.5, 1, 2, 4, 16};
static const size_t PERCENTILES[] = {2, 10, 30, 50, 70, 90, 98};
static const double SCALES[] = {0x1p-8, 0.25, 0.5, 1, 2, 4};

typedef struct {
  double centre, scale, fit;
} map;

typedef struct {
  double values[QUANTILES], normal[QUANTILES];
  size_t distinct;
} quantiles;

typedef struct {
  const gk_pool *pool;
  double *numbers, *log_slopes;
} job;

/* Evenly spaced in probability, from the least value to the greatest. */
static gmmkl_status find_quantiles(gmmkl_context *ctx, const gk_rows *rows, size_t j,
                                   quantiles *out) {
  double *values = GK_NEW(ctx, double, rows->data.rows), total = 0;
  double *weights = GK_NEW(ctx, double, rows->data.rows);
  size_t *order = GK_NEW(ctx, size_t, rows->data.rows), count = 0;
  GK_TRY(ctx->status);
  for (size_t i = 0; i < rows->data.rows; i++) {
    if (isnan(values[count] = gk_value_at(rows, i, j))) continue;
    total += weights[count++] = gk_weight_at(rows, i);
  }
  GK_TRY(gk_order(ctx, values, count, order));
  const double edge = 0.5 / fmax(total, 2);
  double passed = 0;
  out->distinct = 0;
  for (size_t q = 0, at = 0; count > 0 && q < QUANTILES; q++) {
    const double share = edge + (1 - 2 * edge) * (double)q / (QUANTILES - 1);
    while (at + 1 < count && passed + weights[order[at]] < share * total)
      passed += weights[order[at++]];
    out->values[q] = values[order[at]];
    out->normal[q] = gk_normal_quantile(share);
    out->distinct += q == 0 || out->values[q] > out->values[q - 1];
  }
  return GMMKL_OK;
}

/* A map's fit is in proportion to its correlation with the normal quantiles, which sum to 0. */
static void try_centre(const quantiles *column, double centre, double spread, map *best) {
  for (size_t s = 0; s < GK_COUNT(SCALES); s++) {
    const double scale = spread * SCALES[s];
    double sum = 0, squares = 0, product = 0;
    for (size_t q = 0; q < QUANTILES; q++) {
      const double mapped = asinh((column->values[q] - centre) / scale);
      sum += mapped;
      squares += mapped * mapped;
      product += mapped * column->normal[q];
    }
    const double fit = product / sqrt(squares - sum * sum / QUANTILES);
    if (fit > best->fit) *best = (map){centre, scale, fit};
  }
}

static map choose_map(const quantiles *column) {
  const double *values = column->values, least = values[0], most = values[QUANTILES - 1];
  const double spread = values[75] > values[25] ? values[75] - values[25] : most - least;
  map best = {values[50], spread, 0};
  for (size_t i = 0; i < GK_COUNT(DISTANCES); i++) {
    try_centre(column, least - spread * DISTANCES[i], spread, &best);
    try_centre(column, most + spread * DISTANCES[i], spread, &best);
  }
  for (size_t i = 0; i < GK_COUNT(PERCENTILES); i++)
    try_centre(column, values[PERCENTILES[i]], spread, &best);
  return best;
}

static gmmkl_status transform_column(gmmkl_context *ctx, size_t j, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const gk_rows *rows = &work->pool->rows;
  const gk_mark mark = gk_mark_now(ctx);
  quantiles column;
  GK_TRY(find_quantiles(ctx, rows, j, &column));
  gk_release(ctx, mark);
  const bool shaped = column.distinct > 2;
  const map best = shaped ? choose_map(&column) : (map){0};
  for (size_t i = 0; i < rows->data.rows; i++) {
    double value = gk_value_at(rows, i, j);
    if (shaped && !isnan(value)) {
      work->log_slopes[j] -= gk_weight_at(rows, i) * log(hypot(value - best.centre, best.scale));
      value = asinh((value - best.centre) / best.scale);
    }
    work->numbers[j * work->pool->extent + gk_position(&rows->data, i)] = value;
    GK_TRY(gk_poll(ctx, 100));
  }
  return gk_poll(ctx, 1e6);
}

gmmkl_status gk_transform_pool(gmmkl_context *ctx, const gk_pool *pool, gk_pool *transformed,
                               double *log_slope) {
  const size_t d = pool->rows.data.d;
  job work = {pool, GK_NEW(ctx, double, gk_times(pool->extent, d)), GK_NEW(ctx, double, d)};
  const double **columns = GK_NEW(ctx, const double *, d);
  GK_TRY(ctx->status);
  GK_TRY(gk_parallel(ctx, NULL, d, transform_column, &work));
  *log_slope = 0;
  for (size_t j = 0; j < d; j++) {
    columns[j] = work.numbers + j * pool->extent;
    *log_slope += work.log_slopes[j] / (pool->sizes[0] + pool->sizes[1]);
  }
  *transformed = *pool;
  transformed->rows.data.columns = columns;
  return gk_pool_columns(ctx, &pool->plan, transformed->rows, &transformed->columns);
}
