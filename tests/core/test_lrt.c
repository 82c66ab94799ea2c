/* The test of k. */
#include <math.h>

#include "base/parallel.h"
#include "kernels/normal.h"
#include "support/studies.h"

static gmmkl_status lrt(gmmkl_context *ctx, const sheet *x, double replicates, uint64_t seed,
                        const gmmkl_options *fit, gmmkl_table *steps) {
  return gmmkl_lrt(
      ctx, &x->data,
      OPTIONS(ctx, GMMKL_JOB_LRT, {"B", NUMBERS(replicates)}, {"seed", NUMBERS((double)seed)}), fit,
      steps);
}

/* Every other sample is rounded to half an sd. */
static double p_of_one_gaussian(gmmkl_context *ctx, uint64_t seed) {
  const sheet x = normal_sheet(ctx, seed, 60, 1);
  for (size_t i = 0; seed % 2 && i < 60; i++) x.columns[0][i] = round(2 * x.columns[0][i]);
  gmmkl_table steps;
  assert_ok(ctx,
            lrt(ctx, &x, 9, seed, SET(ctx, {"k", NUMBERS(1)}, {"nstart", NUMBERS(2)}), &steps));
  return steps.columns[2].numbers[0];
}

static void the_test_keeps_its_size(void **state) {
  assert_uniform_p(*state, 100, p_of_one_gaussian);
}

static double log_variance(const double *x, size_t n) {
  double sum = 0, squares = 0;
  for (size_t i = 0; i < n; i++) sum += x[i];
  for (size_t i = 0; i < n; i++) squares += pow(x[i] - sum / (double)n, 2);
  return log(squares / (double)n);
}

/* Clusters this far apart are fitted each by its own mean and variance. */
static void the_statistic_is_twice_the_gain(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 2, 1, (const double[]){70, 1, 0, 30, 2, 40});
  const double *all = x.columns[0], gain = 100 * log_variance(all, 100) -
                                           70 * (log_variance(all, 70) - 2 * log(0.7)) -
                                           30 * (log_variance(all + 70, 30) - 2 * log(0.3));
  gmmkl_table steps;
  assert_ok(ctx, lrt(ctx, &x, 19, 1, SET(ctx, {"k", NUMBERS(1, 2, 3)}), &steps));
  assert_int_equal(steps.rows, 2);
  assert_all_near(steps.columns[0].numbers, ((const double[]){1, 2}), 2, 0);
  assert_close(steps.columns[1].numbers[0], gain, 1e-9);
  assert_near(steps.columns[2].numbers[0], 0.05, 1e-15);
  assert_true(steps.columns[2].numbers[1] > 0.05);
}

static void impossible_requests_are_refused(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = normal_sheet(ctx, 1, 4, 1);
  assert_refused(ctx, lrt(ctx, &x, 9, 1, SET(ctx, {"k", NUMBERS(2, 1)}), NULL), GMMKL_BAD_ARGUMENT,
                 "must ascend");
  assert_refused(ctx, lrt(ctx, &x, 9, 1, SET(ctx, {"shared", NUMBERS(0, 1)}), NULL),
                 GMMKL_BAD_ARGUMENT, "one family");
  assert_refused(ctx, lrt(ctx, &x, 9, 1, SET(ctx, {"prior", NUMBERS(1)}), NULL), GMMKL_BAD_ARGUMENT,
                 "\"prior\"");
  assert_refused(
      ctx,
      lrt(ctx, &x, 9, 1,
          SET(ctx, {"weights", NUMBERS(1e9, 1e9, 1, 1)}, {"weight_type", WORDS("counts")}), NULL),
      GMMKL_TOO_LARGE, "a bootstrap sample");
}

static void threads_may_be_among_the_options_of_the_fits(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = normal_sheet(ctx, 1, 30, 1);
  gmmkl_table steps;
  for (size_t threads = 1; threads <= 2; threads++) {
    const gmmkl_options *fit = SET(ctx, {"k", NUMBERS(1)}, {"threads", NUMBERS((double)threads)});
    assert_ok(ctx, lrt(ctx, &x, 1, 1, fit, &steps));
    assert_int_equal(ctx->threads, gk_thread_count(ctx, threads));
  }
}

/* Evenly spread quantiles of a Gaussian gain less from a second component than most samples do. */
static void a_step_ends_when_enough_samples_reach_it(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = new_sheet(ctx, 50, 1);
  for (size_t i = 0; i < 50; i++) x.columns[0][i] = gk_normal_quantile(((double)i + 0.5) / 50);
  gmmkl_table steps[2];
  for (size_t i = 0; i < 2; i++)
    assert_ok(ctx,
              lrt(ctx, &x, i ? 199 : 99, 1,
                  SET(ctx, {"k", NUMBERS(1)}, {"threads", NUMBERS(1 + (double)i)}), &steps[i]));
  const double p = steps[0].columns[2].numbers[0];
  assert_true(p > 0.5);
  assert_near(20 / p, round(20 / p), 1e-12);
  assert_near(steps[1].columns[2].numbers[0], p, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_step_ends_when_enough_samples_reach_it), TEST(the_test_keeps_its_size),
      TEST(the_statistic_is_twice_the_gain), TEST(impossible_requests_are_refused),
      TEST(threads_may_be_among_the_options_of_the_fits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
