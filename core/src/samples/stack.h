/* Two samples as one table. */
#ifndef GK_STACK_H
#define GK_STACK_H

#include "model/data.h"

static inline const gmmkl_categories *gk_text_of(const gmmkl_data *data, size_t j) {
  return data->categories && data->categories[j].codes ? &data->categories[j] : NULL;
}

/* Column j's numbers or codes. NULL if it has neither, as a date has. */
static inline const double *gk_cells_of(const gmmkl_data *data, size_t j) {
  return gk_text_of(data, j) ? data->categories[j].codes : data->columns[j];
}

gmmkl_status gk_without_column(gmmkl_context *ctx, size_t j, gmmkl_data *data);

/* The rows of x and then of y, in the columns that both have. */
gmmkl_status gk_stack(gmmkl_context *ctx, gmmkl_data x, gmmkl_data y, gmmkl_data *stacked);

#endif
