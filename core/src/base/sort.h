#ifndef GK_SORT_H
#define GK_SORT_H

#include "base/context.h"

/* Fills `order` with 0 to count - 1, so that the keys ascend. Equal keys keep their order. */
gmmkl_status gk_order(gmmkl_context *ctx, const double *keys, size_t count, size_t *order);

/* Ascending, in place. */
gmmkl_status gk_sort_values(gmmkl_context *ctx, double *values, size_t count);

#endif
