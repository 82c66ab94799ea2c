/* The measures other than KL. */
#include <math.h>

#include "divergence/measures/transport.h"
#include "support/check.h"
#include "support/models.h"
#include "support/pairs.h"

static const char *const INTEGRATED[] = {"jeffreys", "js", "sqrt_js", "hellinger", "bhattacharyya"};

/* Calls `check` for each integrated measure of overlapping, close, distant and nested pairs. */
static void each_case(gmmkl_context *ctx,
                      void (*check)(gmmkl_context *, const gmmkl_model *, const gmmkl_model *,
                                    const char *, double)) {
  const gmmkl_model f = LINE(OF(0.6, 0.4), OF(0, 2), OF(1, 0.5));
  const gmmkl_model others[] = {LINE(OF(0.3, 0.5, 0.2), OF(-0.5, 1.5, 4), OF(1.5, 1, 2)),
                                LINE(OF(0.6, 0.4), OF(0.01, 2), OF(1, 0.5)),
                                LINE(OF(0.3, 0.7), OF(12, 13), OF(1, 2)),
                                LINE(OF(0.5, 0.5), OF(0, 1), OF(1, 1e-4))};
  for (const gmmkl_model *g = others; g < others + GK_COUNT(others); g++) {
    const line_integrals is = integrate_line(&f, g);
    const double want[] = {is.kl + integrate_line(g, &f).kl, is.js, sqrt(is.js),
                           sqrt(1 - is.affinity), -log(is.affinity)};
    for (size_t m = 0; m < GK_COUNT(INTEGRATED); m++) check(ctx, &f, g, INTEGRATED[m], want[m]);
    assert_close(COMPARE(ctx, &f, g, .measure = "l2").estimate, is.l2, 1e-8);
  }
}

static void check_line(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                       const char *measure, double want) {
  const gmmkl_estimate got = COMPARE(ctx, f, g, .measure = measure);
  assert_close(got.estimate, want, 1e-8);
  assert_near(got.se, 0, 0);
  assert_close(COMPARE(ctx, g, f, .measure = measure).estimate, want, 1e-8);
}

static void check_space(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                        const char *measure, double want) {
  const gmmkl_model new_f = mapped(ctx, f, 3, 2), new_g = mapped(ctx, g, 3, 2);
  const gmmkl_estimate got =
      COMPARE(ctx, &new_f, &new_g, .measure = measure, .seed = 1, .threads = 1);
  assert_near(got.estimate, want, 4 * got.se + 1e-9 * want);
  assert_true(got.se <= 1e-3 * got.estimate);
  const gmmkl_estimate plain = COMPARE(ctx, &new_f, &new_g, .measure = measure, .method = "mc",
                                       .seed = 1, .n = 20000, .threads = 1);
  assert_near(plain.estimate, want, 4 * plain.se + 1e-4 * want);
  assert_true(plain.lower <= want * (1 + 1e-9) && want <= plain.upper * (1 + 1e-9));
}

static void one_variable_is_by_quadrature(void **state) { each_case(*state, check_line); }
static void more_variables_are_within_their_error(void **state) { each_case(*state, check_space); }

static void distant_mixtures_reach_the_ceilings_or_keep_growing(void **state) {
  const gmmkl_model f = LINE(OF(1), OF(0), OF(1)), g = LINE(OF(1), OF(100), OF(1));
  assert_near(COMPARE(*state, &f, &g, .measure = "js").estimate, log(2), 1e-15);
  assert_near(COMPARE(*state, &f, &g, .measure = "hellinger").estimate, 1, 0);
  assert_close(COMPARE(*state, &f, &g, .measure = "bhattacharyya").estimate, 1250, 1e-14);
  /* B = exp(-1250) times 2 sqrt(1/2), from two bridges that lie where neither has any draws. */
  const gmmkl_model sides = LINE(OF(0.5, 0.5), OF(-100, 100), OF(1, 1));
  const gmmkl_model a = mapped(*state, &f, 2, 1), b = mapped(*state, &sides, 2, 1);
  assert_close(COMPARE(*state, &f, &sides, .measure = "bhattacharyya").estimate, 1250 - log(2) / 2,
               1e-10);
  assert_close(COMPARE(*state, &a, &b, .measure = "bhattacharyya").estimate, 1250 - log(2) / 2,
               1e-10);
  assert_int_equal(gmmkl_warning_count(*state), 0);
}

static void storage_changes_no_measure(void **state) {
  const gmmkl_model f = random_model(*state, 1, 3, 5, true),
                    g = random_model(*state, 2, 4, 5, true);
  const gmmkl_model full = as_full(*state, &g);
  for (size_t m = 0; gmmkl_measure_name(m); m++) {
    const request ask = {.measure = gmmkl_measure_name(m), .seed = 1, .tol = 1e-2};
    assert_close(compare(*state, &f, &full, ask).estimate, compare(*state, &f, &g, ask).estimate,
                 1e-9);
  }
}

