#ifndef GK_LEVEL_MASS_H
#define GK_LEVEL_MASS_H

#include "model/mixture.h"

/* A mixture of one variable is followed this much more finely, since it has just two rays. */
static inline double gk_fineness(size_t d) { return d == 1 ? 64 : 1; }

/* For each of `count` falling levels, adds to `mass` the Gaussians' mass where their log density is
 * no higher. A level's result does not depend on the others, beyond 1e-10 of it. */
gmmkl_status gk_mass_below(gmmkl_context *ctx, const gk_mixture *m, const double *levels,
                           size_t count, double *mass);

#endif
