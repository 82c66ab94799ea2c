#include <math.h>

#include "base/parallel.h"
#include "linalg/linalg.h"
#include "support/check.h"
#include "support/models.h"

static const size_t SIZES[] = {1, 2, 3, 7, 13, 30, 41, 101};

static const double *random_covariance(gmmkl_context *ctx, size_t d) {
  return random_model(ctx, d, 1, d, false).covariances;
}

static double *factor_of(gmmkl_context *ctx, const double *a, size_t d) {
  double *lower = gk_clone(ctx, a, d * d, sizeof(double));
  assert_true(gk_cholesky(ctx, lower, d, lower));
  return lower;
}

/* The sum over m of a[m * a_step] b[m * b_step]. */
static long double strided_dot(const double *a, size_t a_step, const double *b, size_t b_step,
                               size_t d) {
  long double sum = 0;
  for (size_t m = 0; m < d; m++) sum += (long double)a[m * a_step] * b[m * b_step];
  return sum;
}

static void cholesky_of_a_known_matrix(void **state) {
  const double a[] = {4, 2, -2, 2, 10, 5, -2, 5, 30}, want[] = {2, 0, 0, 1, 3, 0, -1, 2, 5};
  const double *lower = factor_of(*state, a, 3);
  assert_all_near(lower, want, 9, 0);
  assert_near(gk_log_det(lower, 3), log(900), 1e-14);
}

static void cholesky_refuses_what_is_not_positive_definite(void **state) {
  const double bad[][4] = {{1, 2, 2, 1},       {1, 1, 1, 1},         {0, 0, 0, 1},
                           {1, 0, 0, NAN},     {0.1, 0.3, 0.3, 0.9}, {1, NAN, NAN, 1},
                           {INFINITY, 0, 0, 1}};
  double lower[4];
  for (size_t i = 0; i < GK_COUNT(bad); i++) assert_false(gk_cholesky(*state, bad[i], 2, lower));
  assert_true(gk_cholesky(*state, (const double[]){1e-200, 0.5, 0.5, 1e200}, 2, lower));
}

static void factors_and_inverses_multiply_back(void **state) {
  gmmkl_context *ctx = *state;
  for (size_t s = 0; s < GK_COUNT(SIZES); s++) {
    const size_t d = SIZES[s];
    const double *a = random_covariance(ctx, d), *lower = factor_of(ctx, a, d);
    double *inverse = random_numbers(ctx, 1, d * d), *precision = random_numbers(ctx, 2, d * d);
    gk_invert_lower(ctx, lower, d, inverse);
    gk_gram_of_lower(ctx, inverse, d, precision);
    for (size_t i = 0; i < d; i++)
      for (size_t j = 0; j < d; j++) {
        assert_near(strided_dot(lower + i * d, 1, lower + j * d, 1, d), a[i * d + j], 1e-14);
        assert_near(strided_dot(lower + i * d, 1, inverse + j, d, d), i == j, 1e-14);
        assert_near(strided_dot(a + i * d, 1, precision + j, d, d), i == j, 1e-13);
      }
  }
}

