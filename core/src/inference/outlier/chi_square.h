/* How far a standard normal vector of d variables lies from 0. */
#ifndef GK_CHI_SQUARE_H
#define GK_CHI_SQUARE_H

#include <stddef.h>

typedef struct {
  double shape;     /* d / 2 */
  double log_gamma; /* of shape + 1 */
} gk_chi_square;

gk_chi_square gk_chi_square_of(size_t d);

/* The chance that half the squared length exceeds `depth`: that the log density is more than
 * `depth` below its peak. */
double gk_chi_square_tail(gk_chi_square chi, double depth);

#endif
