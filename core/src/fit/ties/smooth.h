/* Smoothed rows, on which fits are searched and compared. The rows of each tie are spread over the
 * quantiles of a Gaussian about its value. That erases the comb of a rounded column, keeps a
 * mixture of Gaussians one, and leaves no spike to win. */
#ifndef GK_SMOOTH_H
#define GK_SMOOTH_H

#include "fit/data/columns.h"

/* The sample itself, if no column has ties. `k` is the most components that will be fitted. */
gmmkl_status gk_smooth(gmmkl_context *ctx, const gk_sample *sample, const gk_columns *columns,
                       size_t k, const gk_sample **smoothed);

#endif
