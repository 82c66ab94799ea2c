/* The default KL: its accuracy, its error bar, and when it draws. */
#include <math.h>
#include <string.h>

#include "divergence/integrate/sobol.h"
#include "kernels/kernels.h"
#include "support/cases.h"
#include "support/check.h"
#include "support/models.h"
#include "support/pairs.h"

static const gmmkl_model NORMAL = {1, 1, true, OF(1), OF(0), .covariances = OF(1)};
static const gmmkl_model F = {2, 1, true, OF(0.6, 0.4), OF(0, 2), .covariances = OF(1, 0.5)};
static const gmmkl_model G = {
    3, 1, true, OF(0.3, 0.5, 0.2), OF(-0.5, 1.5, 4), .covariances = OF(1.5, 1, 2)};

static void the_reference_cases(void **state) {
  size_t count = 0;
  const kl_case *cases = read_kl_cases(*state, &count);
  for (const kl_case *c = cases; c < cases + count; c++) {
    const double tol = c->f.d == 40 ? 1e-2 : 1e-3; /* that one is slow under emulation */
    const gmmkl_estimate got = COMPARE(*state, &c->f, &c->g, .seed = 1, .tol = tol, .threads = 1);
    const double slack = 1e-15 + 1e-9 * c->kl + 5 * c->kl_se;
    assert_near(got.estimate, c->kl, slack + 4 * got.se);
    assert_true(got.se <= (c->f.d == 1 ? 0 : tol * got.estimate));
    assert_true(0 <= got.lower && got.lower <= got.estimate && got.estimate <= got.upper);
    assert_true(got.lower <= c->kl + slack && c->kl <= got.upper + slack);
  }
  assert_int_equal(gmmkl_warning_count(*state), 0);
}

static void quadrature_is_exact_at_every_scale(void **state) {
  gk_random random = {5};
  for (int trial = 0; trial < 12; trial++) {
    const double rare = pow(10, -12 * gk_uniform(&random)) / 2, mean = 3 * random_normal(&random);
    const double variance = pow(10, 4 - 14 * gk_uniform(&random));
    const gmmkl_model odd = LINE(OF(1 - rare, rare), OF(0.5, mean), OF(1, variance));
    const double there = integrate_line(&odd, &F).kl, back = integrate_line(&F, &odd).kl;
    assert_close(COMPARE(*state, &odd, &F, .method = "auto").estimate, there, 1e-8);
    assert_close(COMPARE(*state, &F, &odd, .method = "auto").estimate, back, 1e-8);
  }
}

/* Between two far components, log g is a parabola with a kink of width 1 / 2000. */
static void quadrature_resolves_a_sharp_kink(void **state) {
  const double pi = 4 * atan(1), far = 1000, kink = 0.3;
  const gmmkl_model g = LINE(OF(0.5, 0.5), OF(kink - far, kink + far), OF(1, 1));
  const double density = exp(-kink * kink / 2) / sqrt(2 * pi);
  const double mean_distance = 2 * density + kink * erf(kink / sqrt(2));
  const double want =
      log(2) + (far * far + kink * kink) / 2 - far * mean_distance - density * pi * pi / (12 * far);
  assert_close(COMPARE(*state, &NORMAL, &g, .method = "auto").estimate, want, 1e-10);
}

typedef struct {
  double covered, worst; /* the share within two standard errors, and the largest number of them */
} coverage;

static coverage study(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g, size_t d,
                      double truth, double tol, int runs) {
  const gmmkl_model new_f = mapped(ctx, f, d, 1), new_g = mapped(ctx, g, d, 1);
  coverage seen = {0, 0};
  for (int seed = 1; seed <= runs; seed++) {
    const gmmkl_estimate got = COMPARE(ctx, &new_f, &new_g, .seed = seed, .tol = tol, .threads = 1);
    assert_true(got.n > 0 && got.se <= tol * got.estimate);
    seen.covered += (fabs(got.estimate - truth) < 2 * got.se) / (double)runs;
    seen.worst = fmax(seen.worst, fabs(got.estimate - truth) / got.se);
  }
  assert_int_equal(gmmkl_warning_count(ctx), 0);
  return seen;
}

