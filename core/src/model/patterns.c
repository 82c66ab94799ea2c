#include "model/patterns.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

static bool lacks(const gmmkl_data *data, size_t row, size_t j) {
  return isnan(data->columns[j][gk_position(data, row)]);
}

/* One step of a radix sort: moves the rows that lack variable j to the end, in their order. */
static bool move_gaps_last(const gmmkl_data *data, size_t j, size_t *order, size_t *spare) {
  size_t held = 0, lacking = 0;
  for (size_t i = 0; i < data->rows; i++)
    if (lacks(data, order[i], j))
      spare[lacking++] = order[i];
    else
      order[held++] = order[i];
  memcpy(order + held, spare, lacking * sizeof(size_t));
  return lacking > 0;
}

gmmkl_status gk_find_patterns(gmmkl_context *ctx, const gmmkl_data *data, gk_patterns *patterns) {
  const size_t rows = data->rows;
  size_t *order = GK_NEW(ctx, size_t, rows), *index = GK_NEW(ctx, size_t, rows);
  size_t *starts = GK_NEW(ctx, size_t, rows + 1), *gappy = GK_NEW(ctx, size_t, data->d);
  GK_TRY(ctx->status);
  size_t gappy_count = 0, count = 0;
  for (size_t i = 0; i < rows; i++) order[i] = i;
  for (size_t j = 0; j < data->d; j++) {
    if (move_gaps_last(data, j, order, index)) gappy[gappy_count++] = j;
    GK_TRY(gk_poll(ctx, 10 * (double)rows));
  }
  for (size_t i = 0; i < rows; i++) {
    bool same = i > 0;
    for (size_t at = 0; same && at < gappy_count; at++)
      same = lacks(data, order[i], gappy[at]) == lacks(data, order[i - 1], gappy[at]);
    if (!same) starts[count++] = i;
    index[i] = gk_position(data, order[i]);
    if (i % 1024 == 0) GK_TRY(gk_poll(ctx, 1e4 * (double)(1 + gappy_count)));
  }
  starts[count] = rows;
  *patterns = (gk_patterns){*data, order, count > 0 ? starts[1] : 0, count, starts};
  patterns->data.index = index;
  for (size_t at = 0; at < gappy_count; at++)
    if (lacks(data, order[0], gappy[at])) patterns->complete = 0;
  return GMMKL_OK;
}
