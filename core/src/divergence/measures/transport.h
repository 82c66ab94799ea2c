/* The transportation problem, solved exactly. */
#ifndef GK_TRANSPORT_H
#define GK_TRANSPORT_H

#include "base/context.h"

/* The least cost of moving the masses `supply` to the masses `demand`, which have the same sum.
 * `costs` is rows x columns, row-major, finite and not negative. */
gmmkl_status gk_transport(gmmkl_context *ctx, const double *costs, size_t rows,
                          const double *supply, size_t columns, const double *demand,
                          double *total);

#endif
