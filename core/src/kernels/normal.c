#include "kernels/normal.h"

#include <math.h>

double gk_normal_cdf(double x) { return 0.5 * erfc(-x * sqrt(0.5)); }

/* Newton's method on log cdf, which is concave, from the tail's leading terms. */
static double lower_quantile(double p) {
  const double t = -2 * log(p);
  double x = -sqrt(fmax(t - log(t) - GK_LOG_2PI, 0));
  for (int step = 0; step < 12; step++) {
    const double cdf = fmax(gk_normal_cdf(x), 0x1p-1074);
    const double change = log(cdf / p) * exp(log(cdf) + 0.5 * (x * x + GK_LOG_2PI));
    x -= change;
    if (fabs(change) < 1e-9) break;
  }
  return x;
}

double gk_normal_quantile(double p) {
  return p <= 0.5 ? lower_quantile(p) : -lower_quantile(1 - p);
}
