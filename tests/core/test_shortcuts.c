/* What makes the default KL quick on large mixtures, and that none of it changes the answer. */
#include <math.h>

#include "support/check.h"
#include "support/models.h"
#include "support/pairs.h"

static const gmmkl_model F = {2, 1, true, OF(0.6, 0.4), OF(0, 2), .covariances = OF(1, 0.5)};
static const gmmkl_model G = {
    3, 1, true, OF(0.3, 0.5, 0.2), OF(-0.5, 1.5, 4), .covariances = OF(1.5, 1, 2)};

/* Five independent variables with two components each, and in g every mean moved a little. */
static void related_models_take_few_draws(void **state) {
  const gmmkl_model one = LINE(OF(0.6, 0.4), OF(0, 4), OF(1, 1)),
                    other = LINE(OF(0.6, 0.4), OF(0.3, 4.4), OF(1, 1));
  gmmkl_model f = one, g = other;
  for (size_t j = 1; j < 5; j++) {
    f = product_of(*state, &f, &one);
    g = product_of(*state, &g, &other);
  }
  g = in_reverse_order(*state, &g);
  const double truth = 5 * integrate_line(&one, &other).kl;
  double covered = 0;
  for (int seed = 1; seed <= 100; seed++) {
    const gmmkl_estimate got = COMPARE(*state, &f, &g, .seed = seed, .tol = 0.02, .threads = 1);
    assert_true(got.n <= 3072 && got.se <= 0.02 * got.estimate);
    covered += fabs(got.estimate - truth) < 2 * got.se;
  }
  assert_true(covered >= 88);
  const gmmkl_estimate fine = COMPARE(*state, &f, &g, .seed = 1, .tol = 2e-3);
  assert_near(fine.estimate, truth, 4 * fine.se);
}

/* Copies of one pair, far apart along another variable, have that pair's divergence. */
static void far_components_change_nothing(void **state) {
  const gmmkl_model places = LINE(OF(0.1, 0.2, 0.1, 0.1, 0.3, 0.1, 0.1),
                                  OF(0, 30, 60, 90, 120, 150, 1e4), OF(1, 1, 1, 1, 1, 1, 1));
  const gmmkl_model f = product_of(*state, &F, &places), g = product_of(*state, &G, &places);
  const gmmkl_model new_f = mapped(*state, &f, 3, 1), new_g = mapped(*state, &g, 3, 1);
  const line_integrals want = integrate_line(&F, &G);
  const gmmkl_estimate kl = COMPARE(*state, &new_f, &new_g, .seed = 1),
                       js = COMPARE(*state, &f, &g, "js", .seed = 1);
  assert_near(kl.estimate, want.kl, 4 * kl.se);
  assert_near(js.estimate, want.js, 4 * js.se);
}

static gmmkl_model with_light(gmmkl_context *ctx, const gmmkl_model *m, size_t more, double weight,
                              double mean) {
  const size_t k = m->k + more;
  double *numbers = GK_NEW(ctx, double, 3 * k);
  for (size_t c = 0; c < k; c++) {
    numbers[c] = c < m->k ? m->weights[c] * (1 - (double)more * weight) : weight;
    numbers[k + c] = c < m->k ? m->means[c] : mean + 0.1 * (double)(c - m->k);
    numbers[2 * k + c] = c < m->k ? m->covariances[c] : 1;
  }
  return (gmmkl_model){k, 1, true, numbers, numbers + k, .covariances = numbers + 2 * k};
}

static gmmkl_estimate checked(gmmkl_context *ctx, gmmkl_model f, gmmkl_model g) {
  const double truth = integrate_line(&f, &g).kl;
  assert_close(COMPARE(ctx, &f, &g, .method = "auto").estimate, truth, 1e-7);
  const gmmkl_model new_f = mapped(ctx, &f, 2, 1), new_g = mapped(ctx, &g, 2, 1);
  const gmmkl_estimate got = COMPARE(ctx, &new_f, &new_g, .seed = 1, .tol = 3e-3);
  assert_near(got.estimate, truth, 4 * got.se + 1e-9 * truth);
  assert_true(got.se <= 3e-3 * got.estimate && gmmkl_warning_count(ctx) == 0);
  return got;
}

static void light_components_take_no_draws(void **state) {
  const gmmkl_model f = with_light(*state, &F, 8, 1e-14, 3),
                    g = with_light(*state, &G, 8, 1e-14, -2);
  assert_true(checked(*state, f, g).n <= 2 * checked(*state, F, G).n);
}

static void a_light_component_that_matters_is_kept(void **state) {
  /* It is very far from g; it is all that g has near a part of f; it is the only difference. */
  assert_true(checked(*state, with_light(*state, &F, 1, 1e-12, 1e7), G).estimate > 25);
  assert_true(
      checked(*state, with_light(*state, &F, 1, 0.1, 30), with_light(*state, &G, 2, 1e-30, 30))
          .estimate < 8);
  assert_true(checked(*state, with_light(*state, &F, 1, 1e-9, 12), F).estimate > 0);
  assert_true(checked(*state, F, with_light(*state, &F, 1, 1e-9, 12)).estimate > 0);
}

/* log(f/g) is all but exactly (x^2 + y^2) / (2 v), whose variance is 1 / v^2 and more. */
static void the_error_bar_does_not_overflow(void **state) {
  const gmmkl_model f = {2, 2, true, OF(0.5, 0.5), OF(0, 0, 0, 0), .covariances = OF(1, 1, 3, 3)};
  const gmmkl_model g = {1, 2, true, OF(1), OF(0, 0), .covariances = OF(1e-200, 1e-200)};
  for (size_t m = 0; m < 2; m++) {
    const gmmkl_estimate got = COMPARE(*state, &f, &g, .method = gmmkl_method_name(m), .seed = 1);
    assert_near(got.estimate, 2e200, 4 * got.se);
    assert_true(got.se > 0 && got.se < 5e-3 * got.estimate && gmmkl_warning_count(*state) == 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(related_models_take_few_draws),   TEST(far_components_change_nothing),
      TEST(light_components_take_no_draws),  TEST(a_light_component_that_matters_is_kept),
      TEST(the_error_bar_does_not_overflow),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
