/* Mutual information from rows. */
#include <math.h>

#include "base/memory.h"
#include "base/random.h"
#include "kernels/normal.h"
#include "support/check.h"

typedef struct {
  gmmkl_data data;
  double **columns;
  gk_random random;
} table;

static table noise(gmmkl_context *ctx, size_t rows, size_t d, uint64_t seed) {
  table t = {.columns = GK_NEW(ctx, double *, d), .random = gk_random_stream(seed, 0)};
  t.data = (gmmkl_data){.rows = rows, .d = d, .columns = (const double *const *)t.columns};
  for (size_t j = 0; j < d; j++) {
    t.columns[j] = GK_NEW(ctx, double, rows);
    for (size_t i = 0; i < rows; i++) t.columns[j][i] = gk_normal_quantile(gk_uniform(&t.random));
  }
  return t;
}

static void correlate(table *t, size_t first, size_t second, double r) {
  for (size_t i = 0; i < t->data.rows; i++)
    t->columns[second][i] = r * t->columns[first][i] + sqrt(1 - r * r) * t->columns[second][i];
}

static void punch_gaps(table *t, double share) {
  for (size_t j = 0; j < t->data.d; j++)
    for (size_t i = 0; i < t->data.rows; i++)
      if (gk_uniform(&t->random) < share) t->columns[j][i] = NAN;
}

/* Between the first half of the columns and the rest. */
static gmmkl_information between_halves(gmmkl_context *ctx, table *t) {
  double *a = GK_NEW(ctx, double, t->data.d);
  for (size_t j = 0; j < t->data.d; j++) a[j] = (double)j + 1;
  gmmkl_options *options = NULL;
  gmmkl_information mi;
  assert_int_equal(gmmkl_options_new(ctx, GMMKL_JOB_MI, &options), GMMKL_OK);
  assert_int_equal(gmmkl_set_number(ctx, options, "seed", floor(1e6 * gk_uniform(&t->random))),
                   GMMKL_OK);
  assert_int_equal(gmmkl_mi_data(ctx, &t->data,
                                 &(gmmkl_value){GMMKL_NUMBERS, t->data.d / 2, .numbers = a},
                                 &(gmmkl_value){GMMKL_ABSENT, .count = 0}, options, &mi),
                   GMMKL_OK);
  assert_true(0 <= mi.lower && mi.lower <= mi.estimate && mi.estimate <= mi.upper);
  return mi;
}

static void assert_finds(gmmkl_information mi, double truth, double error) {
  assert_true(fabs(mi.estimate - truth) < error);
  assert_true(mi.lower < truth && truth < mi.upper && mi.p_value == 0.001);
}

static void a_skewed_margin_keeps_the_information(void **state) {
  table t = noise(*state, 1501, 5, 1);
  correlate(&t, 1, 4, 0.8);
  for (size_t i = 0; i < t.data.rows; i++) t.columns[4][i] = exp(3 * t.columns[4][i]);
  assert_finds(between_halves(*state, &t), -log(0.6), 0.06);
}

static void two_signs_give_away_their_product(void **state) {
  table t = noise(*state, 601, 3, 2);
  for (size_t i = 0; i < t.data.rows; i++) {
    t.columns[1][i] = t.columns[1][i] > 0;
    t.columns[2][i] = t.columns[2][i] > 0;
    t.columns[0][i] = t.columns[1][i] != t.columns[2][i];
  }
  assert_finds(between_halves(*state, &t), log(2), 0.03);
}

static void gaps_lose_no_information_of_the_population(void **state) {
  for (size_t d = 4; d <= 10; d += 6) { /* with many complete rows, and with few */
    table t = noise(*state, 1001, d, d);
    correlate(&t, 0, d - 1, 0.8);
    punch_gaps(&t, 0.2);
    assert_finds(between_halves(*state, &t), -log(0.6), 0.12);
  }
}

