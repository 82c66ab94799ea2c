/* Cholesky factors and what is done with them. */
#include <float.h>
#include <math.h>

#include "linalg/linalg.h"

/* So many rows or columns are done by short loops, after one product has brought in all the earlier
 * ones. */
enum { PANEL = GK_TILE };

/* Rows and columns `from` to `to` - 1, where `a` has had the earlier columns' part taken from it.
 */
static inline bool factor_panel(const double *a, double *lower, size_t d, size_t from, size_t to) {
  for (size_t j = from; j < to; j++) {
    double *own = lower + j * d;
    const double variance = a[j * d + j] + gk_dot(own, own, from),
                 pivot = a[j * d + j] - gk_dot(own + from, own + from, j - from);
    if (!(pivot > 4 * DBL_EPSILON * fabs(variance))) return false;
    const double root = own[j] = sqrt(pivot);
    for (size_t i = j + 1; i < to; i++) {
      lower[i * d + j] = (a[i * d + j] - gk_dot(lower + i * d + from, own + from, j - from)) / root;
      own[i] = 0;
    }
  }
  return true;
}

/* The rows below a whole panel's own triangle, a tile of them at a time. */
static void solve_below(double *lower, size_t d, size_t from) {
  double tile[PANEL * GK_TILE] = {0};
  for (size_t top = from + PANEL; top < d; top += GK_TILE) {
    const size_t count = gk_min(GK_TILE, d - top);
    double *rows = lower + top * d + from;
    for (size_t i = 0; i < count; i++)
      for (size_t j = 0; j < PANEL; j++) tile[j * GK_TILE + i] = rows[i * d + j];
    gk_kernels()->solve_tile(lower + from * (d + 1), d, PANEL, tile);
    for (size_t i = 0; i < count; i++)
      for (size_t j = 0; j < PANEL; j++) rows[i * d + j] = tile[j * GK_TILE + i];
  }
  for (size_t j = from; j < from + PANEL; j++)
    gk_zero(lower + j * d + from + PANEL, d - from - PANEL);
}

bool gk_cholesky(gmmkl_context *ctx, const double *a, size_t d, double *lower) {
  if (d <= PANEL) return factor_panel(a, lower, d, 0, d);
  if (lower != a) gk_copy(lower, a, d * d);
  for (size_t from = 0; from < d; from += PANEL) {
    const size_t to = gk_min(d, from + PANEL);
    double *rest = lower + from * d;
    const gk_product earlier = {rest + from, d,  d - from,           to - from,
                                from,        -1, gk_matrix(rest, d), gk_transposed(rest, d),
                                NULL};
    if (gk_add_product(ctx, earlier, 0) != GMMKL_OK || !factor_panel(lower, lower, d, from, to))
      return false;
    if (to < d) solve_below(lower, d, from);
  }
  return true;
}

double gk_log_det(const double *lower, size_t d) {
  double sum = 0;
  for (size_t i = 0; i < d; i++) sum += log(lower[i * d + i]);
  return 2 * sum;
}

void gk_invert_lower(gmmkl_context *ctx, const double *lower, size_t d, double *inverse) {
  gk_zero(inverse, d * d);
  for (size_t from = 0; from < d; from += PANEL) {
    const size_t to = gk_min(d, from + PANEL);
    const gk_product earlier = {
        inverse + from * d,    d,   to - from, from, from, -1, gk_matrix(lower + from * d, d),
        gk_matrix(inverse, d), NULL};
    if (from > 0 && gk_add_product(ctx, earlier, GK_B_LOWER) != GMMKL_OK) return;
    for (size_t i = from; i < to; i++) {
      double *row = inverse + i * d;
      row[i] = 1 / lower[i * d + i];
      for (size_t j = 0; j < from; j++) row[j] *= row[i];
      for (size_t j = from; j < i; j++)
        gk_add_scaled(row, -lower[i * d + j] * row[i], inverse + j * d, j + 1);
    }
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
  gk_zero(out, d * d);
  const gk_product gram = {out, d, d, d, d, 1, gk_transposed(lower, d), gk_matrix(lower, d), NULL};
  if (d > PANEL) (void)gk_add_product(ctx, gram, GK_ONLY_LOWER | GK_A_UPPER);
  for (size_t r = 0; d <= PANEL && r < d; r++)
    for (size_t i = 0; i <= r; i++)
      gk_add_scaled(out + i * d, lower[r * d + i], lower + r * d, i + 1);
  gk_mirror(out, d);
}

void gk_invert_factored(gmmkl_context *ctx, double *matrix, size_t d, double *work) {
  gk_invert_lower(ctx, matrix, d, work);
  gk_gram_of_lower(ctx, work, d, matrix);
}

void gk_rotate_away(double *x, size_t x_step, double *y, size_t y_step, size_t count) {
  const double length = hypot(*x, *y), cosine = *x / length, sine = *y / length;
  for (size_t i = 0; i < count; i++) {
    const double left = x[i * x_step], right = y[i * y_step];
    x[i * x_step] = cosine * left + sine * right;
    y[i * y_step] = cosine * right - sine * left;
  }
}

/* In bands as high as a cache line is long, so that each line is written at one go. */
void gk_mirror(double *a, size_t d) {
  for (size_t top = 0; top < d; top += 8) {
    const size_t end = gk_min(d, top + 8);
    for (size_t j = 0; j < end; j++)
      for (size_t i = gk_max(top, j + 1); i < end; i++) a[j * d + i] = a[i * d + j];
  }
}
