/* Cutting a component's rows in two, across their longest axis. */
#ifndef GK_SPLIT_H
#define GK_SPLIT_H

#include "fit/search/scaled_rows.h"

/* Labels the points of class a or b as 0 or 1, and the others GK_UNLABELLED. `promise` is about the
 * log-likelihood that two components would gain: 0 for a Gaussian, and negative if no cut exists.
 */
gmmkl_status gk_find_halves(gmmkl_context *ctx, const gk_scaled_rows *points, const double *classes,
                            size_t a, size_t b, uint32_t *halves, double *promise);

#endif
