/* The gradient of KL in the weights, means and covariances of one of its two mixtures. */
#ifndef GK_GRADIENT_H
#define GK_GRADIENT_H

#include "divergence/pair/pair.h"

/* The numbers in a gradient: the weights', the means' and the covariances', and then KL itself. */
static inline size_t gk_gradient_size(const gk_mixture *m) {
  return m->k * (1 + m->d + m->cells) + 1;
}

/* `of` is one of the pair's sides. `slope` and its standard errors start at 0. */
gmmkl_status gk_kl_gradient(gmmkl_context *ctx, const gk_pair *pair, const gk_side *of,
                            double *slope, double *errors, size_t *draws);

#endif
