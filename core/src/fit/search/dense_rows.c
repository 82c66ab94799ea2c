#include "fit/search/dense_rows.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"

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

gmmkl_status gk_find_dense_rows(gmmkl_context *ctx, const gk_scaled_rows *points, gk_rows *dense) {
  const gk_rows *rows = points->rows;
  double *remoteness = GK_NEW(ctx, double, points->count);
  size_t *index = GK_NEW(ctx, size_t, points->count);
  for (size_t i = 0; i < points->count; i++) {
    GK_TRY(gk_poll(ctx, 4 * (double)(MOST_COMPARED * points->d)));
    remoteness[i] = log_remoteness(points, i);
  }
  GK_TRY(gk_order(ctx, remoteness, points->count, index));
  const double cut = find_cut(remoteness, index, points->count) + 1e-9;
  *dense = (gk_rows){.data = rows->data, .weights = rows->weights};
  dense->data.index = index;
  dense->data.rows = 0;
  for (size_t i = 0; i < points->count; i++) {
    if (remoteness[i] <= cut) index[dense->data.rows++] = gk_position(&rows->data, i);
    if (i < rows->complete) dense->complete = dense->data.rows;
  }
  return GMMKL_OK;
}
