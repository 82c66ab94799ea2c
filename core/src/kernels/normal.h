/* The standard normal distribution and Student's, one number at a time. */
#ifndef GK_NORMAL_H
#define GK_NORMAL_H

#define GK_LOG_2PI 1.8378770664093454836

double gk_normal_cdf(double x);

/* For p strictly between 0 and 1. */
double gk_normal_quantile(double p);

/* For p from 1e-150 to below 1, and any `freedom` from 1 to infinity, whole or not. The relative
 * error is below 1e-7. */
double gk_student_quantile(double p, double freedom);

#endif