/* Sizes that cross the squares, the strips and the tiles, in both layouts and on two threads. */
static void products_of_any_layout(void **state) {
  enum { ROWS = 101, COLUMNS = 157, INNER = 131, STEP = 160 };
  gmmkl_context *ctx = *state;
  ctx->threads = gk_thread_count(ctx, 2);
  const size_t room = (size_t)STEP * STEP;
  const double *a = random_numbers(ctx, 1, room), *b = random_numbers(ctx, 2, room),
               *before = random_numbers(ctx, 3, room);
  for (size_t s = 0; s == 0 || gk_kernel_set_at(s - 1); s++) {
    double *out = gk_clone(ctx, before, room, sizeof(double));
    const gk_product p = {out,
                          STEP,
                          ROWS,
                          COLUMNS,
                          INNER,
                          -0.5,
                          s % 2 ? gk_transposed(a, STEP) : gk_matrix(a, STEP),
                          s % 2 ? gk_matrix(b, STEP) : gk_transposed(b, STEP),
                          s == 1 ? before : NULL};
    if (s == 0) assert_ok(ctx, gk_add_product(ctx, p, 0));
    if (s > 0) gk_kernel_set_at(s - 1)->add_product(&p);
    for (size_t at = 0; at < room; at += 3) {
      const size_t i = at / STEP, j = at % STEP;
      const long double sum = strided_dot(gk_from(p.a, i, 0).at, p.a.across, gk_from(p.b, 0, j).at,
                                          p.b.down, i < ROWS && j < COLUMNS ? INNER : 0);
      assert_near(out[at], before[p.starts && i < ROWS && j < COLUMNS ? i : at] - sum / 2, 1e-13);
    }
  }
}

static void two_solves_invert_the_matrix(void **state) {
  gmmkl_context *ctx = *state;
  for (size_t s = 0; s < GK_COUNT(SIZES); s++) {
    const size_t d = SIZES[s];
    const double *a = random_covariance(ctx, d), *lower = factor_of(ctx, a, d);
    const double *b = random_numbers(ctx, 3, d);
    double *x = random_numbers(ctx, 3, d);
    gk_solve_lower(lower, d, x);
    gk_solve_transposed(lower, d, x);
    for (size_t i = 0; i < d; i++) assert_near(strided_dot(a + i * d, 1, x, 1, d), b[i], 1e-13);
  }
}

static const double *checked_eigenvalues(gmmkl_context *ctx, const double *a, size_t d) {
  double *vectors = gk_clone(ctx, a, d * d, sizeof(double)), *values = GK_NEW(ctx, double, d);
  assert_ok(ctx, gk_eigen(ctx, vectors, d, values));
  const double size = fmax(fabs(values[0]), fabs(values[d - 1]));
  for (size_t i = 0; i < d; i++) {
    const double *vector = vectors + i * d;
    assert_true(i == 0 || values[i - 1] <= values[i]);
    for (size_t j = 0; j < d; j++) {
      assert_near(strided_dot(vector, 1, vectors + j * d, 1, d), i == j, 1e-13);
      assert_near(strided_dot(a + j * d, 1, vector, 1, d), values[i] * vector[j], 1e-13 * size);
    }
  }
  return values;
}

static void eigenpairs_at_any_scale(void **state) {
  gmmkl_context *ctx = *state;
  const double scales[] = {0, 1e-250, 1, 1e250};
  for (size_t s = 0; s < GK_COUNT(SIZES); s++)
    for (size_t u = 0; u < GK_COUNT(scales); u++) {
      const size_t d = SIZES[s];
      double *a = random_numbers(ctx, d, d * d);
      for (size_t i = 0; i < d * d; i++) a[i] *= scales[u];
      gk_mirror(a, d);
      checked_eigenvalues(ctx, a, d);
    }
}

static void eigenvalues_of_known_matrices(void **state) {
  enum { D = 9 };
  double second_difference[D][D] = {{0}}, ones[D][D], graded[D][D];
  for (int i = 0; i < D; i++)
    for (int j = 0; j < D; j++) {
      if ((i - j) * (i - j) <= 1) second_difference[i][j] = i == j ? 2 : -1;
      ones[i][j] = 1;
      graded[i][j] = pow(1e-10, i + j) * (i == j ? 1 : 0.5);
    }
  const double *waves = checked_eigenvalues(*state, (double *)second_difference, D);
  const double *repeated = checked_eigenvalues(*state, (double *)ones, D);
  for (int i = 0; i < D; i++) {
    assert_near(waves[i], 2 - 2 * cos((i + 1) * acos(-1) / (D + 1)), 1e-14);
    assert_near(repeated[i], i == D - 1 ? D : 0, 1e-14);
  }
  assert_near(checked_eigenvalues(*state, (double *)graded, D)[D - 1], 1, 1e-14);
}

