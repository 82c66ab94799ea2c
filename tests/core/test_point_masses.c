/* Models that share a point mass are compared by its shares. */
#include <math.h>

#include "support/check.h"
#include "support/models.h"
#include "support/pairs.h"

static const bool FIRST[] = {true, false};

/* A mass at `place` in the first variable, and far from it an ordinary component. */
static gmmkl_model inflated(gmmkl_context *ctx, double share, double place, double floor,
                            double other) {
  const double numbers[] = {share, 1 - share, place, 0, 20, 0, floor, other, 1, 1};
  const double *kept = gk_clone(ctx, numbers, GK_COUNT(numbers), sizeof(double));
  return (gmmkl_model){2, 2, true, kept, kept + 2, kept + 6, .collapsed = FIRST};
}

static double by_shares(double p, double q) {
  return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q));
}

static void floors_play_no_part_in_any_measure_or_method(void **state) {
  const gmmkl_model f = inflated(*state, 0.3, 0, 1e-9, 1), g = inflated(*state, 0.1, 0, 1e-4, 1);
  const gmmkl_model full = as_full(*state, &g);
  gmmkl_model plain_f = inflated(*state, 0.3, 0, 1e-4, 1), plain_g = full, marked = full;
  plain_f.collapsed = NULL;
  marked.collapsed = FIRST;
  const gmmkl_estimate kl = COMPARE(*state, &f, &marked, .seed = 1);
  assert_all_near(OF(kl.estimate, kl.upper), OF(by_shares(0.3, 0.1), by_shares(0.3, 0.1)), 2, 1e-9);
  assert_int_equal(gmmkl_warning_count(*state), 0);
  for (size_t i = 0; gmmkl_method_name(i); i++) {
    const request asks[] = {{.method = gmmkl_method_name(i), .seed = 1},
                            {gmmkl_measure_name(i), .seed = 1}};
    for (size_t a = 0; a < 2; a++)
      assert_close(compare(*state, &f, &marked, asks[a]).estimate,
                   compare(*state, &plain_f, &plain_g, asks[a]).estimate, 1e-12);
  }
}

static void the_other_variables_still_count(void **state) {
  const gmmkl_model f = inflated(*state, 0.3, 0, 1e-9, 1), g = inflated(*state, 0.3, 0, 1e-4, 4);
  assert_close(COMPARE(*state, &f, &g, .seed = 1).estimate, 0.3 * (log(2) - 3.0 / 8), 1e-3);
}

/* A column of zeros, against one that is 0 in a tenth of the rows. */
static void a_constant_is_a_mass_too(void **state) {
  const gmmkl_model f = {1, 2, true, OF(1), OF(0, 0), OF(1e-12, 1), .collapsed = FIRST};
  const gmmkl_model g = inflated(*state, 0.1, 0, 1e-4, 1);
  assert_close(COMPARE(*state, &f, &g, .seed = 1).estimate, log(10), 1e-9);
}

static void a_matrix_keeps_different_places_apart(void **state) {
  const gmmkl_model f = inflated(*state, 0.3, 0, 1e-9, 1), g = inflated(*state, 0.1, 0, 1e-6, 1),
                    elsewhere = inflated(*state, 0.3, 0.5, 1e-6, 1);
  const gmmkl_model *const all[] = {&f, &g, &elsewhere};
  const gmmkl_options *options = options_of(*state, GMMKL_JOB_DIST, (request){"kl", .seed = 1});
  gmmkl_matrix got;
  assert_ok(*state, gmmkl_dist(*state, all, 2, NULL, 0, options, &got));
  assert_all_near(got.values, OF(0, by_shares(0.1, 0.3), by_shares(0.3, 0.1), 0), 4, 1e-9);
  assert_int_equal(gmmkl_warning_count(*state), 0);
  assert_ok(*state, gmmkl_dist(*state, all, 3, NULL, 0, options, &got));
  assert_true(got.values[2] > 50 && got.values[6] > 50);
  assert_non_null(only_warning(*state, "collapsed"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(floors_play_no_part_in_any_measure_or_method),
      TEST(the_other_variables_still_count),
      TEST(a_constant_is_a_mass_too),
      TEST(a_matrix_keeps_different_places_apart),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
