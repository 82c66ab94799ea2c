/* Urns, pools and permutations. */
#include <math.h>

#include "compare/resample.h"
#include "samples/urn.h"
#include "support/studies.h"

/* Each item's draws are hypergeometric. The cases take single copies, the exact walk and the normal
 * approximation. */
static void urns_give_hypergeometric_draws(void **state) {
  (void)state;
  enum { ITEMS = 5, RUNS = 4000 };
  static const double urns[][ITEMS] = {
      {1, 1, 0, 1, 4}, {30, 1, 200, 7, 12}, {4e9, 3e3, 1e9, 50, 7e8}};
  gk_random random = {1};
  for (size_t u = 0; u < GK_COUNT(urns); u++) {
    double total = 0, sums[ITEMS] = {0}, squares[ITEMS] = {0}, taken[ITEMS];
    for (size_t i = 0; i < ITEMS; i++) total += urns[u][i];
    const double wanted = round(0.3 * total), share = wanted / total;
    for (size_t run = 0; run < RUNS; run++) {
      double all = 0;
      gk_draw_from_urn(urns[u], ITEMS, wanted, &random, taken);
      for (size_t i = 0; i < ITEMS; i++) {
        assert_true(taken[i] >= 0 && taken[i] <= urns[u][i] && taken[i] == floor(taken[i]));
        all += taken[i];
        sums[i] += taken[i] - share * urns[u][i];
        squares[i] += pow(taken[i] - share * urns[u][i], 2);
      }
      assert_near(all, wanted, 0);
    }
    for (size_t i = 0; i < ITEMS; i++) {
      const double variance = urns[u][i] * share * (1 - share) * (total - urns[u][i]) / (total - 1);
      assert_near(sums[i] / RUNS, 0, 4 * sqrt(variance / RUNS));
      assert_near(squares[i] / RUNS, variance, 0.1 * variance);
    }
  }
}

static double weight_with_gap(const gk_rows *rows, size_t j) {
  double weight = 0;
  for (size_t i = 0; i < rows->data.rows; i++)
    weight += isnan(gk_value_at(rows, i, j)) ? gk_weight_at(rows, i) : 0;
  return weight;
}

static void permutations_part_counts_and_keep_patterns(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = normal_sheet(ctx, 1, 20, 2), y = normal_sheet(ctx, 2, 30, 2);
  double counts[50];
  for (size_t i = 0; i < 50; i++) counts[i] = i < 20 ? 3 : 1000;
  for (size_t i = 0; i < 5; i++)
    x.columns[0][i] = y.columns[0][2 * i] = x.columns[1][9 + 2 * i] = NAN;
  gk_pool pool;
  gk_rows sides[2];
  const gmmkl_options *fit =
      SET(ctx, {"weights", ARRAY(counts, 50)}, {"weight_type", WORDS("counts")});
  assert_ok(ctx, gk_pool_samples(ctx, &x.data, &y.data, fit, "a test", 1, &pool));
  for (size_t number = 0; number < 4; number++) {
    assert_ok(ctx, gk_split_pool(ctx, &pool, number, sides));
    assert_near(gk_effective_size(&pool, &sides[0]), 60, 0);
    assert_near(gk_effective_size(&pool, &sides[1]), 30000, 0);
    assert_near(weight_with_gap(&sides[0], 0), 15, 0);
    assert_near(weight_with_gap(&sides[0], 1), 15, 0);
    assert_near(weight_with_gap(&sides[1], 1), 0, 0);
    assert_true(number == 0 ? sides[0].data.rows == 20 : sides[0].data.rows > 20);
  }
}

static void sampling_weights_sum_to_each_effective_size(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = normal_sheet(ctx, 1, 3, 1), y = normal_sheet(ctx, 2, 4, 1);
  gk_pool pool;
  /* One sample's sum to 1 and the other's to its rows, so their type need not be told. */
  const gmmkl_options *fit = SET(ctx, {"weights", NUMBERS(0.5, 0.25, 0.25, 2, 0, 1, 1)});
  assert_ok(ctx, gk_pool_samples(ctx, &x.data, &y.data, fit, "a test", 1, &pool));
  assert_all_near(pool.sizes, ((const double[]){8.0 / 3, 8.0 / 3}), 2, 1e-12);
  assert_refused(ctx,
                 gk_pool_samples(ctx, &x.data, &y.data,
                                 SET(ctx, {"weights", NUMBERS(1, 2, 3, 4, 5, 6, 7)}), "a test", 1,
                                 &pool),
                 GMMKL_BAD_ARGUMENT, "a test depends on what the weights mean");
  assert_refused(ctx,
                 gk_pool_samples(ctx, &x.data, &y.data,
                                 SET(ctx, {"weights", NUMBERS(1, 2, 3, 4, 5, 6, 2e15)},
                                     {"weight_type", WORDS("counts")}),
                                 "a test", 1, &pool),
                 GMMKL_TOO_LARGE, "1e+15");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(urns_give_hypergeometric_draws),
                                     TEST(permutations_part_counts_and_keep_patterns),
                                     TEST(sampling_weights_sum_to_each_effective_size)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