/* Z(f,f) is about 1e510 here. For equal variances, Z(f,g) = Z(f,f) exp(-|gap|^2 / 4). */
static void l2_survives_an_overflowing_density(void **state) {
  enum { D = 200 };
  double zeros[D] = {0}, gap[D] = {2e-3}, variances[D];
  for (size_t j = 0; j < D; j++) variances[j] = 1e-6;
  const gmmkl_model f = {1, D, true, OF(1), zeros, .covariances = variances};
  const gmmkl_model g = {1, D, true, OF(1), gap, .covariances = variances};
  const double want = sqrt(2 * (1 - exp(-1))) * pow(16 * atan(1) * 1e-6, -D / 4.0);
  assert_close(COMPARE(*state, &f, &g, .measure = "l2").estimate, want, 1e-11);
}

static void mw2_between_gaussians(void **state) {
  /* In two variables, the trace of the root is sqrt(tr(S T) + 2 sqrt(det S det T)). */
  const gmmkl_model f = {1, 2, false, OF(1), OF(0, 0), .covariances = OF(2, 1, 1, 3)};
  const gmmkl_model g = {1, 2, false, OF(1), OF(3, 4), .covariances = OF(1, -1, -1, 4)};
  const double want = sqrt(25 + 5 + 5 - 2 * sqrt(12 + 2 * sqrt(5 * 3)));
  assert_close(COMPARE(*state, &f, &g, .measure = "mw2").estimate, want, 1e-14);

  /* Two independent copies of that, with their variables interleaved. */
  const gmmkl_model ff = {1,
                          4,
                          false,
                          OF(1),
                          OF(0, 0, 0, 0),
                          .covariances = OF(2, 0, 1, 0, 0, 2, 0, 1, 1, 0, 3, 0, 0, 1, 0, 3)};
  const gmmkl_model gg = {1,
                          4,
                          false,
                          OF(1),
                          OF(3, 3, 4, 4),
                          .covariances = OF(1, 0, -1, 0, 0, 1, 0, -1, -1, 0, 4, 0, 0, -1, 0, 4)};
  assert_close(COMPARE(*state, &ff, &gg, .measure = "mw2").estimate, sqrt(2) * want, 1e-13);

  /* Scaling by 1 + e moves each point by e times itself. */
  const gmmkl_model wide = random_model(*state, 1, 1, 13, false);
  gmmkl_model wider = wide;
  double *covariance = gk_clone(*state, wide.covariances, wide.d * wide.d, sizeof(double)),
         trace = 0;
  for (size_t j = 0; j < wide.d; j++) trace += covariance_at(&wide, 0, j, j);
  for (size_t i = 0; i < wide.d * wide.d; i++) covariance[i] *= pow(1 + 1e-8, 2);
  wider.covariances = covariance;
  assert_close(COMPARE(*state, &wide, &wider, .measure = "mw2").estimate, 1e-8 * sqrt(trace), 1e-6);

  const gmmkl_model here = LINE(OF(1), OF(0), OF(1)), there = LINE(OF(1), OF(1e200), OF(1));
  assert_close(COMPARE(*state, &here, &there, .measure = "mw2").estimate, 1e200, 1e-14);
}

/* On a line, with equal spreads, mass keeps its order: 0.2 goes 1, 0.3 goes 5, and 0.5 goes 2. */
static void mw2_moves_mass_the_cheapest_way(void **state) {
  const gmmkl_model f = LINE(OF(0.5, 0.5), OF(3, 0), OF(2, 2)),
                    g = LINE(OF(0.2, 0.8), OF(1, 5), OF(2, 2));
  assert_close(COMPARE(*state, &f, &g, .measure = "mw2").estimate, sqrt(0.2 + 7.5 + 2), 1e-14);
}

/* With masses in sixths, transport is an assignment of six units, and all 720 can be tried. */
static void transport_matches_brute_force(void **state) {
  enum { ROWS = 4, COLUMNS = 5, UNITS = 6, ORDERS = 720 };
  const size_t from[UNITS] = {0, 0, 1, 2, 3, 3};
  const double supply[] = {2.0 / 6, 1.0 / 6, 1.0 / 6, 2.0 / 6},
               demand[] = {1.0 / 6, 1.0 / 6, 2.0 / 6, 1.0 / 6, 1.0 / 6};
  for (uint64_t seed = 0; seed < 50; seed++) {
    double *costs = random_numbers(*state, seed, (size_t)ROWS * COLUMNS), best = INFINITY, got = 0;
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++)
      costs[i] = seed % 2 ? fabs(costs[i]) : round(fabs(costs[i]));
    for (size_t order = 0; order < ORDERS; order++) {
      size_t to[UNITS] = {0, 1, 2, 2, 3, 4};
      double total = 0;
      for (size_t left = UNITS, code = order; left > 0; code /= left--) {
        total += costs[from[left - 1] * COLUMNS + to[code % left]] / UNITS;
        to[code % left] = to[left - 1];
      }
      best = fmin(best, total);
    }
    assert_ok(*state, gk_transport(*state, costs, ROWS, supply, COLUMNS, demand, &got));
    assert_near(got, best, 1e-14);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(one_variable_is_by_quadrature),
      TEST(more_variables_are_within_their_error),
      TEST(distant_mixtures_reach_the_ceilings_or_keep_growing),
      TEST(storage_changes_no_measure),
      TEST(l2_survives_an_overflowing_density),
      TEST(mw2_between_gaussians),
      TEST(mw2_moves_mass_the_cheapest_way),
      TEST(transport_matches_brute_force),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