/* KL adds over independent variables, and ignores an affine map. */
static void the_error_bar_covers_95_percent(void **state) {
  const gmmkl_model near = LINE(OF(0.6001, 0.3999), OF(1e-4, 2), OF(1, 0.5002));
  const gmmkl_model f = product_of(*state, &F, &G), g = product_of(*state, &G, &F);
  const double truth = integrate_line(&F, &G).kl + integrate_line(&G, &F).kl;
  assert_near(study(*state, &f, &g, 2, truth, 3e-3, 300).covered, 0.95, 0.04);
  assert_near(study(*state, &f, &g, 9, truth, 1e-2, 200).covered, 0.95, 0.04);
  assert_near(study(*state, &F, &near, 3, integrate_line(&F, &near).kl, 1e-2, 300).covered, 0.95,
              0.04);
}

/* In each of these, part of the answer lies where a few thousand draws from f seldom go. */
static void the_error_bar_allows_for_what_draws_miss(void **state) {
  const gmmkl_model pairs[][2] = {
      {NORMAL, LINE(OF(1 - 1e-6, 1e-6), OF(0, 4), OF(1, 1))},
      {NORMAL, LINE(OF(0.5, 0.5), OF(0, 1.5), OF(1, 1e-6))},
      {NORMAL, LINE(OF(0.9, 0.1), OF(0, 0), OF(1, 1e-7))},
      {NORMAL, LINE(OF(0.999, 0.001), OF(0, 0), OF(0.8, 100))},
      {LINE(OF(0.7, 0.3), OF(0, 7.5), OF(1, 1)), LINE(OF(0.3, 0.7), OF(0, 7.5), OF(1, 1))},
      {F, LINE(OF(1 - 1e-12, 1e-12), OF(0, 1e6), OF(1, 1))}};
  for (size_t i = 0; i < 2 * GK_COUNT(pairs); i++) {
    const gmmkl_model *f = &pairs[i / 2][i % 2], *g = &pairs[i / 2][1 - i % 2];
    const coverage seen = study(*state, f, g, 2, integrate_line(f, g).kl, 3e-3, 60);
    assert_true(seen.covered > 0.79 && seen.worst < 5);
  }
}

static void offsets_and_many_variables_cost_no_accuracy(void **state) {
  const gmmkl_model far_f = LINE(OF(0.6, 0.4), OF(1e9, 1e9 + 2), OF(1, 0.5));
  const gmmkl_model far_g =
      LINE(OF(0.3, 0.5, 0.2), OF(1e9 - 0.5, 1e9 + 1.5, 1e9 + 4), OF(1.5, 1, 2));
  const gmmkl_model many = random_model(*state, 1, 1, 299, true);
  gmmkl_model shifted = many;
  double *means = gk_clone(*state, many.means, many.d, sizeof(double));
  for (size_t j = 0; j < many.d; j++) means[j] += 0.1 * sqrt(many.covariances[j]);
  shifted.means = means;
  const gmmkl_model f = product_of(*state, &many, &far_f), g = product_of(*state, &shifted, &far_g);
  const gmmkl_estimate got = COMPARE(*state, &f, &g, .seed = 1, .tol = 3e-3);
  assert_near(got.estimate, integrate_line(&F, &G).kl + 299 * 0.005, 4 * got.se);
}

static void many_variables_shrink_to_the_directions_that_differ(void **state) {
  const gmmkl_model line_f = mapped(*state, &F, 53, 1), line_g = mapped(*state, &G, 53, 1);
  const gmmkl_estimate exact = COMPARE(*state, &line_f, &line_g, .seed = 1);
  assert_close(exact.estimate, integrate_line(&F, &G).kl, 1e-9);
  assert_near(exact.n, 0, 0);

  /* Three directions, and then too many to be worth it. */
  for (size_t rank = 3; rank < 53; rank += 27) {
    const gmmkl_model f = random_model(*state, 1, 2, rank, false),
                      g = random_model(*state, 2, 3, rank, true);
    const gmmkl_model new_f = mapped(*state, &f, 53, 1), new_g = mapped(*state, &g, 53, 1);
    const gmmkl_estimate want = COMPARE(*state, &f, &g, .seed = 1, .tol = 3e-3);
    const gmmkl_estimate got = COMPARE(*state, &new_f, &new_g, .seed = 2, .tol = 3e-3);
    assert_near(got.estimate, want.estimate, 4 * hypot(got.se, want.se));
  }
}

static uint64_t count_seeds(void *user) { return ++*(uint64_t *)user; }