static void a_column_seen_only_without_the_other_set_says_nothing(void **state) {
  table t = noise(*state, 601, 4, 5);
  correlate(&t, 0, 3, 0.8);
  for (size_t i = 100; i < t.data.rows; i++) t.columns[1][i] = NAN;
  for (size_t i = 0; i < 100; i++) t.columns[2][i] = t.columns[3][i] = NAN;
  const gmmkl_information mi = between_halves(*state, &t);
  assert_finds(mi, -log(0.6), 0.12);
  assert_true(mi.upper < 1);
}

static void too_few_rows_for_their_columns_show_nothing(void **state) {
  table t = noise(*state, 21, 50, 3);
  const gmmkl_information mi = between_halves(*state, &t);
  assert_true(mi.estimate == 0 && mi.p_value > 0.01 && mi.upper > 1);
}

/* Of 100 valid p-values, more than 12 are below 0.05 once in 700 times. */
static void independent_sets_are_seldom_rejected(void **state) {
  size_t rejected = 0;
  for (uint64_t seed = 0; seed < 100; seed++) {
    table t = noise(*state, 41, 4, seed);
    correlate(&t, 0, 1, 0.9);
    punch_gaps(&t, seed % 2 ? 0.2 : 0);
    rejected += between_halves(*state, &t).p_value <= 0.05;
  }
  assert_in_range(rejected, 1, 12);
}

static void the_test_sees_a_weak_curve(void **state) {
  table t = noise(*state, 201, 2, 4);
  for (size_t i = 0; i < t.data.rows; i++) t.columns[1][i] += 0.4 * pow(t.columns[0][i], 2);
  assert_true(between_halves(*state, &t).p_value < 0.01);
}

static void independent_series_are_seldom_rejected(void **state) {
  size_t rejected = 0;
  for (uint64_t seed = 0; seed < 20; seed++) {
    table t = noise(*state, 401, 2, seed);
    for (size_t j = 0; j < 2; j++)
      for (size_t i = 1; i < t.data.rows; i++) t.columns[j][i] += 0.9 * t.columns[j][i - 1];
    rejected += between_halves(*state, &t).p_value <= 0.05;
  }
  assert_in_range(rejected, 0, 4);
}

static void gaps_may_depend_on_the_other_set(void **state) {
  table t = noise(*state, 4001, 2, 6);
  correlate(&t, 0, 1, 0.8);
  for (size_t i = 0; i < t.data.rows; i++)
    if (gk_uniform(&t.random) * (1 + exp(2 * t.columns[0][i])) > 1) t.columns[1][i] = NAN;
  assert_finds(between_halves(*state, &t), -log(0.6), 0.07);
}

static void drawn_values_make_no_information(void **state) {
  table t = noise(*state, 601, 3, 7);
  for (size_t i = 0; i < t.data.rows; i++) t.columns[1 + i % 2][i] = NAN;
  assert_true(between_halves(*state, &t).estimate < 0.15);
  t = noise(*state, 601, 3, 8);
  for (size_t i = 60; i < t.data.rows; i++) t.columns[1][i] = NAN;
  assert_true(between_halves(*state, &t).estimate < 0.1);
}

static void a_thin_line_keeps_its_information(void **state) {
  table t = noise(*state, 301, 2, 9);
  correlate(&t, 0, 1, sqrt(1 - 1e-6));
  assert_true(fabs(between_halves(*state, &t).estimate - log(1e3)) < 0.3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_skewed_margin_keeps_the_information),
      TEST(two_signs_give_away_their_product),
      TEST(gaps_lose_no_information_of_the_population),
      TEST(a_column_seen_only_without_the_other_set_says_nothing),
      TEST(too_few_rows_for_their_columns_show_nothing),
      TEST(independent_sets_are_seldom_rejected),
      TEST(the_test_sees_a_weak_curve),
      TEST(independent_series_are_seldom_rejected),
      TEST(gaps_may_depend_on_the_other_set),
      TEST(drawn_values_make_no_information),
      TEST(a_thin_line_keeps_its_information),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
