/* The distribution and quantile functions in one dimension. */
#include <float.h>
#include <math.h>

#include "support/check.h"
#include "support/models.h"

static gmmkl_model pair(const double *numbers) {
  return (gmmkl_model){2, 1, true, numbers, numbers + 2, .covariances = numbers + 4};
}

static double cdf(gmmkl_context *ctx, const gmmkl_model *model, double x, bool upper) {
  assert_ok(ctx, gmmkl_cdf(ctx, model, NUMBERS(x), upper, &x));
  return x;
}

static double quantile(gmmkl_context *ctx, const gmmkl_model *model, double p, bool upper) {
  assert_ok(ctx, gmmkl_quantile(ctx, model, NUMBERS(p), upper, &p));
  return p;
}

static long double reference_tail(const gmmkl_model *model, long double x, bool upper) {
  long double sum = 0;
  for (size_t c = 0; c < model->k; c++) {
    const long double z = (x - model->means[c]) / sqrtl(2.0L * model->covariances[c]);
    sum += model->weights[c] * erfcl(upper ? z : -z) / 2;
  }
  return sum;
}

static void both_tails_keep_their_digits(void **state) {
  const gmmkl_model model = random_model(*state, 1, 4, 1, false);
  for (int x = -30; x <= 30; x++)
    for (int upper = 0; upper < 2; upper++)
      assert_close(cdf(*state, &model, x, upper), reference_tail(&model, x, upper), 1e-12);
}

static void known_quantiles(void **state) {
  const gmmkl_model model = pair((double[]){1, 0, 10, -1e9, 4, 1});
  assert_close(quantile(*state, &model, 0.975, false), 10 + 2 * 1.959963984540054, 1e-15);
  assert_close(quantile(*state, &model, 1e-10, true), 10 + 2 * 6.361340902404056, 1e-15);
  assert_near(quantile(*state, &model, 0.5, false), 10, 0);
}

/* The true tail crosses p within two steps of x's last bit. */
static void assert_inverts(gmmkl_context *ctx, const gmmkl_model *model, double p, bool upper) {
  const double x = quantile(ctx, model, p, upper), step = 2 * DBL_EPSILON * (upper ? -1 : 1);
  assert_true(reference_tail(model, x - step * fabs(x), upper) <= p * (1 + 1e-12));
  assert_true(reference_tail(model, x + step * fabs(x), upper) >= p * (1 - 1e-12));
}

static void quantiles_invert_at_any_scale(void **state) {
  const double ps[] = {1e-300, 1e-40, 1e-9, 0.01, 0.3, 0.5, 0.7, 0.999};
  gk_random random = {1};
  for (size_t trial = 0; trial < 150; trial++) {
    const size_t k = 1 + trial % 6;
    double weights[6], means[6], variances[6], sum = 0;
    const double reach = (double)(trial % 5) * 8;
    for (size_t c = 0; c < k; c++) {
      sum += weights[c] = exp(-reach * gk_uniform(&random));
      means[c] = random_normal(&random) * exp(reach * random_normal(&random));
      variances[c] = exp(2 * reach * random_normal(&random));
    }
    for (size_t c = 0; c < k; c++) weights[c] /= sum;
    const gmmkl_model model = {k, 1, true, weights, means, .covariances = variances};
    for (size_t i = 0; i < GK_COUNT(ps); i++) assert_inverts(*state, &model, ps[i], trial % 7 < 3);
  }
}

static void the_median_of_two_far_components_lies_between_them(void **state) {
  const double gaps[] = {3, 20, 2000, 1e12};
  for (size_t i = 0; i < GK_COUNT(gaps); i++) {
    const gmmkl_model model = pair((double[]){0.5, 0.5, 0, 3 * gaps[i], 1, 4});
    assert_close(quantile(*state, &model, 0.5, false), gaps[i], 1e-13);
  }
}

static void a_spike_in_the_middle_is_not_taken_for_the_answer(void **state) {
  const gmmkl_model model = {3,
                             1,
                             true,
                             (double[]){0.1, 0.1, 0.8},
                             (double[]){0, 8, 16},
                             .covariances = (double[]){1, 1e-60, 1}};
  assert_inverts(*state, &model, 0.5, false);
  assert_close(quantile(*state, &model, 0.12, false), 8, 1e-15);
}

static void ends_and_missing_values(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model model = random_model(ctx, 2, 7, 1, true);
  assert_near(cdf(ctx, &model, INFINITY, false), 1, 0);
  assert_near(cdf(ctx, &model, INFINITY, true), 0, 0);
  assert_near(quantile(ctx, &model, 0, false), -INFINITY, 0);
  assert_near(quantile(ctx, &model, 1, false), INFINITY, 0);
  assert_near(quantile(ctx, &model, 1, true), -INFINITY, 0);
  assert_true(isfinite(quantile(ctx, &model, DBL_TRUE_MIN, false)));
  assert_true(isnan(cdf(ctx, &model, NAN, false)) && isnan(quantile(ctx, &model, NAN, false)));
}

static void refusals(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model line = random_model(ctx, 3, 2, 1, true),
                    plane = random_model(ctx, 3, 2, 2, true);
  double out[2];
  assert_refused(ctx, gmmkl_cdf(ctx, &plane, NUMBERS(0), false, out), GMMKL_MISMATCH, "marginal");
  assert_refused(ctx, gmmkl_cdf(ctx, &line, WORDS("a"), false, out), GMMKL_BAD_ARGUMENT, "\"q\"");
  assert_refused(ctx, gmmkl_quantile(ctx, &line, NUMBERS(0.5, 1.5), false, out), GMMKL_BAD_ARGUMENT,
                 "element 2 is 1.5");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(both_tails_keep_their_digits),
      TEST(known_quantiles),
      TEST(quantiles_invert_at_any_scale),
      TEST(the_median_of_two_far_components_lies_between_them),
      TEST(a_spike_in_the_middle_is_not_taken_for_the_answer),
      TEST(ends_and_missing_values),
      TEST(refusals),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
