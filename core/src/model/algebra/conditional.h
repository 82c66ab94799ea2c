#ifndef GK_CONDITIONAL_H
#define GK_CONDITIONAL_H

#include "model/mixture.h"

/* Conditions one full Gaussian on its first `given` variables, and writes the others as component c
 * of `rest`, factored. `factor` is the lower Cholesky factor of all, and `mean` that of the others.
 * `residual` holds the given values less their means, and is overwritten. The log density of the
 * given values is added to the component's weight, which holds a logarithm. */
gmmkl_status gk_condition(gmmkl_context *ctx, const double *factor, size_t given, double *residual,
                          const double *mean, gk_mixture *rest, size_t c);

#endif
