/* The published estimators of KL, and what the public calls check and warn about. */
#include <math.h>
#include <string.h>

#include "support/cases.h"
#include "support/check.h"
#include "support/models.h"
#include "support/pairs.h"

static double value(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                    const char *method) {
  return COMPARE(ctx, f, g, .method = method, .seed = 1, .threads = 1).estimate;
}

static void formulas_match_the_reference_cases(void **state) {
  size_t count = 0;
  const kl_case *cases = read_kl_cases(*state, &count);
  for (const kl_case *c = cases; c < cases + count; c++) {
    const char *const methods[] = {"va", "product", "matched", "min", "durrieu"};
    const double want[] = {c->va, c->product, c->matched, c->min,
                           (c->durrieu_lower + c->durrieu_upper) / 2};
    for (size_t i = 0; i < GK_COUNT(methods); i++)
      assert_near(value(*state, &c->f, &c->g, methods[i]), want[i], 1e-11 + 1e-9 * fabs(want[i]));
    /* The reference merges at an offset of 1e9, which rounds its mean. */
    assert_near(value(*state, &c->f, &c->g, "gaussian"), c->gaussian, 1e-8 + 1e-9 * c->gaussian);
    assert_near(COMPARE(*state, &c->f, &c->g, .measure = "cs").estimate, c->cs,
                1e-11 + 1e-9 * c->cs);
    const double slack = 1e-13 + 1e-9 * c->kl + 5 * c->kl_se;
    const double lower = value(*state, &c->f, &c->g, "lower"),
                 upper = value(*state, &c->f, &c->g, "upper");
    assert_true(lower >= fmax(0, c->durrieu_lower - slack) && lower <= c->kl + slack);
    assert_true(upper >= c->kl - slack && upper <= c->durrieu_upper + slack);
    assert_true(upper <= value(*state, &c->f, &c->g, "vub") + slack);
  }
}

static void the_published_example(void **state) {
  const gmmkl_model f = LINE(OF(0.7, 0.3), OF(100, 10000), OF(3, 500));
  const gmmkl_model g = LINE(OF(0.3, 0.7), OF(100, 10000), OF(3, 500));
  const double truth = 0.4 * log(7.0 / 3), variance = 0.84 * pow(log(7.0 / 3), 2);
  assert_near(value(*state, &f, &g, "va"), truth, 1e-14);
  assert_near(value(*state, &f, &g, "vub"), truth, 1e-14);
  assert_near(value(*state, &f, &g, "unscented"), truth, 1e-14);
  const gmmkl_estimate plain = COMPARE(*state, &f, &g, .method = "mc", .seed = 1);
  assert_near(plain.n, 100000, 0);
  assert_close(plain.se, sqrt(variance / 100000), 0.01);
  assert_near(plain.estimate, truth, 4 * plain.se);

  double squares = 0, least = 1;
  for (int seed = 1; seed <= 400; seed++) {
    squares +=
        pow(COMPARE(*state, &f, &g, .method = "mc", .seed = seed, .n = 250).estimate - truth, 2);
    least = fmin(least, COMPARE(*state, &f, &g, .method = "mc", .seed = seed, .n = 10).estimate);
  }
  assert_close(squares / 400, variance / 250, 0.25);
  assert_near(least, 0, 0);
}

static void two_gaussians_keep_their_digits(void **state) {
  const gmmkl_model f = LINE(OF(1), OF(0), OF(1)), g = LINE(OF(1), OF(0), OF(4));
  const char *const exact[] = {"auto",    "va",  "unscented", "gaussian", "min",
                               "matched", "vub", "lower",     "upper"};
  for (size_t i = 0; i < GK_COUNT(exact); i++)
    assert_near(value(*state, &f, &g, exact[i]), log(2) - 0.375, 1e-15);
  const gmmkl_model near = LINE(OF(1), OF(0), OF(1 + 0x1p-24));
  assert_close(value(*state, &f, &near, "auto"), 0x1p-50, 1e-6);
}

