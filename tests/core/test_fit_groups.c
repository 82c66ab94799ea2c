/* Fits by group, and the permutation test. */
#include <math.h>

#include "support/fits.h"

static void groups_share_the_pooled_rounding_and_one_warning(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 3, 1, (const double[]){80, 20, 0, 30, 0, 5, 30, 0, 9});
  double membership[140], mean = 0;
  for (size_t i = 0; i < 140; i++) {
    x.columns[0][i] = round(x.columns[0][i]);
    membership[i] = i < 80 ? 3 : i < 110 ? 1 : 2;
    if (i < 80) mean += x.columns[0][i] / 80;
  }
  const gmmkl_value *names = WORDS("five", "nine", "wide");
  const gmmkl_fit *fits = NULL;
  assert_ok(ctx, gmmkl_fit_groups(ctx, &x.data, ARRAY(membership, 140), names,
                                  SET(ctx, {"k", NUMBERS(1)}), &fits));
  assert_near(fits[2].model.means[0], mean, 1e-12);
  /* Alone, that group would be a constant. */
  assert_true(fits[0].model.covariances[0] > 1.0 / 12 && fits[0].model.covariances[0] < 4);
  assert_int_equal(gmmkl_warning_count(ctx), 1);
  assert_true(warned(ctx, "collapsed", "(\"five\", \"nine\")"));
  assert_refused(ctx,
                 gmmkl_fit_groups(ctx, &x.data, ARRAY(membership, 140), names,
                                  SET(ctx, {"k", NUMBERS(2)}), &fits),
                 GMMKL_CANNOT_FIT, "in group \"five\"");
  membership[6] = NAN;
  assert_refused(ctx, gmmkl_fit_groups(ctx, &x.data, ARRAY(membership, 140), names, NULL, &fits),
                 GMMKL_BAD_ARGUMENT, "row 7");
}

static gmmkl_test_result permute(gmmkl_context *ctx, const sheet *x, const sheet *y, uint64_t seed,
                                 double permutations, const gmmkl_options *fit) {
  gmmkl_options *options = NULL;
  gmmkl_test_result result;
  assert_ok(ctx, gmmkl_options_new(ctx, GMMKL_JOB_TEST, &options));
  assert_ok(ctx, gmmkl_set_number(ctx, options, "B", permutations));
  assert_ok(ctx, gmmkl_set_number(ctx, options, "seed", (double)seed));
  assert_ok(ctx, gmmkl_test(ctx, &x->data, &y->data, options, fit, &result));
  return result;
}

/* Under the null, p is uniform on 0.1 to 1: its mean is 0.55 with sd 0.287, and a tenth are 0.1.
 * The margins are 3.3 standard errors. */
static void the_test_keeps_its_size(void **state) {
  gmmkl_context *ctx = *state;
  enum { RUNS = 100 };
  double mean = 0, rejected = 0;
  for (uint64_t run = 0; run < RUNS; run++) {
    const gk_mark mark = gk_mark_now(ctx);
    const sheet x = make_clusters(ctx, 2 * run, 1, 1, (const double[]){24, 1, 0}),
                y = make_clusters(ctx, 2 * run + 1, 1, 1, (const double[]){17, 1, 0});
    const double p =
        permute(ctx, &x, &y, run, 9,
                SET(ctx, {"k", NUMBERS(2)}, {"nstart", NUMBERS(1)}, {"max_iter", NUMBERS(8)}))
            .p_value;
    mean += p / RUNS;
    rejected += p < 0.15 ? 1.0 / RUNS : 0;
    gk_release(ctx, mark);
  }
  assert_near(mean, 0.55, 0.095);
  assert_near(rejected, 0.1, 0.099);
}

static void a_real_difference_gets_the_least_p_value(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 1, 1, (const double[]){50, 1, 0}),
              y = make_clusters(ctx, 2, 1, 1, (const double[]){60, 2, 3});
  const gmmkl_test_result result = permute(ctx, &x, &y, 1, 19, SET(ctx, {"k", NUMBERS(1)}));
  const double gap = result.x_fit->model.means[0] - result.y_fit->model.means[0];
  const double a = result.x_fit->model.covariances[0], b = result.y_fit->model.covariances[0];
  assert_close(result.statistic, (a + gap * gap) / (2 * b) + (b + gap * gap) / (2 * a) - 1, 1e-12);
  assert_near(result.p_value, 0.05, 1e-15);
  assert_true(result.null_median > 0 && result.null_median < 0.2);
}

static void ties_count_against_the_difference(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = new_sheet(ctx, 10, 1), y = new_sheet(ctx, 10, 1);
  x.columns[0][0] = 1;
  assert_near(permute(ctx, &x, &y, 1, 19, SET(ctx, {"k", NUMBERS(1)})).p_value, 1, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(groups_share_the_pooled_rounding_and_one_warning),
      TEST(the_test_keeps_its_size),
      TEST(a_real_difference_gets_the_least_p_value),
      TEST(ties_count_against_the_difference),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
