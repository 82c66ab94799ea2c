#include "fit/family/variances.h"

#include <math.h>
#include <stdbool.h>

static inline double larger(double a, double b) { return a > b ? a : b; }

void gk_free_variances(gk_variances *p) {
  for (size_t i = 0; i < p->k * p->d; i++) p->variances[i] = larger(p->spreads[i], p->floors[i]);
}

/* The best common shape for the given volumes, as component 0's variances. */
static void pool_shape(gk_variances *p) {
  for (size_t j = 0; j < p->d; j++) {
    double pooled = 0, least = 0;
    for (size_t c = 0; c < p->k; c++) {
      pooled += p->shares[c] * (p->spreads[c * p->d + j] / p->volumes[c]);
      least = larger(least, p->floors[c * p->d + j] / p->volumes[c]);
    }
    p->variances[j] = larger(pooled, least);
  }
}

static void scale_shape(gk_variances *p) {
  for (size_t c = p->k; c-- > 0;)
    for (size_t j = 0; j < p->d; j++) p->variances[c * p->d + j] = p->volumes[c] * p->variances[j];
}

void gk_equal_variances(gk_variances *p) {
  for (size_t c = 0; c < p->k; c++) p->volumes[c] = 1;
  pool_shape(p);
  scale_shape(p);
}

void gk_proportional_variances(gk_variances *p) {
  pool_shape(p);
  for (size_t c = 0; c < p->k; c++) {
    double sum = 0, least = 0;
    for (size_t j = 0; j < p->d; j++) {
      sum += p->spreads[c * p->d + j] / p->variances[j];
      least = larger(least, p->floors[c * p->d + j] / p->variances[j]);
    }
    p->volumes[c] = larger(sum / (double)p->d, least);
  }
  scale_shape(p);
}

/* With equal volumes, v = max(floor, t_c spread), where each t_c brings the sum of log v to one
 * level L, and the shares over t_c sum to 1. Without floors that has a closed form. */
static bool equal_volumes_above_floors(gk_variances *p) {
  double volume = 0;
  for (size_t c = 0; c < p->k; c++) {
    double log_det = 0;
    for (size_t j = 0; j < p->d; j++) log_det += log(p->spreads[c * p->d + j]);
    p->volumes[c] = exp(log_det / (double)p->d);
    volume += p->shares[c] * p->volumes[c];
  }
  for (size_t i = 0; i < p->k * p->d; i++) {
    p->variances[i] = volume * (p->spreads[i] / p->volumes[i / p->d]);
    if (p->variances[i] < p->floors[i]) return false;
  }
  return true;
}

/* Returns log t_c for a component that is to rise `excess` above the sum of its log floors.
 * `heights` are log(spread / floor). Axes that fall below their floors drop out, until none does.
 */
static double fill_to(const double *heights, size_t d, double excess, size_t *free_axes) {
  double log_t = INFINITY;
  for (size_t before = d + 1;; before = *free_axes) {
    size_t count = 0;
    double sum = 0;
    for (size_t j = 0; j < d; j++)
      if (heights[j] + log_t > 0) {
        count++;
        sum += heights[j];
      }
    if (count == 0 || count >= before) return log_t;
    *free_axes = count;
    log_t = (excess - sum) / (double)count;
  }
}

/* The log of the sum of the shares over t_c is convex and falls with L, so Newton's steps from the
 * lowest L that the floors allow rise to its root. */
static double find_level(const gk_variances *p, const double *heights, const double *bottoms) {
  enum { MOST_STEPS = 50 }; /* convergence is quadratic: this only guarantees an end */
  double level = -INFINITY;
  for (size_t c = 0; c < p->k; c++) level = larger(level, bottoms[c]);
  for (size_t step = 0; step < MOST_STEPS; step++) {
    double sum = 0, slope = 0;
    for (size_t c = 0; c < p->k; c++) {
      size_t free_axes = 1;
      const double log_t = fill_to(heights + c * p->d, p->d, level - bottoms[c], &free_axes),
                   term = p->shares[c] * exp(fmin(-log_t, 600));
      sum += term;
      slope += term / (double)free_axes;
    }
    if (!(sum > 1 + 1e-13)) break;
    level += log(sum) * (sum / slope);
  }
  return level;
}

void gk_equal_volume_variances(gk_variances *p) {
  if (equal_volumes_above_floors(p)) return;
  double *heights = p->variances, *bottoms = p->volumes;
  for (size_t c = 0; c < p->k; c++) bottoms[c] = 0;
  for (size_t i = 0; i < p->k * p->d; i++) {
    const double log_floor = log(p->floors[i]);
    heights[i] = log(p->spreads[i]) - log_floor;
    bottoms[i / p->d] += log_floor;
  }
  const double level = find_level(p, heights, bottoms);
  for (size_t c = 0; c < p->k; c++) {
    size_t free_axes = 1;
    const double log_t = fill_to(heights + c * p->d, p->d, level - bottoms[c], &free_axes);
    for (size_t i = c * p->d; i < (c + 1) * p->d; i++)
      p->variances[i] = p->floors[i] * exp(larger(heights[i] + log_t, 0));
  }
}
