#ifndef GK_LEVEL_MASS_H
#define GK_LEVEL_MASS_H

#include "model/mixture.h"

/* A mixture of one variable is followed this much more finely, since a component has just two rays.
 * Many components together have many. */
static inline double gk_fineness(const gk_mixture *m) {
  return m->d == 1 ? fmax(1, fmin(64, 2048 / (double)m->k)) : 1;
}

/* For each of `count` falling levels, adds to `mass` the Gaussians' mass where their log density is
 * no higher. A level's result does not depend on the others, beyond 1e-10 of it. */
gmmkl_status gk_mass_below(gmmkl_context *ctx, const gk_mixture *m, const double *levels,
                           size_t count, double *mass);

#endif
