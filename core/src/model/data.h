/* Reading a host's rows through their view. */
#ifndef GK_DATA_H
#define GK_DATA_H

#include "base/text.h"
#include "model/variables.h"

static inline size_t gk_position(const gmmkl_data *data, size_t row) {
  return data->index ? data->index[row] : row;
}

static inline gk_variables gk_columns_of(const gmmkl_data *data) {
  return (gk_variables){data->d, data->names, .label = data->label ? data->label : "data"};
}

static inline gk_text gk_data_name(const gmmkl_data *data) {
  return gk_label(data->label, "the data");
}

/* A view of d columns that follow one another in `numbers`. */
gmmkl_status gk_view_columns(gmmkl_context *ctx, const double *numbers, size_t rows, size_t d,
                             gmmkl_data *data);

/* A view of `count` columns, in the order of `positions` (NULL for the first ones). Refuses one
 * that holds no numbers. */
gmmkl_status gk_pick_columns(gmmkl_context *ctx, const gmmkl_data *data, const size_t *positions,
                             size_t count, gmmkl_data *result);

/* The columns that hold the variables, in their order. */
gmmkl_status gk_columns_for(gmmkl_context *ctx, gk_variables variables, const gmmkl_data *data,
                            gmmkl_data *result);

/* Copies `count` rows of one column, and repeats the first up to a whole tile. */
void gk_load_column(const gmmkl_data *data, const double *column, size_t from, size_t count,
                    double *out);

/* The same for all columns, as a block. */
void gk_load_block(const gmmkl_data *data, size_t from, size_t count, double *block);

/* A quick test that may also fail for huge finite values. */
bool gk_surely_finite(const double *values, size_t count);

gmmkl_status gk_refuse_infinite(gmmkl_context *ctx, const gmmkl_data *data, size_t row, size_t j);

#endif
