#include "kernels/normal.h"

#include <float.h>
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

/* Gamma(a + 1/2) / Gamma(a). From 100 on, the series errs by less than 1e-11. */
static double half_gamma_ratio(double a) {
  if (a < 100) return tgamma(a + 0.5) / tgamma(a);
  return sqrt(a) * (1 + (-0.125 + (1 / 128.0 + 5 / 1024.0 / a) / a) / a);
}

/* The incomplete beta integral over x^a (1 - x)^b, as a continued fraction by Lentz's method. It
 * converges fast for x below (a + 1) / (a + b + 2). */
static double beta_fraction(double a, double b, double x) {
  double value = a, above = 1, below = 0;
  for (int n = 1; n < 1000; n++) {
    const double m = floor(n / 2.0);
    const double term = (n % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x / (a + n - 1) / (a + n);
    above = 1 + term / above;
    below = 1 / (1 + term * below);
    value *= above * below;
    if (n % 2 && fabs(above * below - 1) < 1e-14) break;
  }
  return 1 / value;
}

/* Newton's method on the log of the tail against log t, which is concave, from Wallace's
 * approximation. Past 1e7 degrees of freedom that is nearer than the fraction's rounding. */
double gk_student_quantile(double p, double freedom) {
  const double normal = gk_normal_quantile(p), wanted = fmin(p, 1 - p), a = freedom / 2;
  if (p == 0.5 || isinf(freedom)) return normal;
  const double z = normal * (8 * freedom + 3) / (8 * freedom + 1);
  double t = fmin(sqrt(freedom * expm1(z * z / freedom)), 1 / wanted);
  for (int step = 0; freedom < 1e7 && step < 30; step++) {
    const double odds = t * t / freedom, y = odds / (1 + odds);
    const double slope = half_gamma_ratio(a) * sqrt(y / acos(-1)) * exp(-a * log1p(odds));
    const double tail = y > 1.5 / (a + 2.5) ? slope * beta_fraction(a, 0.5, 1 / (1 + odds)) / 2
                                            : (1 - slope * beta_fraction(0.5, a, y)) / 2;
    const double change = log(tail / wanted) * tail / slope;
    t *= exp(change);
    if (fabs(change) < 1e-6) break;
  }
  return copysign(t, normal);
}

/* lgamma() writes a global, so threads cannot share it. Gamma(3/2) is the root of pi, over 2. */
gk_chi_square gk_chi_square_of(size_t d) {
  gk_chi_square chi = {0.5 * (double)d, d % 2 ? log(0.5 * sqrt(acos(-1))) : 0};
  for (size_t i = d; i > 2; i -= 2) chi.log_gamma += log(0.5 * (double)i);
  return chi;
}

/* With s the depth and T(a) = e^-s s^a / Gamma(a + 1), the lower tail is T(d/2) + T(d/2 + 1) + ...
 * The upper tail is T(d/2 - 1) + T(d/2 - 2) + ... down to T(0), or to T(1/2) and then erfc(sqrt s).
 * Whichever series has falling terms is used. */
double gk_chi_square_tail(gk_chi_square chi, double depth) {
  if (depth <= 0 || depth > 1e300) return depth <= 0;
  double a = chi.shape, term = exp(a * log(depth) - depth - chi.log_gamma), sum = 0;
  if (depth < a) {
    while (term > DBL_EPSILON * sum) {
      sum += term;
      term *= depth / ++a;
    }
    return 1 - sum;
  }
  while (a >= 1 && term > DBL_EPSILON * sum) sum += term *= a-- / depth;
  return a == 0.5 ? sum + erfc(sqrt(depth)) : sum;
}
