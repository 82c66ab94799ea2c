/* Joining components, on mixtures whose modes are known. */
#include "clusters/join.h"
#include "support/fits.h"

enum { K = 4, ROWS = 3001 };

/* Unit Gaussians on a line, and rows drawn from them. */
static void assert_leaders(gmmkl_context *ctx, const double *means, size_t wanted, double row_worth,
                           const size_t *expected) {
  static const double weights[K] = {0.25, 0.25, 0.25, 0.25}, variances[K] = {1, 1, 1, 1};
  const gmmkl_model model = {K, 1, true, weights, means, .covariances = variances};
  const gk_rows rows = {random_data(ctx, 1, &model, ROWS), .complete = ROWS};
  gk_mixture m;
  size_t leaders[K];
  assert_ok(ctx, gk_prepare(ctx, &model, &m));
  assert_ok(ctx, gk_join_components(ctx, &m, &rows, row_worth, wanted, leaders));
  assert_memory_equal(leaders, expected, sizeof leaders);
}

/* Two such Gaussians have one mode up to a distance of 2. */
static void a_valley_parts_clusters(void **state) {
  assert_leaders(*state, (const double[]){0, 1.5, 3, 4.5}, 0, 1, (const size_t[]){0, 0, 0, 0});
  assert_leaders(*state, (const double[]){0, 1.5, 5.5, 7}, 0, 1, (const size_t[]){0, 0, 2, 2});
  assert_leaders(*state, (const double[]){0, 20, 1, 40}, 0, 1, (const size_t[]){0, 1, 0, 3});
}

static void few_observations_show_no_valley(void **state) {
  const double means[] = {0, 3.5, 100, 200};
  assert_leaders(*state, means, 0, 1, (const size_t[]){0, 1, 2, 3});
  assert_leaders(*state, means, 0, 0.01, (const size_t[]){0, 0, 2, 3});
}

static void valleys_come_before_overlaps(void **state) {
  assert_leaders(*state, (const double[]){0, 1.8, 3.6, 7.6}, 2, 1, (const size_t[]){0, 0, 0, 3});
}

static void the_nearest_join_first_however_far(void **state) {
  const double means[] = {0, 5000, 1000, 5100};
  assert_leaders(*state, means, 3, 1, (const size_t[]){0, 1, 2, 1});
  assert_leaders(*state, means, 2, 1, (const size_t[]){0, 1, 0, 1});
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_valley_parts_clusters), TEST(few_observations_show_no_valley),
      TEST(valleys_come_before_overlaps), TEST(the_nearest_join_first_however_far)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