static void unscented_is_the_mean_over_sigma_points(void **state) {
  /* The eigenvectors are (1, 1) and (1, -1) over sqrt(2), with eigenvalues 3 and 1. */
  const gmmkl_model f = {1, 2, false, OF(1), OF(1, -1), .covariances = OF(2, 1, 1, 2)};
  const gmmkl_model g = random_model(*state, 1, 3, 2, true);
  const double r = sqrt(3), points[][2] = {{1 + r, r - 1}, {1 - r, -r - 1}, {2, -2}, {0, 0}};
  long double want = 0;
  for (size_t i = 0; i < 4; i++)
    want += (reference_log_density(&f, points[i]) - reference_log_density(&g, points[i])) / 4;
  assert_close(value(*state, &f, &g, "unscented"), want, 1e-13);
}

/* Against one Gaussian, psi must be p and the bound is sum_a p_a K(a,b). */
static void vub_reaches_its_optimum(void **state) {
  const gmmkl_model f = LINE(OF(0.25, 0.75), OF(-1, 2), OF(1, 1)), one = LINE(OF(1), OF(0), OF(1));
  assert_close(value(*state, &f, &one, "vub"), 0.25 * 0.5 + 0.75 * 2, 1e-9);
  assert_close(value(*state, &one, &f, "vub"), -log(0.25 * exp(-0.5) + 0.75 * exp(-2)), 1e-12);
  const gmmkl_model shifted = LINE(OF(0.25, 0.75), OF(-0.9, 2.1), OF(1, 1));
  assert_close(value(*state, &f, &shifted, "vub"), 0.005, 1e-8);
}

/* Sizes that no vector divides, and more variables than a block has sigma points. */
static void storage_and_order_change_no_formula(void **state) {
  const size_t sizes[][3] = {{3, 2, 1}, {11, 5, 3}, {2, 9, 13}, {2, 3, 101}};
  for (size_t i = 0; i < GK_COUNT(sizes); i++) {
    const gmmkl_model f = random_model(*state, 2 * i, sizes[i][0], sizes[i][2], true);
    const gmmkl_model g = random_model(*state, 2 * i + 1, sizes[i][1], sizes[i][2], true);
    const gmmkl_model full_f = as_full(*state, &f), full_g = as_full(*state, &g);
    const gmmkl_model back = in_reverse_order(*state, &full_f);
    for (size_t m = 2; gmmkl_method_name(m); m++) {
      const char *method = gmmkl_method_name(m);
      const double want = value(*state, &f, &g, method), within = 1e-9 * (1 + fabs(want));
      assert_near(value(*state, &back, &g, method), want, within);
      assert_near(value(*state, &f, &full_g, method), want, within);
    }
  }
}

static void affine_maps_change_no_formula_but_unscented(void **state) {
  const gmmkl_model f = random_model(*state, 1, 4, 5, false),
                    g = random_model(*state, 2, 3, 5, true);
  const gmmkl_model new_f = mapped(*state, &f, 5, 7), new_g = mapped(*state, &g, 5, 7);
  for (size_t m = 2; gmmkl_method_name(m); m++) {
    const char *method = gmmkl_method_name(m);
    if (strcmp(method, "unscented") != 0)
      assert_near(value(*state, &new_f, &new_g, method), value(*state, &f, &g, method), 1e-9);
  }
}

/* The merged covariance is singular to rounding, and every exp(-K) underflows. */
static void every_method_is_finite_for_distant_components(void **state) {
  const gmmkl_model f = {
      2, 2, false, OF(0.5, 0.5), OF(0, 0, 1e10, 1e10), .covariances = OF(1, 0, 0, 1, 1, 0, 0, 1)};
  const gmmkl_model g = {2,
                         2,
                         true,
                         OF(0.5, 0.5),
                         OF(1e3, -1e3, 1e10 + 1e3, 1e10 - 1e3),
                         .covariances = OF(1, 1, 1, 1)};
  for (size_t m = 0; gmmkl_method_name(m); m++) {
    const double got = value(*state, &f, &g, gmmkl_method_name(m));
    assert_true(got > 4.9e5 && got < 1.01e6);
  }
}

