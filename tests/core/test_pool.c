/* Urns, pools and their units. */
#include <math.h>

#include "samples/units.h"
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

static gmmkl_status pool_of(gmmkl_context *ctx, const sheet *x, const sheet *y,
                            const gmmkl_options *fit, gk_pool *pool) {
  *pool = (gk_pool){.purpose = "a test"};
  return gk_fill_pool(ctx, &(gmmkl_study){&x->data, .y = &y->data},
                      OPTIONS(ctx, GMMKL_JOB_TEST, {"B", NUMBERS(9)}), fit, pool);
}

static void permutations_part_counts_and_keep_sizes(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = normal_sheet(ctx, 1, 20, 2), y = normal_sheet(ctx, 2, 30, 2);
  double counts[50];
  for (size_t i = 0; i < 50; i++) counts[i] = i < 20 ? 3 : 1000;
  gk_pool pool;
  gk_units units;
  assert_ok(ctx, pool_of(ctx, &x, &y,
                         SET(ctx, {"weights", ARRAY(counts, 50)}, {"weight_type", WORDS("counts")}),
                         &pool));
  assert_ok(ctx, gk_units_new(ctx, &pool, pool.codes, gk_all_groups(&pool), &units));
  uint32_t *groups = GK_NEW(ctx, uint32_t, units.count);
  gk_assign_at_random(&units, &(gk_random){1}, groups);
  double dealt[50] = {0}, sizes[2] = {0}, moved = 0;
  for (size_t u = 0; u < units.count; u++)
    for (size_t at = units.starts[u]; at < units.starts[u + 1]; at++) {
      dealt[units.rows[at]] += units.weights[at];
      sizes[groups[u]] += units.weights[at];
      moved += groups[u] != units.group[u] ? units.weights[at] : 0;
    }
  assert_all_near(dealt, counts, 50, 1e-9);
  assert_all_near(sizes, ((const double[]){60, 30000}), 2, 1e-9);
  assert_true(moved > 60);
}

/* Three rows of seven can be chosen in 35 ways. */
static void enumeration_takes_each_assignment_once(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = normal_sheet(ctx, 1, 3, 1), y = normal_sheet(ctx, 2, 4, 1);
  gk_pool pool;
  gk_units units;
  assert_ok(ctx, pool_of(ctx, &x, &y, SET(ctx, {"k", NUMBERS(1)}), &pool));
  assert_ok(ctx, gk_units_new(ctx, &pool, pool.codes, gk_all_groups(&pool), &units));
  assert_near(units.ways, 35, 0);
  bool seen[128] = {false};
  for (size_t way = 0; way < 35; way++) {
    uint32_t groups[7], pattern = 0, in_y = 0;
    gk_assign_in_turn(&units, way, groups);
    for (size_t u = 0; u < 7; u++) {
      pattern = 2 * pattern + groups[u];
      in_y += groups[u];
    }
    assert_true(in_y == 4 && !seen[pattern]);
    seen[pattern] = true;
  }
}

static void sampling_weights_sum_to_each_effective_size(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = normal_sheet(ctx, 1, 3, 1), y = normal_sheet(ctx, 2, 4, 1);
  gk_pool pool;
  /* One sample's sum to 1 and the other's to its rows, so their type need not be told. */
  const gmmkl_options *fit = SET(ctx, {"weights", NUMBERS(0.5, 0.25, 0.25, 2, 0, 1, 1)});
  assert_ok(ctx, pool_of(ctx, &x, &y, fit, &pool));
  assert_all_near(pool.sizes, ((const double[]){8.0 / 3, 8.0 / 3}), 2, 1e-12);
  assert_refused(ctx,
                 pool_of(ctx, &x, &y, SET(ctx, {"weights", NUMBERS(1, 2, 3, 4, 5, 6, 7)}), &pool),
                 GMMKL_BAD_ARGUMENT, "a test depends on what the weights mean");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(urns_give_hypergeometric_draws),
                                     TEST(permutations_part_counts_and_keep_sizes),
                                     TEST(enumeration_takes_each_assignment_once),
                                     TEST(sampling_weights_sum_to_each_effective_size)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
