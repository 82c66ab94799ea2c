/* The accuracy that kernels.h states for exp, log and the normal quantile, in every set. */
#include <float.h>
#include <math.h>

#include "kernels/kernels.h"
#include "kernels/normal.h"
#include "support/check.h"

#include "base/random.h"

enum { BLOCKS = 200 };

typedef void (*elementwise)(const double *x, size_t rows, double *out);

/* `argument` maps a uniform number and the number of the block to an argument. */
static double worst_error(elementwise function, double (*argument)(double u, size_t block),
                          long double (*truth)(double x, double got)) {
  gk_random random = {1};
  long double worst = 0;
  for (size_t block = 0; block < BLOCKS; block++) {
    double x[GK_BLOCK], out[GK_BLOCK];
    for (size_t i = 0; i < GK_BLOCK; i++) out[i] = x[i] = argument(gk_uniform(&random), block);
    function(out, GK_BLOCK, out);
    for (size_t i = 0; i < GK_BLOCK; i++) {
      const long double want = truth(x[i], out[i]);
      assert_true(isfinite(out[i]));
      if (out[i] != want) worst = fmaxl(worst, fabsl(out[i] / want - 1));
    }
  }
  return (double)worst;
}

static double exp_argument(double u, size_t block) {
  return block % 2 ? GK_EXP_FLOOR + u * (709 - GK_EXP_FLOOR)
                   : ldexp(u - 0.5, 4 - (int)(block % 16));
}

static double log_argument(double u, size_t block) {
  return block % 2 ? exp(1416 * (u - 0.5)) : 1 + ldexp(u - 0.5, -(int)(block % 40));
}

/* The body, the centre, the seam of the polynomial, and the two tails. */
static double quantile_argument(double u, size_t block) {
  const double choices[] = {
      u, u, 0.5 + 1e-9 * (u - 0.5), 2e-3 * u, exp(-700 * u), 1 - exp(-36 * u)};
  return choices[block % GK_COUNT(choices)];
}

static long double true_exp(double x, double got) { return (void)got, expl(x); }
static long double true_log(double x, double got) { return (void)got, logl(x); }

/* One step of Newton's method, from an answer that is already close. */
static long double true_quantile(double p, double got) {
  const long double z = fabs(got) / sqrtl(2), tail = fminl(p, 1.0L - p);
  const long double excess = z < 1 ? (0.5L - tail) - erfl(z) / 2 : erfcl(z) / 2 - tail;
  return copysignl(fabs(got) + excess * expl(z * z) * sqrtl(2 * acosl(-1)), p - 0.5);
}

static void errors_are_as_stated(void **state) {
  (void)state;
  const gk_kernel_set *set = NULL;
  for (size_t s = 0; (set = gk_kernel_set_at(s)); s++) {
    const double errors[] = {worst_error(set->exp, exp_argument, true_exp),
                             worst_error(set->log, log_argument, true_log),
                             worst_error(set->normal_quantile, quantile_argument, true_quantile)};
    print_message("%s: exp %.2g, log %.2g, quantile %.2g\n", set->name, errors[0], errors[1],
                  errors[2]);
    assert_true(errors[0] < 4e-16 && errors[1] < 4e-16 && errors[2] < 2e-15);
  }
}

static void exact_values_and_edges(void **state) {
  (void)state;
  const gk_kernel_set *set = NULL;
  for (size_t s = 0; (set = gk_kernel_set_at(s)); s++) {
    double x[GK_TILE] = {0, GK_EXP_FLOOR - 1, -746, -1e18, GK_LOWEST_LOG, -INFINITY};
    set->exp(x, GK_TILE, x);
    assert_all_near(x, ((double[]){1, 0, 0, 0, 0, 0}), 6, 0);
    double y[GK_TILE] = {1, DBL_MIN, DBL_MAX};
    set->log(y, GK_TILE, y);
    assert_near(y[0], 0, 0);
    assert_close(y[1], logl(DBL_MIN), 4e-16);
    assert_close(y[2], logl(DBL_MAX), 4e-16);
  }
}

static void the_scalar_quantile_covers_all_probabilities(void **state) {
  (void)state;
  for (int power = -300; power < 0; power++) {
    const double p = 4 * pow(10, power), x = gk_normal_quantile(p);
    assert_close(x, true_quantile(p, x), 2e-15);
    assert_close(gk_normal_cdf(x), p, 1e-12);
  }
  assert_near(gk_normal_quantile(0.5), 0, 1e-16);
  assert_near(gk_normal_quantile(DBL_TRUE_MIN), -38.467, 0.02);
}

static void students_quantile_from_one_degree_of_freedom(void **state) {
  (void)state;
  /* The degrees of freedom, and R's qt() of each p. */
  const double p[] = {1e-12, 0.001, 0.3, 0.975};
  const double cases[][5] = {
      {1, -3.183098862e+11, -318.308839, -0.726542528, 12.70620474},
      {1.5, -52194694.27, -52.18443001, -0.6517954826, 6.016663104},
      {2, -707106.7812, -22.32712477, -0.6172133998, 4.30265273},
      {4.7, -534.4967779, -6.189155353, -0.5617670508, 2.620726075},
      {30, -11.39721752, -3.385184867, -0.5300190039, 2.042272456},
      {250, -7.405391505, -3.123150229, -0.5250698002, 1.969498393},
      {100000, -7.035371742, -3.090313809, -0.5244021842, 1.959987708},
      {20000000, -7.034488264, -3.090232714, -0.5244005211, 1.959964103},
  };
  for (size_t i = 0; i < GK_COUNT(cases); i++)
    for (size_t j = 0; j < GK_COUNT(p); j++)
      assert_close(gk_student_quantile(p[j], cases[i][0]), cases[i][j + 1], 1e-7);
  assert_close(gk_student_quantile(1e-150, 1), -1e150 / acos(-1), 1e-7);
  assert_close(gk_student_quantile(0.975, INFINITY), 1.959963985, 1e-7);
  assert_near(gk_student_quantile(0.5, 3), 0, 1e-15);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(errors_are_as_stated),
      TEST(exact_values_and_edges),
      TEST(the_scalar_quantile_covers_all_probabilities),
      TEST(students_quantile_from_one_degree_of_freedom),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
