/* The standard normal distribution, Student's and chi-square, one number at a time. */
#ifndef GK_NORMAL_H
#define GK_NORMAL_H

#include <stddef.h>

#define GK_LOG_2PI 1.8378770664093454836

double gk_normal_cdf(double x);

/* For p strictly between 0 and 1. */
double gk_normal_quantile(double p);

/* For p from 1e-150 to below 1, and any `freedom` from 1 to infinity, whole or not. The relative
 * error is below 1e-7. */
double gk_student_quantile(double p, double freedom);

/* How far a standard normal vector of d variables lies from 0. */
typedef struct {
  double shape;     /* d / 2 */
  double log_gamma; /* of shape + 1 */
} gk_chi_square;

gk_chi_square gk_chi_square_of(size_t d);

/* The chance that half the squared length exceeds `depth`: that the log density is more than
 * `depth` below its peak. */
double gk_chi_square_tail(gk_chi_square chi, double depth);

#endif
