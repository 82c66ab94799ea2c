/* Cholesky factors and what is done with them. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "linalg/linalg.h"

/* Rows shorter than this take too little time to poll for. */
static bool must_stop(gmmkl_context *ctx, size_t row) {
  return row >= 16 && gk_poll(ctx, (double)(row * row)) != GMMKL_OK;
}

bool gk_cholesky(gmmkl_context *ctx, const double *a, size_t d, double *lower) {
  for (size_t i = 0; i < d; i++) {
    double *row = lower + i * d;
    for (size_t j = 0; j < i; j++)
      row[j] = (a[i * d + j] - gk_dot(row, lower + j * d, j)) / lower[j * d + j];
    const double variance = a[i * d + i], pivot = variance - gk_dot(row, row, i);
    if (!(pivot > 4 * DBL_EPSILON * fabs(variance)) || must_stop(ctx, i)) return false;
    row[i] = sqrt(pivot);
    for (size_t j = i + 1; j < d; j++) row[j] = 0;
  }
  return true;
}

double gk_log_det(const double *lower, size_t d) {
  double sum = 0;
  for (size_t i = 0; i < d; i++) sum += log(lower[i * d + i]);
  return 2 * sum;
}

void gk_invert_lower(gmmkl_context *ctx, const double *lower, size_t d, double *inverse) {
  memset(inverse, 0, d * d * sizeof(double));
  for (size_t i = 0; i < d && !must_stop(ctx, i); i++) {
    double *row = inverse + i * d;
    row[i] = 1 / lower[i * d + i];
    for (size_t j = 0; j < i; j++)
      gk_add_scaled(row, -lower[i * d + j] * row[i], inverse + j * d, j + 1);
  }
}

void gk_solve_lower(const double *lower, size_t d, double *x) {
  for (size_t i = 0; i < d; i++) x[i] = (x[i] - gk_dot(lower + i * d, x, i)) / lower[i * d + i];
}

void gk_solve_transposed(const double *lower, size_t d, double *x) {
  for (size_t i = d; i-- > 0;) {
    x[i] /= lower[i * d + i];
    gk_add_scaled(x, -x[i], lower + i * d, i);
  }
}

void gk_gram_of_lower(gmmkl_context *ctx, const double *lower, size_t d, double *out) {
  memset(out, 0, d * d * sizeof(double));
  for (size_t r = 0; r < d && !must_stop(ctx, r); r++)
    for (size_t i = 0; i <= r; i++)
      gk_add_scaled(out + i * d, lower[r * d + i], lower + r * d, i + 1);
  gk_mirror(out, d);
}

void gk_mirror(double *a, size_t d) {
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < i; j++) a[j * d + i] = a[i * d + j];
}
