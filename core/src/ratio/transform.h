/* Evening out skewed and heavy-tailed columns. An increasing map of a column changes no divergence,
 * but it may leave a shape that a few Gaussians can follow. */
#ifndef GK_TRANSFORM_H
#define GK_TRANSFORM_H

#include "samples/pool.h"

/* The parameters of each column's map. */
enum { GK_MAP_PARAMETERS = 2 };

/* Gives the same pool with each column x replaced by asinh((x - centre) / scale), Johnson's family,
 * whose limits are the logarithm and the identity. The map is the one that makes the column's
 * quantiles most nearly normal. `log_slope` is the mean over the rows of its log Jacobian. */
gmmkl_status gk_transform_pool(gmmkl_context *ctx, const gk_pool *pool, gk_pool *transformed,
                               double *log_slope);

#endif
