#include "fit/search/starts.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "fit/search/from_labels.h"

/* Among so many rows, a cluster of 2% still has a row's neighbours. */
enum { MOST_COMPARED = 300, NEIGHBOURS = 5 };

static double log_remoteness(const gk_scaled_rows *points, size_t i) {
  const size_t compared = gk_min(points->count, MOST_COMPARED);
  double nearest[NEIGHBOURS];
  for (size_t rank = 0; rank < NEIGHBOURS; rank++) nearest[rank] = 1e300;
  for (size_t at = 0; at < compared; at++) {
    const size_t other = at * points->count / compared;
    double squares = 0;
    for (size_t j = 0; j < points->d; j++) {
      const double z =
          points->blocks[gk_point_at(points, i, j)] - points->blocks[gk_point_at(points, other, j)];
      squares += z * z;
    }
    for (size_t rank = 0; squares > 0 && squares < nearest[NEIGHBOURS - 1] && rank < NEIGHBOURS;
         rank++) {
      const double farther = fmax(squares, nearest[rank]);
      nearest[rank] = fmin(squares, nearest[rank]);
      squares = farther;
    }
  }
  return log(nearest[NEIGHBOURS - 1]);
}

/* The cut that leaves the least variance within the two parts. */
static double find_cut(const double *values, const size_t *order, size_t count) {
  double mean = 0, below = 0, most = 0, cut = INFINITY;
  for (size_t i = 0; i < count; i++) mean += values[i] / (double)count;
  for (size_t i = 1; i < count; i++) {
    below += values[order[i - 1]] - mean;
    const double between = below * below / ((double)i * (double)(count - i));
    if (between <= most) continue;
    most = between;
    cut = values[order[i - 1]];
  }
  return cut;
}

/* k-means gives its centres to the farthest rows, so a fit with noise starts without them. The rows
 * are cut in two by the distance to their nearest neighbours, as in Byers and Raftery's cleaning.
 */
static gmmkl_status find_dense_rows(gmmkl_context *ctx, const gk_scaled_rows *points,
                                    gk_rows *dense) {
  const gk_rows *rows = points->rows;
  double *remoteness = GK_NEW(ctx, double, points->count);
  size_t *index = GK_NEW(ctx, size_t, points->count);
  for (size_t i = 0; i < points->count; i++) {
    GK_TRY(gk_poll(ctx, 4 * (double)(MOST_COMPARED * points->d)));
    remoteness[i] = log_remoteness(points, i);
  }
  GK_TRY(gk_order(ctx, remoteness, points->count, index));
  const double cut = find_cut(remoteness, index, points->count) + GK_ROUNDING_SLACK;
  *dense = (gk_rows){.data = rows->data, .weights = rows->weights};
  dense->data.index = index;
  dense->data.rows = 0;
  for (size_t i = 0; i < points->count; i++) {
    if (remoteness[i] <= cut) index[dense->data.rows++] = gk_position(&rows->data, i);
    if (i < rows->complete) dense->complete = dense->data.rows;
  }
  return GMMKL_OK;
}

gmmkl_status gk_search_rows_new(gmmkl_context *ctx, const gk_sample *sample,
                                const gk_columns *columns, const gk_rules *largest,
                                gk_search_rows *search_rows) {
  const size_t d = columns->d,
               quota = gk_max(1200,
                              16 * largest->k * (gk_stored_diagonal(largest->family) ? 4 : d + 1));
  *search_rows = (gk_search_rows){.columns = columns, .sample = sample, .subsample = sample};
  if (sample->rows.data.rows > 2 * quota) {
    gk_sample *subsample = GK_NEW(ctx, gk_sample, 1);
    GK_TRY(ctx->status);
    GK_TRY(gk_copy_evenly(ctx, &sample->rows, quota, 1, subsample));
    search_rows->subsample = subsample;
  }
  if (largest->k > 1) GK_TRY(gk_cut_into_cells(ctx, sample, columns, &search_rows->cells));
  const gk_rows *rows = &search_rows->subsample->rows;
  const bool whiten = largest->k > 1 && !gk_stored_diagonal(largest->family) && rows->data.rows > d;
  GK_TRY(gk_scale_rows_all_ways(ctx, rows, columns, whiten, search_rows->spaces));
  if (!largest->noise) return GMMKL_OK;
  gk_rows *dense = GK_NEW(ctx, gk_rows, 1);
  GK_TRY(ctx->status);
  GK_TRY(find_dense_rows(ctx, &search_rows->spaces[GK_BY_SPREAD], dense));
  return gk_scale_rows_all_ways(ctx, dense, columns, whiten, search_rows->dense);
}

gmmkl_status gk_make_start(gmmkl_context *ctx, const gk_search_rows *search_rows,
                           const gk_rules *rules, size_t index, uint64_t seed, gk_mixture *start) {
  static const struct {
    gk_space space;
    bool greedy;
    size_t updates;
  } kinds[] = {
      {GK_BY_WIDTH, true, 3},   {GK_HALF_WHITENED, true, 3}, {GK_WHITENED, true, 3},
      {GK_BY_SPREAD, true, 3},  {GK_WHITENED, false, 0},     {GK_HALF_WHITENED, false, 1},
      {GK_BY_SPREAD, false, 0}, {GK_WHITENED, true, 0},
  };
  const size_t kind = index % GK_COUNT(kinds), k = rules->k;
  const gk_kmeans_style style = {kinds[kind].greedy ? 2 + (size_t)log((double)k) : 0,
                                 kinds[kind].updates};
  /* A wide cluster may look like noise, so every third start has all the rows. */
  const bool dense = search_rows->dense->count >= 2 * k && index % 3 < 2;
  const gk_scaled_rows *points =
      &(dense ? search_rows->dense : search_rows->spaces)[kinds[kind].space];
  const gk_mark mark = gk_mark_now(ctx);
  uint32_t *labels = GK_NEW(ctx, uint32_t, points->count);
  gk_random random = gk_random_stream(seed, index);
  GK_TRY(gk_kmeans(ctx, points, k, style, &random, labels));
  GK_TRY(gk_mixture_from_labels(ctx, points->rows, labels, search_rows->columns, rules, 1, start));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
