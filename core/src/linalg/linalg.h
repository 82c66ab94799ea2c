/* Dense d x d matrices, row-major. A lower triangular matrix holds zeros above its diagonal.
 * Functions that take a context poll it, and give up early once it has failed. */
#ifndef GK_LINALG_H
#define GK_LINALG_H

#include "base/context.h"
#include "kernels/kernels.h"

/* Short loops are not worth a call. */
static inline double gk_dot(const double *a, const double *b, size_t length) {
  if (length >= 12) return gk_kernels()->dot(a, b, length);
  double sum = 0;
  for (size_t i = 0; i < length; i++) sum += a[i] * b[i];
  return sum;
}

static inline void gk_add_scaled(double *to, double factor, const double *from, size_t length) {
  if (length >= 12)
    gk_kernels()->add_scaled(to, factor, from, length);
  else
    for (size_t i = 0; i < length; i++) to[i] += factor * from[i];
}

/* Takes from x its parts along `count` orthonormal rows, and gives the square of what is left. */
static inline double gk_project_out(const double *rows, size_t count, size_t length, double *x) {
  for (const double *row = rows; row < rows + count * length; row += length)
    gk_add_scaled(x, -gk_dot(row, x, length), row, length);
  return gk_dot(x, x, length);
}

/* A row-major matrix whose rows lie `step` apart, and its transpose. */
static inline gk_strided gk_matrix(const double *a, size_t step) {
  return (gk_strided){a, step, 1};
}
static inline gk_strided gk_transposed(const double *a, size_t step) {
  return (gk_strided){a, 1, step};
}

/* Work that a product may leave out: the result above its diagonal, which then holds anything, and
 * the zeros of a triangular a or b. */
enum { GK_ONLY_LOWER = 1, GK_A_UPPER = 2, GK_B_LOWER = 4 };

/* On the context's threads, if it is large. `zeros` is a sum of those three, or 0. */
gmmkl_status gk_add_product(gmmkl_context *ctx, gk_product product, unsigned zeros);

/* out = a b, and out += factor a b, where a is rows x inner and b is inner x columns. */
gmmkl_status gk_multiply(gmmkl_context *ctx, double *out, size_t rows, size_t columns, size_t inner,
                         gk_strided a, gk_strided b);
gmmkl_status gk_multiply_add(gmmkl_context *ctx, double *out, size_t rows, size_t columns,
                             size_t inner, double factor, gk_strided a, gk_strided b);

/* out += a a', in the lower triangle, where a is d x inner. Above the diagonal it holds anything.
 */
gmmkl_status gk_add_gram(gmmkl_context *ctx, double *out, size_t d, size_t inner, gk_strided a);

/* out = a s a' for a symmetric s, which `out` may be. `work` is one more matrix. */
gmmkl_status gk_congruence(gmmkl_context *ctx, const double *a, const double *s, size_t d,
                           double *work, double *out);

/* a = lower lower', from a's lower triangle; the two may be the same array. False unless a is
 * positive definite beyond rounding. */
bool gk_cholesky(gmmkl_context *ctx, const double *a, size_t d, double *lower);

/* The log determinant of lower lower'. */
double gk_log_det(const double *lower, size_t d);

void gk_invert_lower(gmmkl_context *ctx, const double *lower, size_t d, double *inverse);

/* Replace x by lower^-1 x, and by lower'^-1 x. */
void gk_solve_lower(const double *lower, size_t d, double *x);
void gk_solve_transposed(const double *lower, size_t d, double *x);

/* out = lower' lower, which for a whitener is the precision matrix. */
void gk_gram_of_lower(gmmkl_context *ctx, const double *lower, size_t d, double *out);

/* Replaces the Cholesky factor of a matrix by that matrix's inverse. `work` is one more matrix. */
void gk_invert_factored(gmmkl_context *ctx, double *matrix, size_t d, double *work);

/* Rotates two columns of `count` entries into each other, so that y begins with 0. */
void gk_rotate_away(double *x, size_t x_step, double *y, size_t y_step, size_t count);

/* Copies the lower triangle to the upper. */
void gk_mirror(double *a, size_t d);

/* Replaces the symmetric `a` by its unit eigenvectors, one per row. The eigenvalues ascend. */
gmmkl_status gk_eigen(gmmkl_context *ctx, double *a, size_t d, double *values);

#endif