static void only_a_random_result_takes_a_seed(void **state) {
  gmmkl_context *ctx = *state;
  uint64_t taken = 0;
  ctx->host = (gmmkl_host){.user = &taken, .draw_seed = count_seeds};
  const gmmkl_model f = product_of(ctx, &NORMAL, &F), g = product_of(ctx, &NORMAL, &G);
  assert_close(COMPARE(ctx, &f, &g, .method = "auto").estimate, integrate_line(&F, &G).kl, 1e-9);

  const gmmkl_model split = LINE(OF(0.4, 0.1, 0, 0.5), OF(2, 0, 9, 0), OF(0.5, 1, 1, 1));
  const gmmkl_model one_way = product_of(ctx, &G, &F), other = product_of(ctx, &G, &split);
  const gmmkl_model other_way = as_full(ctx, &other);
  for (size_t m = 0; gmmkl_measure_name(m); m++)
    assert_near(COMPARE(ctx, &one_way, &other_way, .measure = gmmkl_measure_name(m)).upper, 0, 0);

  const gmmkl_model twice = LINE(OF(0.5, 0.5), OF(1, 1), OF(1, 1));
  const gmmkl_model a = mapped(ctx, &twice, 3, 1), b = mapped(ctx, &NORMAL, 3, 1);
  assert_close(COMPARE(ctx, &a, &b, .method = "auto").estimate, 0.5, 1e-13);
  assert_int_equal(taken, 0);
  assert_true(COMPARE(ctx, &one_way, &g, .measure = "jeffreys").se > 0);
  assert_int_equal(taken, 1);
}

static void the_cap_is_kept_and_reported(void **state) {
  const gmmkl_model f = random_model(*state, 1, 4, 3, false),
                    g = random_model(*state, 2, 3, 3, true);
  const double caps[] = {1, 50, 2687, 2688, 3000, 20000};
  for (size_t i = 0; i < GK_COUNT(caps); i++) {
    const gmmkl_estimate got = COMPARE(*state, &f, &g, .seed = 1, .tol = 1e-7, .n = caps[i]);
    assert_true(got.n <= caps[i] && got.lower <= got.estimate && got.estimate <= got.upper);
    assert_non_null(
        strstr(only_warning(*state, "accuracy"), i == 0 ? "too few" : "standard error of"));
  }
}

static void threads_change_no_digit(void **state) {
  const gmmkl_model f = random_model(*state, 1, 5, 6, false),
                    g = random_model(*state, 2, 4, 6, false);
  for (size_t m = 0; m < 2; m++) {
    request ask = {.method = gmmkl_method_name(m), .seed = 4, .tol = 1e-4, .threads = 1};
    const gmmkl_estimate one = compare(*state, &f, &g, ask);
    ask.threads = 3;
    const gmmkl_estimate three = compare(*state, &f, &g, ask);
    assert_true(one.n >= 100000);
    assert_near(three.estimate, one.estimate, 0);
    assert_near(three.se, one.se, 0);
  }
}

/* Every coordinate has one of 64 points in each 64th, and the first two have one in each square. */
static void sobol_points_are_stratified(void **state) {
  enum { D = 70, BLOCKS = 8, SCRAMBLING = 5 };
  gk_sobol sobol;
  assert_ok(*state, gk_sobol_new(*state, D, &sobol));
  double *u = GK_NEW(*state, double, D * GK_BLOCK);
  uint64_t seen[D] = {0}, squares = 0;
  for (size_t block = BLOCKS; block < BLOCKS + BLOCKS; block++) {
    gk_sobol_block(&sobol, 9, block, u);
    for (size_t i = SCRAMBLING; i < GK_BLOCK; i += GK_TILE) {
      for (size_t j = 0; j < D; j++) seen[j] |= UINT64_C(1) << (unsigned)(64 * u[j * GK_BLOCK + i]);
      squares |= UINT64_C(1) << (8 * (unsigned)(8 * u[i]) + (unsigned)(8 * u[GK_BLOCK + i]));
    }
  }
  for (size_t j = 0; j < D; j++) assert_true(seen[j] == UINT64_MAX);
  assert_true(squares == UINT64_MAX);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_reference_cases),
      TEST(quadrature_is_exact_at_every_scale),
      TEST(quadrature_resolves_a_sharp_kink),
      TEST(the_error_bar_covers_95_percent),
      TEST(the_error_bar_allows_for_what_draws_miss),
      TEST(offsets_and_many_variables_cost_no_accuracy),
      TEST(many_variables_shrink_to_the_directions_that_differ),
      TEST(only_a_random_result_takes_a_seed),
      TEST(the_cap_is_kept_and_reported),
      TEST(threads_change_no_digit),
      TEST(sobol_points_are_stratified),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
