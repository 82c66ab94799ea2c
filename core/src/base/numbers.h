/* Short operations on counts and on arrays of doubles. Sums are taken in order. */
#ifndef GK_NUMBERS_H
#define GK_NUMBERS_H

#include <math.h>
#include <stddef.h>
#include <string.h>

static inline size_t gk_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t gk_max(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t gk_ceil_div(size_t a, size_t b) { return (a + b - 1) / b; }

/* The arrays may overlap. */
static inline void gk_copy(double *to, const double *from, size_t count) {
  memmove(to, from, count * sizeof(double));
}

static inline void gk_zero(double *x, size_t count) { memset(x, 0, count * sizeof(double)); }

static inline double gk_sum(const double *x, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += x[i];
  return sum;
}

/* These two pass over NaN, and give an infinity if nothing is left. */
static inline double gk_largest(const double *x, size_t count) {
  double largest = -INFINITY;
  for (size_t i = 0; i < count; i++) largest = x[i] > largest ? x[i] : largest;
  return largest;
}

static inline double gk_least(const double *x, size_t count) {
  double least = INFINITY;
  for (size_t i = 0; i < count; i++) least = x[i] < least ? x[i] : least;
  return least;
}

/* The first, if several are equal. */
static inline size_t gk_position_of_least(const double *x, size_t count) {
  size_t best = 0;
  for (size_t i = 1; i < count; i++)
    if (x[i] < x[best]) best = i;
  return best;
}

/* Divides the numbers by their sum, and returns that. */
static inline double gk_normalise(double *x, size_t count) {
  const double sum = gk_sum(x, count);
  for (size_t i = 0; i < count; i++) x[i] /= sum;
  return sum;
}

/* Turns logarithms into shares that sum to 1, and returns the log of what they summed to. */
static inline double gk_normalise_logs(double *x, size_t count) {
  const double top = gk_largest(x, count);
  for (size_t i = 0; i < count; i++) x[i] = exp(x[i] - top);
  return top + log(gk_normalise(x, count));
}

#endif
