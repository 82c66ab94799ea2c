/* The standard normal distribution, one number at a time. */
#ifndef GK_NORMAL_H
#define GK_NORMAL_H

#define GK_LOG_2PI 1.8378770664093454836

double gk_normal_cdf(double x);

/* For p strictly between 0 and 1. */
double gk_normal_quantile(double p);

#endif