static void methods_come_side_by_side_and_as_similarities(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model f = LINE(OF(0.5, 0.5), OF(-1, 1), OF(1, 1)), g = LINE(OF(1), OF(0), OF(2));
  gmmkl_options *options = options_of(ctx, GMMKL_JOB_KL, (request){.seed = 3});
  assert_ok(ctx, gmmkl_set(ctx, options, "method", WORDS("mc", "VA", "auto")));
  gmmkl_estimates kl, alike;
  assert_ok(ctx, gmmkl_kl(ctx, &f, &g, options, &kl));
  assert_non_null(strstr(only_warning(ctx, "negative"), "\"va\" is negative"));
  assert_ok(ctx, gmmkl_similarity(ctx, &f, &g, options, &alike));
  assert_int_equal(kl.count, 3);
  assert_string_equal(kl.estimates[1].method, "va");
  assert_true(kl.estimates[1].estimate < 0);
  assert_near(alike.estimates[1].estimate, 1, 0);
  assert_near(alike.estimates[2].estimate, 1 / (1 + integrate_line(&f, &g).kl), 1e-10);
  assert_close(alike.estimates[0].se, kl.estimates[0].se / pow(1 + kl.estimates[0].estimate, 2),
               1e-14);
  assert_near(alike.estimates[0].lower, 1 / (1 + kl.estimates[0].upper), 0);

  assert_ok(ctx, gmmkl_kl(ctx, &f, &g, NULL, &kl));
  assert_string_equal(kl.estimates[0].method, "auto");
  assert_true(isnan(kl.estimates[0].lower) && isnan(kl.estimates[0].upper));
}

static void bad_requests_name_the_cause(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model f = random_model(ctx, 1, 2, 3, false),
                    other = random_model(ctx, 2, 2, 2, false);
  const struct {
    request ask;
    const char *text;
  } bad[] = {{{.method = "best"}, "\"lower\" or \"upper\", not \"best\""},
             {{.measure = "euclid"}, "\"measure\" must be \"kl\", \"jeffreys\""},
             {{.measure = "js", .method = "va"}, "\"js\" takes the method \"auto\" or \"mc\""},
             {{.measure = "l2", .method = "mc"}, "\"l2\" is exact"}};
  gmmkl_estimates result;
  for (size_t i = 0; i < GK_COUNT(bad); i++) {
    const gmmkl_options *options = options_of(ctx, GMMKL_JOB_DIVERGENCE, bad[i].ask);
    assert_refused(ctx, gmmkl_divergence(ctx, &f, &f, options, &result), GMMKL_BAD_ARGUMENT,
                   bad[i].text);
  }
  assert_refused(ctx, gmmkl_kl(ctx, &f, &other, NULL, &result), GMMKL_MISMATCH,
                 "dimensions differ");
}

static void variables_are_matched_by_name(void **state) {
  const gmmkl_model f = {
      1, 2, true, OF(1), OF(0, 5), OF(1, 2), .names = (const char *[]){"a", "b"}};
  const gmmkl_model g = {
      1, 2, true, OF(1), OF(5, 1), OF(2, 1), .names = (const char *[]){"b", "a"}};
  assert_near(value(*state, &f, &g, "auto"), 0.5, 1e-15);
}

static void a_collapsed_component_warns_unless_it_has_no_weight(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model g = LINE(OF(1), OF(0), OF(1));
  gmmkl_model f = LINE(OF(0.5, 0.5), OF(0, 1), OF(1, 1e-9));
  f.collapsed = (const bool[]){false, true};
  f.label = "spike";
  (void)value(ctx, &g, &f, "auto");
  assert_non_null(
      strstr(only_warning(ctx, "collapsed"), "\"spike\" (component 2) has a collapsed"));
  f.weights = OF(1, 0);
  assert_near(value(ctx, &g, &f, "auto"), 0, 0);
  assert_int_equal(gmmkl_warning_count(ctx), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(formulas_match_the_reference_cases),
      TEST(the_published_example),
      TEST(two_gaussians_keep_their_digits),
      TEST(unscented_is_the_mean_over_sigma_points),
      TEST(vub_reaches_its_optimum),
      TEST(storage_and_order_change_no_formula),
      TEST(affine_maps_change_no_formula_but_unscented),
      TEST(every_method_is_finite_for_distant_components),
      TEST(methods_come_side_by_side_and_as_similarities),
      TEST(bad_requests_name_the_cause),
      TEST(variables_are_matched_by_name),
      TEST(a_collapsed_component_warns_unless_it_has_no_weight),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
