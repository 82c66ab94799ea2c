/* The rows that a fit works on. */
#ifndef GK_ROWS_H
#define GK_ROWS_H

#include "model/data.h"

/* Complete rows come first, and then the others by their pattern of missing values. Rows of weight
 * 0, and rows that hold nothing, are left out. */
typedef struct {
  gmmkl_data data;
  const double *weights; /* read like a column; NULL for all ones */
  size_t complete, left_out;
} gk_rows;

static inline double gk_value_at(const gk_rows *rows, size_t i, size_t j) {
  return rows->data.columns[j][gk_position(&rows->data, i)];
}
static inline double gk_weight_at(const gk_rows *rows, size_t i) {
  return rows->weights ? rows->weights[gk_position(&rows->data, i)] : 1;
}

/* Whether an array of `count` can be read like a column of the data. */
bool gk_covers_rows(const gmmkl_data *data, size_t count);

/* Sets the data and the weights from the option "weights", refuses columns of text, and leaves
 * out row numbers. The rows are then still to be arranged. */
gmmkl_status gk_bind_rows(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_value *weights,
                          gk_rows *rows);

/* The first two of those, where the option can only be a column or absent. */
gmmkl_status gk_bind_weight_column(gmmkl_context *ctx, const gmmkl_data *data,
                                   const gmmkl_value *choice, gk_rows *rows);

/* Refuses infinite values and bad weights, and puts the rows in order. Clean data need no memory.
 */
gmmkl_status gk_arrange_rows(gmmkl_context *ctx, gk_rows *rows);

#endif
