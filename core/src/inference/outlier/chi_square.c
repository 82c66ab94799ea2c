/* With s the depth and T(a) = e^-s s^a / Gamma(a + 1), the lower tail is T(d/2) + T(d/2 + 1) + ...
 * The upper tail is T(d/2 - 1) + T(d/2 - 2) + ... down to T(0), or to T(1/2) and then erfc(sqrt s).
 * Whichever series has falling terms is used. */
#include "inference/outlier/chi_square.h"

#include <float.h>
#include <math.h>

/* lgamma() writes a global, so threads cannot share it. Gamma(3/2) is the root of pi, over 2. */
gk_chi_square gk_chi_square_of(size_t d) {
  gk_chi_square chi = {0.5 * (double)d, d % 2 ? log(0.5 * sqrt(acos(-1))) : 0};
  for (size_t i = d; i > 2; i -= 2) chi.log_gamma += log(0.5 * (double)i);
  return chi;
}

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