/* Against plain loops, on padded rows. */
static void every_set_has_the_factors_kernels(void **state) {
  enum { D = 19, STEP = GK_TILE, ROOM = STEP * STEP };
  gmmkl_context *ctx = *state;
  const double *a = random_numbers(ctx, 1, ROOM), *p = random_numbers(ctx, 2, STEP);
  const double *lower = factor_of(ctx, random_covariance(ctx, D), D);
  double *u = random_numbers(ctx, 3, STEP), *symmetric = gk_clone(ctx, a, ROOM, sizeof(double));
  for (size_t j = D; j < STEP; j++) u[j] = 0;
  gk_mirror(symmetric, STEP);
  const gk_kernel_set *set = NULL;
  for (size_t s = 0; (set = gk_kernel_set_at(s)); s++) {
    double *out[4], times[STEP];
    for (size_t i = 0; i < 4; i++) out[i] = gk_clone(ctx, a, ROOM, sizeof(double));
    set->symmetric_times(a, STEP, D, u, times);
    set->solve_tile(lower, D, D, out[0]);
    set->subtract_outer(out[1], STEP, D, u, p);
    set->reflect(out[2], STEP, D, u, D);
    set->rotate(out[3], STEP, D, (const gk_rotation[]){{0, 0, 1}, {1, 0.6, 0.8}, {0, 1, 0}}, 3);
    for (size_t i = 0; i < D; i++) {
      assert_near(times[i], strided_dot(symmetric + i * STEP, 1, u, 1, D), 1e-13);
      assert_near(out[3][i], a[STEP + i], 0);
      assert_near(out[3][2 * (size_t)STEP + i], 0.6 * a[2 * (size_t)STEP + i] + 0.8 * a[i], 1e-15);
      for (size_t j = 0, at = i * STEP; j < D; j++, at++) {
        assert_near(strided_dot(lower + i * D, 1, out[0] + j, STEP, D), a[at], 1e-13);
        if (j <= i) assert_near(out[1][at], a[at] - u[i] * p[j] - p[i] * u[j], 1e-14);
        assert_near(out[2][at], a[at] - u[j] * strided_dot(a + i * STEP, 1, u, 1, D), 1e-13);
      }
    }
  }
}

/* Large enough for several squares, whose size depends on the threads. */
static void threads_change_no_bit_of_a_large_inverse(void **state) {
  const size_t d = 331;
  gmmkl_context *ctx = *state;
  double *a = random_numbers(ctx, 1, d * d), *precisions[2];
  gk_mirror(a, d);
  for (size_t i = 0; i < d; i++) a[i * (d + 1)] += 50;
  for (size_t i = 0; i < 2; i++) {
    ctx->threads = gk_thread_count(ctx, 1 + i);
    double *inverse = GK_NEW(ctx, double, d * d);
    gk_invert_lower(ctx, factor_of(ctx, a, d), d, inverse);
    gk_gram_of_lower(ctx, inverse, d, precisions[i] = GK_NEW(ctx, double, d * d));
  }
  assert_all_near(precisions[0], precisions[1], d * d, 0);
  for (size_t at = 0; at < d * d; at += 83)
    assert_near(strided_dot(a + at / d * d, 1, precisions[0] + at % d, d, d), at / d == at % d,
                1e-13);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(threads_change_no_bit_of_a_large_inverse),
      TEST(every_set_has_the_factors_kernels),
      TEST(cholesky_of_a_known_matrix),
      TEST(cholesky_refuses_what_is_not_positive_definite),
      TEST(factors_and_inverses_multiply_back),
      TEST(products_of_any_layout),
      TEST(two_solves_invert_the_matrix),
      TEST(eigenpairs_at_any_scale),
      TEST(eigenvalues_of_known_matrices),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
