/* Entropy, mutual information and total variation. */
#include <math.h>

#include "support/check.h"
#include "support/models.h"
#include "support/pairs.h"

static const gmmkl_model F = {2, 1, true, OF(0.6, 0.4), OF(0, 2), .covariances = OF(1, 0.5)};
static const gmmkl_model G = {
    3, 1, true, OF(0.3, 0.5, 0.2), OF(-0.5, 1.5, 4), .covariances = OF(1.5, 1, 2)};
static const gmmkl_value OTHERS = {GMMKL_ABSENT, .count = 0};

/* By the trapezoidal rule, on a line or a plane. */
static double grid_entropy(const gmmkl_model *m, double step) {
  const int reach = (int)(14 / step), across = m->d == 1 ? 0 : reach;
  long double sum = 0;
  for (int i = -reach; i <= reach; i++)
    for (int j = -across; j <= across; j++) {
      const long double log_f = reference_log_density(m, OF(i * step, j * step));
      sum -= expl(log_f) * log_f;
    }
  return (double)sum * pow(step, (double)m->d);
}

static gmmkl_estimate checked(gmmkl_estimate got, double want, double slack) {
  assert_near(got.estimate, want, 4 * got.se + slack);
  assert_true(got.lower <= want + slack && want <= got.upper + slack);
  return got;
}

static gmmkl_estimate entropy(gmmkl_context *ctx, const gmmkl_model *m) {
  gmmkl_estimate got;
  assert_ok(ctx,
            gmmkl_entropy(ctx, m, options_of(ctx, GMMKL_JOB_ENTROPY, (request){.seed = 1}), &got));
  return got;
}

static gmmkl_estimate mi(gmmkl_context *ctx, const gmmkl_model *m, const gmmkl_value *a,
                         const gmmkl_value *b) {
  gmmkl_estimate got;
  const request ask = {.seed = 1, .tol = 5e-3};
  assert_ok(ctx, gmmkl_mi(ctx, m, a, b, options_of(ctx, GMMKL_JOB_ENTROPY, ask), &got));
  return got;
}

static void entropy_adds_over_independent_variables(void **state) {
  const double of_f = grid_entropy(&F, 0.1), of_g = grid_entropy(&G, 0.1);
  assert_near(checked(entropy(*state, &G), of_g, 1e-9).n, 0, 0);
  const gmmkl_model both = product_of(*state, &F, &G), many = product_of(*state, &both, &both);
  assert_true(checked(entropy(*state, &both), of_f + of_g, 0).se <= 1e-3);
  assert_true(checked(entropy(*state, &many), 2 * (of_f + of_g), 0).se <= 1e-3);
}

static void separate_components_have_an_exact_entropy(void **state) {
  const gmmkl_model m = {
      3, 2, true, OF(0.5, 0, 0.5), OF(0, 0, 1, 1, 99, 0), .covariances = OF(1, 1, 1, 1, 4, 4)};
  assert_near(checked(entropy(*state, &m), log(32 * atan(1)) + 1, 1e-12).n, 0, 0);
}

static void mutual_information_is_a_difference_of_entropies(void **state) {
  const gmmkl_model m = {2,
                         2,
                         false,
                         OF(0.6, 0.4),
                         OF(0, 0, 2, 1),
                         .covariances = OF(1, 0.5, 0.5, 1, 0.5, -0.3, -0.3, 2)};
  const gmmkl_model second = LINE(OF(0.6, 0.4), OF(0, 1), OF(1, 2));
  const double want = grid_entropy(&F, 0.1) + grid_entropy(&second, 0.1) - grid_entropy(&m, 0.25);
  assert_true(checked(mi(*state, &m, NUMBERS(2), &OTHERS), want, 1e-7).se <= 5e-3 * 1.02 * want);
}

/* An independent variable tells nothing, but multiplies the components, here past 32. */
static void many_components_give_the_same_information(void **state) {
  const gmmkl_model few = {
      2, 2, true, OF(0.6, 0.4), OF(0, 0, 2, 3), .covariances = OF(1, 1, 0.5, 2)};
  const gmmkl_model idle = random_model(*state, 1, 17, 1, true),
                    many = product_of(*state, &few, &idle);
  const gmmkl_model second = LINE(OF(0.6, 0.4), OF(0, 3), OF(1, 2));
  const double want = grid_entropy(&F, 0.1) + grid_entropy(&second, 0.1) - grid_entropy(&few, 0.25);
  assert_true(checked(mi(*state, &many, NUMBERS(1), &OTHERS), want, 1e-7).se <= 5e-3 * 1.05 * want);
}

static void independent_variables_share_nothing(void **state) {
  const gmmkl_model m = product_of(*state, &F, &G);
  assert_near(mi(*state, &m, NUMBERS(1), NUMBERS(2)).estimate, 0, 1e-15);
  gmmkl_estimate got;
  assert_refused(*state, gmmkl_mi(*state, &m, NUMBERS(1, 2), NUMBERS(2), NULL, &got),
                 GMMKL_BAD_ARGUMENT, "in both");
  assert_refused(*state, gmmkl_mi(*state, &m, NUMBERS(1, 2), &OTHERS, NULL, &got),
                 GMMKL_BAD_ARGUMENT, "leaves none");
}

/* N(0, 1) and N(0, 4) cross at +-x. */
static void total_variation_is_the_mass_between_crossings(void **state) {
  const gmmkl_model narrow = LINE(OF(1), OF(0), OF(1)), wide = LINE(OF(1), OF(0), OF(4));
  const double x = sqrt(8 * log(2) / 3), want = erf(x / sqrt(2)) - erf(x / sqrt(8));
  checked(COMPARE(*state, &narrow, &wide, .measure = "tv"), want, 1e-9);
  const gmmkl_model moved = LINE(OF(1), OF(1), OF(1)), a = mapped(*state, &narrow, 3, 1);
  const gmmkl_model b = mapped(*state, &wide, 3, 1), c = mapped(*state, &moved, 3, 1);
  assert_true(checked(COMPARE(*state, &a, &b, .measure = "tv", .seed = 1), want, 0).n > 0);
  checked(COMPARE(*state, &a, &c, .measure = "tv"), erf(0.5 / sqrt(2)), 1e-13);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(entropy_adds_over_independent_variables),
      TEST(separate_components_have_an_exact_entropy),
      TEST(mutual_information_is_a_difference_of_entropies),
      TEST(many_components_give_the_same_information),
      TEST(independent_variables_share_nothing),
      TEST(total_variation_is_the_mass_between_crossings),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
