/* The rows that a fit works on. */
#ifndef GK_ROWS_H
#define GK_ROWS_H

#include "kernels/kernels.h"
#include "model/data.h"

/* Rows that are worked on together, while they stay in the second cache. */
enum { GK_STRETCH_ROWS = 8 * GK_BLOCK };

/* The label of a row that belongs to no class. */
#define GK_UNLABELLED UINT32_MAX

/* Complete rows come first, and then the others by their pattern of missing values. Rows of weight
 * 0, and rows that hold nothing, are left out. */
typedef struct {
  gmmkl_data data;
  const double *weights; /* read like a column; NULL for all ones */
  size_t complete, left_out;
  const uint32_t *labels; /* read like a column: the component that holds each row; or NULL */
} gk_rows;

static inline double gk_value_at(const gk_rows *rows, size_t i, size_t j) {
  return rows->data.columns[j][gk_position(&rows->data, i)];
}
static inline double gk_weight_at(const gk_rows *rows, size_t i) {
  return rows->weights ? rows->weights[gk_position(&rows->data, i)] : 1;
}

/* Of the first `count` rows. */
static inline double gk_total_weight(const gk_rows *rows, size_t count) {
  double total = 0;
  for (size_t i = 0; i < count; i++) total += gk_weight_at(rows, i);
  return total;
}

static inline gmmkl_data gk_complete_rows(const gk_rows *rows) {
  gmmkl_data complete = rows->data;
  complete.rows = rows->complete;
  return complete;
}

/* A view of `count` rows, whose positions it writes to `index`. */
static inline gmmkl_data gk_stretch_of(const gk_rows *rows, size_t from, size_t count,
                                       size_t *index) {
  gmmkl_data stretch = rows->data;
  for (size_t i = 0; i < count; i++) index[i] = gk_position(&rows->data, from + i);
  stretch.rows = count;
  stretch.index = index;
  return stretch;
}

/* In a block of log terms, leaves a labelled row none but its own component's. */
static inline void gk_hold_labelled(const gk_rows *rows, size_t from, size_t count, size_t classes,
                                    double *terms) {
  for (size_t i = 0; rows->labels && i < count; i++) {
    const uint32_t own = rows->labels[gk_position(&rows->data, from + i)];
    for (size_t c = 0; own != GK_UNLABELLED && c < classes; c++)
      if (c != own) terms[c * GK_BLOCK + i] = GK_LOWEST_LOG;
  }
}

/* Whether an array of `count` can be read like a column of the data. */
bool gk_covers_rows(const gmmkl_data *data, size_t count);

/* The option "weights" names a column, or else it must have a number for each row. */
bool gk_weights_name_a_column(const gmmkl_data *data, const gmmkl_value *weights);
gmmkl_status gk_check_weight_count(gmmkl_context *ctx, const gmmkl_data *data,
                                   const gmmkl_value *weights);
gmmkl_status gk_check_weights(gmmkl_context *ctx, const gk_rows *rows, bool *all_positive);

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

bool gk_same_row(const gk_rows *rows, size_t a, size_t b);

/* Counts distinct rows, up to `enough`. */
gmmkl_status gk_count_distinct(gmmkl_context *ctx, const gk_rows *rows, size_t enough,
                               size_t *count);

#endif
