/* At a true value K the observed reading T is taken to have the mean b + K and the variance
 * v0 + v1 K, as a noncentral chi-square has, where b and v0 are those of the permutations. Its cube
 * root is then nearly normal (Wilson and Hilferty). The interval holds every K that T does not
 * reject. */
#include "ratio/interval.h"

#include <math.h>

#include "kernels/normal.h"

/* The variances come from 27 or more permutations and 18 pairs of halves. */
static const double FREEDOM = 24;

/* No mixture is exact. On curved and heavy-tailed populations of thousands of rows, that moved the
 * estimate by about this share of itself. */
static const double MISFIT = 0.03;

/* An unmatched row's log ratio is known only from below. This much is allowed for each. */
static const double HIDDEN_RATIO = 2.5;

typedef struct {
  double bias, variance, slope;
} sampling_law;

/* Student's quantile, by Fisher's expansion, which at this freedom is good to 0.1%. */
static double student_quantile(double p) {
  const double z = gk_normal_quantile(p), s = z * z;
  return z * (1 + ((s + 1) / 4 + ((5 * s + 16) * s + 3) / (96 * FREEDOM)) / FREEDOM);
}

/* How far the reading lies above what the truth leads to, in standard deviations. */
static double surprise(const sampling_law *law, double reading, double truth) {
  const double mean = law->bias + truth,
               u = (law->variance + law->slope * truth) / (9 * mean * mean);
  return (cbrt(reading / mean) - 1 + u) / sqrt(u);
}

/* The truth at which the surprise has fallen to `target`; 0 if it starts below. */
static double solve(const sampling_law *law, double reading, double target) {
  double low = 0, high = reading + law->slope + sqrt(law->variance);
  while (surprise(law, reading, high) > target) high *= 2;
  for (int step = 0; step < 60; step++) {
    const double middle = 0.5 * (low + high);
    *(surprise(law, reading, middle) > target ? &low : &high) = middle;
  }
  return low;
}

gk_interval gk_interval_from(const gk_evidence *e, double level) {
  /* A bias that halves as the rows double has as much still to lose as it lost from half the rows.
   * That growth belongs to the divergence as far as the reading is more than the null mean. The
   * rest is noise, unless permutations are inexact: then it is their error. */
  const double null_mean = fmax(e->null_mean, 0), raw_excess = fmax(e->observed - e->null_mean, 0),
               signal = raw_excess > 0 ? raw_excess / (null_mean + raw_excess) : 0,
               growth = signal * e->growth,
               shortfall = e->uneven ? fmax(growth - e->growth, -0.5 * null_mean) : 0,
               bias = null_mean + shortfall,
               estimate = fmax(e->observed - e->null_mean - shortfall + growth, 0);
  /* The growth is good to about half of itself, and about half of the spread is not yet counted as
   * noise. */
  const double doubt = pow(growth / 2, 2) + signal * e->spread / 2 + pow(MISFIT * estimate, 2);
  /* A chi-square's v0 is v1 b / 2. That sees heavy rows, which a few permutations may miss. */
  const double slope = fmax(e->least_slope, e->variance / (null_mean + raw_excess + 1e-300));
  const sampling_law law = {bias, fmax(e->null_variance, 0.5 * slope * bias) + doubt, slope};
  const double t = student_quantile(0.5 + level / 2),
               low = estimate > 0 ? fmin(solve(&law, bias + estimate, t), estimate) : 0,
               high = solve(&law, bias + estimate, -t),
               hidden = HIDDEN_RATIO * fmax(e->unmatched, 0);
  /* Where Gaussian tails would carry the divergence out of its interval, nothing bounds it. */
  const bool bounded = estimate + e->tails <= high + hidden;
  return (gk_interval){estimate, low, bounded ? high + fmax(hidden, e->tails) : INFINITY};
}
