/* The score test and the refitting test, with rows as the units. */
#include <math.h>
#include <string.h>

#include "support/studies.h"

static gmmkl_test_result test(gmmkl_context *ctx, const sheet *x, const sheet *y,
                              const char *measure, double permutations, uint64_t seed,
                              const gmmkl_options *fit) {
  gmmkl_test_result result;
  assert_ok(ctx, gmmkl_test(ctx, &x->data, &y->data,
                            OPTIONS(ctx, GMMKL_JOB_TEST, {"measure", WORDS(measure)},
                                    {"B", NUMBERS(permutations)}, {"seed", NUMBERS((double)seed)}),
                            fit, &result));
  return result;
}

#define ONE_GAUSSIAN SET(ctx, {"k", NUMBERS(1)})
#define QUICK_PAIR SET(ctx, {"k", NUMBERS(2)}, {"nstart", NUMBERS(1)}, {"max_iter", NUMBERS(8)})

static double p_of_scores(gmmkl_context *ctx, uint64_t seed) {
  const sheet x = normal_sheet(ctx, 2 * seed, 24, 1), y = normal_sheet(ctx, 2 * seed + 1, 17, 1);
  return test(ctx, &x, &y, "score", 9, seed, QUICK_PAIR).p_value;
}

static double p_of_refits(gmmkl_context *ctx, uint64_t seed) {
  const sheet x = normal_sheet(ctx, 2 * seed, 24, 1), y = normal_sheet(ctx, 2 * seed + 1, 17, 1);
  return test(ctx, &x, &y, "jeffreys", 9, seed, QUICK_PAIR).p_value;
}

static double p_with_gaps(gmmkl_context *ctx, uint64_t seed) {
  const sheet x = normal_sheet(ctx, 2 * seed, 30, 2), y = normal_sheet(ctx, 2 * seed + 1, 90, 2);
  for (size_t i = 0; i < 22; i++) x.columns[1][i] = NAN;
  return test(ctx, &x, &y, seed % 2 ? "score" : "jeffreys", 9, seed, ONE_GAUSSIAN).p_value;
}

/* The weights leave x a quarter of its size. */
static double p_with_weights(gmmkl_context *ctx, uint64_t seed) {
  const sheet x = normal_sheet(ctx, 2 * seed, 60, 1), y = normal_sheet(ctx, 2 * seed + 1, 200, 1);
  double weights[260];
  for (size_t i = 0; i < 260; i++) weights[i] = i >= 15 && i < 60 ? 0.01 : 1;
  return test(ctx, &x, &y, "kl", 9, seed,
              SET(ctx, {"k", NUMBERS(1)}, {"weights", ARRAY(weights, 260)},
                  {"weight_type", WORDS("sampling")}))
      .p_value;
}

static void the_tests_keep_their_size(void **state) {
  assert_uniform_p(*state, 100, p_of_scores);
  assert_uniform_p(*state, 100, p_of_refits);
  assert_uniform_p(*state, 100, p_with_gaps);
  assert_uniform_p(*state, 100, p_with_weights);
}

static void the_refitted_statistic_is_the_divergence(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = normal_sheet(ctx, 1, 50, 1),
              y = make_clusters(ctx, 2, 1, 1, (const double[]){60, 2, 3});
  const gmmkl_test_result result = test(ctx, &x, &y, "jeffreys", 19, 1, ONE_GAUSSIAN);
  const double gap = result.x_fit->model.means[0] - result.y_fit->model.means[0];
  const double a = result.x_fit->model.covariances[0], b = result.y_fit->model.covariances[0];
  assert_close(result.statistic, (a + gap * gap) / (2 * b) + (b + gap * gap) / (2 * a) - 1, 1e-12);
  assert_near(result.p_value, 0.05, 1e-15);
  assert_true(result.null_median > 0 && result.null_median < 0.2);
}

static double p_of_aspect(const gmmkl_test_result *result, const char *name) {
  for (size_t row = 0; row < result->aspects.rows; row++)
    if (strcmp(result->aspects.columns[0].words[row], name) == 0)
      return result->aspects.columns[2].numbers[row];
  return NAN;
}

