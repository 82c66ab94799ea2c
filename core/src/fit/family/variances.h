/* The variances of k components along d given axes. */
#ifndef GK_VARIANCES_H
#define GK_VARIANCES_H

#include <stddef.h>

/* Axis j of component c is at [c * d + j]. */
typedef struct {
  size_t k, d;
  const double *shares;
  double *spreads, *floors; /* the scatter along each axis, and the least variance; both above 0 */
  double *variances;
  double *volumes; /* k: where to start, up to a common factor; a rule may change them */
} gk_variances;

/* Writes the variances v that make the sum of share (log v + spread / v) least. */
typedef void (*gk_variance_rule)(gk_variances *p);

void gk_free_variances(gk_variances *p);
void gk_equal_variances(gk_variances *p);
void gk_equal_volume_variances(gk_variances *p);

/* One step each for the shape and the volumes, which is exact if the spreads are proportional. */
void gk_proportional_variances(gk_variances *p);

#endif
