/* exp, log and the normal quantile, and the two vector operations of linear algebra. Polynomials
 * are Chebyshev fits (mpmath's chebyfit), highest power first. */
#include "kernels/normal.h"

/* The high part ends in zero bits, so its product with an exponent is exact. */
static const double LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33;

/* An even and an odd chain, which halves the wait on each fused operation. */
INLINE vec vpolynomial(vec x, const double *coefficients, size_t count) {
  const vec square = vmul(x, x);
  vec a = vset(coefficients[0]), b = vset(coefficients[1]);
  UNROLLED(i, 1, count / 2) {
    a = vfma(a, square, vset(coefficients[2 * i]));
    b = vfma(b, square, vset(coefficients[2 * i + 1]));
  }
  const vec sum = vfma(a, x, b);
  return count % 2 ? vfma(sum, x, vset(coefficients[count - 1])) : sum;
}

/* exp x = power * exp(rest), where power = 2^n and |rest| <= ln(2) / 2. A processor does not look
 * far enough ahead to overlap whole exponentials, so hot loops take the two halves apart. */
typedef struct {
  vec power, rest;
} exp_parts;

INLINE exp_parts begin_exp(vec x) {
  /* Adding this rounds to a whole number, and leaves the biased exponent in the low bits. */
  const vec rounder = vset(0x1.8p52 + 1023), least = vset(GK_EXP_FLOOR);
  const vec rounded = vfma(x, vset(0x1.71547652b82fep0), rounder), n = vsub(rounded, rounder);
  const vec rest = vfma(n, vset(-LN2_LOW), vfma(n, vset(-LN2_HIGH), x));
  return (exp_parts){vwhere_above(x, least, vshift_to_exponent(rounded)),
                     vwhere_above(x, least, rest)};
}

/* exp r = 1 + r + r^2 p(r). */
INLINE vec finish_exp(exp_parts x) {
  static const double p[] = {2.510038549551032e-08,  2.7620088445409746e-07, 2.7557268459997064e-06,
                             2.4801521295954376e-05, 0.00019841269863053618, 0.0013888888917213717,
                             0.008333333333330062,   0.04166666666662413,    0.16666666666666669,
                             0.5000000000000001};
  return vfma(vfma(vpolynomial(x.rest, p, 10), vmul(x.rest, x.rest), x.rest), x.power, x.power);
}

INLINE vec vexp(vec x) { return finish_exp(begin_exp(x)); }

/* log x = n ln(2) + 2 atanh s, with x = 2^n m, m within a factor sqrt(2) of 1, and
 * s = (m - 1) / (m + 1). As 2 s = f - s f for f = m - 1, the leading term is exact. */
INLINE vec vlog(vec x) {
  static const double p[] = {0.14616585424888623, 0.15331710618210773, 0.18182889455674947,
                             0.22222211130259878, 0.2857142862600327,  0.39999999999899444,
                             0.666666666666667};
  const vec one = vset(1), whole = vset(0x1p52);
  const vec exponent =
      vshift_from_exponent(vadd_bits(x, vsub_bits(one, vset(0x1.6a09e667f3bcdp-1))));
  const vec n = vsub(vadd_bits(exponent, whole), vset(0x1p52 + 1023));
  const vec f = vsub(vadd_bits(vsub_bits(x, vshift_to_exponent(exponent)), one), one);
  const vec s = vdiv(f, vadd(f, vset(2))), z = vmul(s, s);
  const vec rest = vfma(s, vsub(vmul(z, vpolynomial(z, p, 7)), f), vmul(n, vset(LN2_LOW)));
  return vfma(n, vset(LN2_HIGH), vadd(f, rest));
}

KERNEL void exp_each(const double *x, size_t rows, double *out) {
  for (size_t i = 0; i < rows; i += LANES) vstore(out + i, vexp(vload(x + i)));
}

KERNEL void log_each(const double *x, size_t rows, double *out) {
  for (size_t i = 0; i < rows; i += LANES) vstore(out + i, vlog(vload(x + i)));
}

/* The quantile is (2 u - 1) times a smooth function of w = -log(4 u (1 - u)), as in Giles'
 * approximation of erfinv. The polynomial covers w up to 6.25, which is 99.9% of the draws. */
KERNEL void normal_quantile_each(const double *x, size_t rows, double *out) {
  static const double p[] = {
      -2.4859778883625976e-19, 1.5446469966166956e-18,  1.6308302414643676e-17,
      -1.8226502220974857e-16, 1.802294111819312e-17,   9.305924110089017e-15,
      -5.719685401417237e-14,  -1.1463578250441528e-13, 3.723261486142839e-12,
      -1.8352947601366672e-11, -7.658032451672838e-11,  1.4866496329761175e-09,
      -5.816158205520595e-09,  -4.111173388828677e-08,  5.988894594060762e-07,
      -1.931065035151122e-06,  -1.963285284708289e-05,  0.0002640820495446731,
      -0.0010475115694896001,  -0.008532899177268245,   0.3396349587011391,
      2.338620710026593};
  /* Two short loops over a block overlap their iterations, where one long one would wait. */
  for (size_t first = 0; first < rows; first += GK_BLOCK) {
    const size_t count = rows - first < GK_BLOCK ? rows - first : GK_BLOCK;
    double w[GK_BLOCK];
    for (size_t i = 0; i < count; i += LANES) {
      const vec u = vload(x + first + i);
      vstore(w + i, vsub(vset(0), vlog(vmul(vmul(vset(4), u), vsub(vset(1), u)))));
    }
    for (size_t i = 0; i < count; i += LANES) {
      const vec u = vload(x + first + i), depth = vload(w + i);
      const vec factor = vpolynomial(vsub(depth, vset(3.125)), p, 22);
      vstore(out + first + i, vmul(vfma(u, vset(2), vset(-1)), factor));
      if (!vany_above(depth, vset(6.25))) continue;
      double kept[LANES];
      vstore(kept, u);
      for (size_t lane = 0; lane < LANES; lane++)
        if (w[i + lane] > 6.25) out[first + i + lane] = gk_normal_quantile(kept[lane]);
    }
  }
}

KERNEL double dot(const double *a, const double *b, size_t length) {
  vec even = vset(0), odd = vset(0);
  size_t i = 0;
  for (; i + 2 * LANES <= length; i += 2 * LANES) {
    even = vfma(vload(a + i), vload(b + i), even);
    odd = vfma(vload(a + i + LANES), vload(b + i + LANES), odd);
  }
  double sum = vsum(vadd(even, odd));
  for (; i < length; i++) sum += a[i] * b[i];
  return sum;
}

KERNEL void add_scaled(double *to, double factor, const double *from, size_t length) {
  size_t i = 0;
  for (; i + LANES <= length; i += LANES)
    vstore(to + i, vfma(vset(factor), vload(from + i), vload(to + i)));
  for (; i < length; i++) to[i] += factor * from[i];
}
