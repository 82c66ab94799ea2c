#include "fit/data/rows.h"

#include <math.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/random.h"
#include "fit/data/identifiers.h"
#include "kernels/kernels.h"

static const double LARGEST_WEIGHT = 1e100;

gmmkl_status gk_bind_weight_column(gmmkl_context *ctx, const gmmkl_data *data,
                                   const gmmkl_value *choice, gk_rows *rows) {
  *rows = (gk_rows){0};
  if (choice->kind == GMMKL_ABSENT) return gk_pick_columns(ctx, data, NULL, data->d, &rows->data);
  const size_t *chosen = NULL;
  gmmkl_data column;
  GK_TRY(gk_find_variables(ctx, gk_columns_of(data), gk_option_name(ctx, GK_WEIGHTS), choice,
                           &chosen));
  GK_TRY(gk_pick_columns(ctx, data, chosen, 1, &column));
  size_t *others = GK_NEW(ctx, size_t, data->d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j + 1 < data->d; j++) others[j] = j < *chosen ? j : j + 1;
  rows->weights = column.columns[0];
  return gk_pick_columns(ctx, data, others, data->d - 1, &rows->data);
}

bool gk_covers_rows(const gmmkl_data *data, size_t count) {
  for (size_t i = 0; data->index && i < data->rows; i++)
    if (data->index[i] >= count) return false;
  return data->index || count == data->rows;
}

bool gk_weights_name_a_column(const gmmkl_data *data, const gmmkl_value *weights) {
  return weights->count == 1 && (weights->kind == GMMKL_WORDS || (weights->kind == GMMKL_NUMBERS &&
                                                                  data->d > 1 && data->rows != 1));
}

gmmkl_status gk_check_weight_count(gmmkl_context *ctx, const gmmkl_data *data,
                                   const gmmkl_value *weights) {
  if (weights->kind == GMMKL_NUMBERS && gk_covers_rows(data, weights->count)) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                 "\"%s\" must be a column of %s, or a number for each of its %zu rows, not %s",
                 gk_option_name(ctx, GK_WEIGHTS), gk_data_name(data).text, data->rows,
                 gk_describe(weights).text);
}

static gmmkl_status bind_weights(gmmkl_context *ctx, const gmmkl_data *data,
                                 const gmmkl_value *weights, gk_rows *rows) {
  if (weights->kind == GMMKL_ABSENT || gk_weights_name_a_column(data, weights))
    return gk_bind_weight_column(ctx, data, weights, rows);
  GK_TRY(gk_check_weight_count(ctx, data, weights));
  *rows = (gk_rows){.weights = weights->numbers};
  return gk_pick_columns(ctx, data, NULL, data->d, &rows->data);
}

gmmkl_status gk_bind_rows(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_value *weights,
                          gk_rows *rows) {
  GK_TRY(bind_weights(ctx, data, weights, rows));
  return gk_leave_out_row_numbers(ctx, &rows->data);
}

gmmkl_status gk_check_weights(gmmkl_context *ctx, const gk_rows *rows, bool *all_positive) {
  *all_positive = true;
  for (size_t i = 0; rows->weights && i < rows->data.rows; i++) {
    const double weight = gk_weight_at(rows, i);
    if (!(weight >= 0 && weight <= LARGEST_WEIGHT))
      return gk_fail(
          ctx, GMMKL_BAD_DATA, "\"%s\" must be numbers from 0 to %g, but row %zu of %s has %s",
          gk_option_name(ctx, GK_WEIGHTS), LARGEST_WEIGHT, gk_position(&rows->data, i) + 1,
          gk_data_name(&rows->data).text, gk_number(weight).text);
    *all_positive = *all_positive && weight > 0;
  }
  return GMMKL_OK;
}

static bool surely_complete(gmmkl_context *ctx, const gmmkl_data *data) {
  double gathered[GK_STRETCH_ROWS];
  for (size_t j = 0; j < data->d; j++)
    for (size_t from = 0; from < data->rows; from += GK_STRETCH_ROWS) {
      const size_t count = gk_min(GK_STRETCH_ROWS, data->rows - from);
      if (data->index) gk_load_column(data, data->columns[j], from, count, gathered);
      if (!gk_surely_finite(data->index ? gathered : data->columns[j] + from, count) ||
          gk_poll(ctx, 4 * (double)count) != GMMKL_OK)
        return false;
    }
  return true;
}

/* Patterns are hashed into buckets. Two that share one are merely less well grouped. */
enum { COMPLETE = 0, LEFT_OUT = 4095, BUCKETS };

static gmmkl_status find_bucket(gmmkl_context *ctx, const gk_rows *rows, size_t i,
                                uint16_t *bucket) {
  *bucket = LEFT_OUT;
  if (gk_weight_at(rows, i) == 0) return GMMKL_OK;
  size_t lacking = 0;
  uint64_t hash = 0;
  for (size_t j = 0; j < rows->data.d; j++) {
    const double value = gk_value_at(rows, i, j);
    if (isinf(value)) return gk_refuse_infinite(ctx, &rows->data, i, j);
    if (!isnan(value)) continue;
    lacking++;
    hash = gk_child_seed(hash, j);
  }
  if (lacking < rows->data.d) *bucket = lacking ? (uint16_t)(1 + hash % (LEFT_OUT - 1)) : COMPLETE;
  return gk_poll(ctx, 10 * (double)rows->data.d);
}

gmmkl_status gk_arrange_rows(gmmkl_context *ctx, gk_rows *rows) {
  const size_t n = rows->data.rows;
  bool all_positive = true;
  GK_TRY(gk_check_weights(ctx, rows, &all_positive));
  rows->complete = n;
  if (all_positive && surely_complete(ctx, &rows->data)) return GMMKL_OK;

  size_t *index = GK_NEW(ctx, size_t, n);
  const gk_mark mark = gk_mark_now(ctx);
  uint16_t *buckets = GK_NEW(ctx, uint16_t, n);
  size_t *starts = GK_NEW(ctx, size_t, BUCKETS + 1);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) {
    GK_TRY(find_bucket(ctx, rows, i, buckets + i));
    starts[buckets[i] + 1]++;
  }
  for (size_t bucket = 1; bucket < BUCKETS; bucket++) starts[bucket] += starts[bucket - 1];
  rows->complete = starts[COMPLETE + 1];
  rows->left_out = n - starts[LEFT_OUT];
  rows->data.rows = starts[LEFT_OUT];
  for (size_t i = 0; i < n; i++) index[starts[buckets[i]]++] = gk_position(&rows->data, i);
  rows->data.index = index;
  gk_release(ctx, mark);
  return GMMKL_OK;
}

bool gk_same_row(const gk_rows *rows, size_t a, size_t b) {
  for (size_t j = 0; j < rows->data.d; j++) {
    const double x = gk_value_at(rows, a, j), y = gk_value_at(rows, b, j);
    if (x != y && !(isnan(x) && isnan(y))) return false;
  }
  return true;
}

gmmkl_status gk_count_distinct(gmmkl_context *ctx, const gk_rows *rows, size_t enough,
                               size_t *count) {
  size_t *seen = GK_NEW(ctx, size_t, enough);
  *count = 0;
  for (size_t i = 0; i < rows->data.rows && *count < enough; i++) {
    GK_TRY(gk_poll(ctx, (double)(10 * *count + rows->data.d)));
    size_t twin = 0;
    while (twin < *count && !gk_same_row(rows, i, seen[twin])) twin++;
    if (twin == *count) seen[(*count)++] = i;
  }
  return ctx->status;
}
