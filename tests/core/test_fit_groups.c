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
  membership[6] = 0.5;
  assert_refused(ctx, gmmkl_fit_groups(ctx, &x.data, ARRAY(membership, 140), names, NULL, &fits),
                 GMMKL_BAD_ARGUMENT, "row 7");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(groups_share_the_pooled_rounding_and_one_warning),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
