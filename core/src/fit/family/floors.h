/* Keeping a covariance S above a diagonal matrix F of variances. */
#ifndef GK_FLOORS_H
#define GK_FLOORS_H

#include "model/mixture.h"

/* Below this share of its own variances, a direction is lost in the rounding of the sums. */
#define GK_LEAST_SHARE 1e-12

/* A variance per column, for each component. */
typedef struct {
  const double *variances;
  size_t stride; /* 0 if all components have the same, as they do in a shared family */
} gk_floors;

static inline const double *gk_floors_of(gk_floors floors, size_t c) {
  return floors.variances + c * floors.stride;
}

/* Raises component c's covariance to the floors in the directions where it lies below them, and
 * factors it. This is the likelihood's exact maximum under S >= F, so EM still never descends, and
 * a covariance that clears the floors is not touched. */
gmmkl_status gk_apply_floors(gmmkl_context *ctx, gk_mixture *m, size_t c, const double *floors);

/* For a factored full covariance: whether a multiple of it surely clears the floors; and the least
 * multiple, from the given one up, that does. */
bool gk_clears_floors(const gk_mixture *m, size_t c, double multiple, const double *floors);
gmmkl_status gk_raise_multiple(gmmkl_context *ctx, const gk_mixture *m, size_t c,
                               const double *floors, double *multiple);

/* The number of directions in which the factored component c is less than twice the floors. */
gmmkl_status gk_count_floored(gmmkl_context *ctx, const gk_mixture *m, size_t c,
                              const double *floors, size_t *count);

#endif
