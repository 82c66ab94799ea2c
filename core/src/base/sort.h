#ifndef GK_SORT_H
#define GK_SORT_H

#include "base/context.h"

/* Fills `order` with 0 to count - 1, so that the keys ascend. Equal keys keep their order. */
gmmkl_status gk_order(gmmkl_context *ctx, const double *keys, size_t count, size_t *order);

#endif