/* With 3,000 rows the units are bundles. */
static void the_aspect_that_differs_is_named(void **state) {
  gmmkl_context *ctx = *state;
  for (size_t n = 300; n <= 3000; n *= 10) {
    const sheet x = normal_sheet(ctx, 1, n, 2), y = normal_sheet(ctx, 2, n + 7, 2);
    const double r = 8 / sqrt((double)n);
    for (size_t i = 0; i < n; i++)
      x.columns[1][i] = r * x.columns[0][i] + sqrt(1 - r * r) * x.columns[1][i];
    const gmmkl_test_result result = test(ctx, &x, &y, "score", 99, 1, ONE_GAUSSIAN);
    assert_near(result.p_value, 0.01, 1e-15);
    assert_true(p_of_aspect(&result, "how the variables go together") <= 0.01);
    assert_true(p_of_aspect(&result, "the variables' averages") > 0.01);
    assert_true(p_of_aspect(&result, "the shapes of single variables") > 0.01);
  }
}

static void units_order_and_the_scale_of_weights_change_nothing(void **state) {
  gmmkl_context *ctx = *state;
  const double clusters[] = {30, 1, 0, 0, 0, 25, 1, 8, 8, 8};
  const sheet samples[] = {make_clusters(ctx, 1, 2, 3, clusters),
                           make_clusters(ctx, 2, 2, 3, clusters)};
  double weights[110], statistics[2];
  for (size_t round = 0; round < 2; round++) {
    for (size_t i = 0; i < 110; i++) weights[i] = (double)(1 + i % 3) * (round && i < 55 ? 1e3 : 1);
    statistics[round] = test(ctx, &samples[0], &samples[1], "score", 9, 1,
                             SET(ctx, {"k", NUMBERS(2)}, {"weights", ARRAY(weights, 110)},
                                 {"weight_type", WORDS("sampling")}))
                            .statistic;
    for (const sheet *s = samples; s < samples + 2; s++)
      for (size_t i = 0; i < 55; i++) {
        const double first = s->columns[0][i];
        s->columns[0][i] = 1e6 * s->columns[2][i] + 1e8;
        s->columns[2][i] = first;
      }
  }
  assert_near(statistics[1], statistics[0], 1e-4);
}

/* The means of a hundred million observations are 7 standard errors apart, and then 0.7. */
static void a_table_counts_as_its_observations(void **state) {
  gmmkl_context *ctx = *state;
  const sheet values = new_sheet(ctx, 3, 1);
  for (size_t i = 0; i < 3; i++) values.columns[0][i] = (double)i - 1;
  for (size_t clear = 0; clear < 2; clear++) {
    const double moved = clear ? 35e3 : 35e2;
    const gmmkl_test_result result =
        test(ctx, &values, &values, "score", 99, 1,
             SET(ctx, {"k", NUMBERS(1)}, {"weight_type", WORDS("counts")},
                 {"weights", NUMBERS(25e6, 50e6, 25e6, 25e6 - moved, 50e6, 25e6 + moved)}));
    assert_true(clear ? result.p_value == 0.01 : result.p_value > 0.2);
  }
}

static void ties_count_against_the_difference(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = new_sheet(ctx, 10, 1), y = new_sheet(ctx, 10, 1);
  x.columns[0][0] = 1;
  assert_near(test(ctx, &x, &y, "score", 19, 1, ONE_GAUSSIAN).p_value, 1, 0);
  assert_near(test(ctx, &x, &y, "jeffreys", 19, 1, ONE_GAUSSIAN).p_value, 1, 0);
}

static void permutations_that_cannot_be_fitted_are_left_out(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = new_sheet(ctx, 4, 1), y = new_sheet(ctx, 20, 1);
  x.columns[0][0] = y.columns[0][0] = 1;
  y.columns[0][1] = 2;
  const gmmkl_test_result result = test(ctx, &x, &y, "jeffreys", 30, 1, QUICK_PAIR);
  assert_in_range(result.permutations, 1, 29);
  assert_true(warned(ctx, "permutations", "of the 30 permutations could not be fitted"));
}

static void a_column_without_values_in_one_sample_is_left_out(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = normal_sheet(ctx, 1, 20, 2), y = normal_sheet(ctx, 2, 20, 2);
  for (size_t i = 0; i < 20; i++) y.columns[1][i] = NAN;
  assert_int_equal(test(ctx, &x, &y, "score", 9, 1, ONE_GAUSSIAN).variables.rows, 1);
  assert_true(warned(ctx, "note", "column 2 was left out, because"));
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(the_tests_keep_their_size),
                                     TEST(the_refitted_statistic_is_the_divergence),
                                     TEST(the_aspect_that_differs_is_named),
                                     TEST(units_order_and_the_scale_of_weights_change_nothing),
                                     TEST(a_table_counts_as_its_observations),
                                     TEST(ties_count_against_the_difference),
                                     TEST(permutations_that_cannot_be_fitted_are_left_out),
                                     TEST(a_column_without_values_in_one_sample_is_left_out)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
