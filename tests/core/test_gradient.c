/* The gradient of KL, and the matrix of KLs between components. */
#include <math.h>

#include "support/check.h"
#include "support/models.h"
#include "support/pairs.h"

static gmmkl_gradient gradient(gmmkl_context *ctx, const gmmkl_model *pair, size_t wrt,
                               request ask) {
  gmmkl_options *options = options_of(ctx, GMMKL_JOB_GRADIENT, ask);
  gmmkl_gradient got;
  assert_ok(ctx, gmmkl_set_word(ctx, options, "wrt", wrt ? "g" : "f"));
  assert_ok(ctx, gmmkl_kl_gradient(ctx, &pair[0], &pair[1], options, &got));
  return got;
}

static size_t covariance_count(const gmmkl_model *m) {
  return m->k * m->d * (m->diagonal ? 1 : m->d);
}

/* The model, a part of the way to another of its shape. */
static gmmkl_model towards(gmmkl_context *ctx, const gmmkl_model *m, const gmmkl_model *to,
                           double part) {
  gmmkl_model out = *m;
  const double **arrays[] = {&out.weights, &out.means, &out.covariances};
  const double *const targets[] = {to->weights, to->means, to->covariances};
  const size_t counts[] = {m->k, m->k * m->d, covariance_count(m)};
  for (size_t a = 0; a < 3; a++) {
    double *moved = gk_clone(ctx, *arrays[a], counts[a], sizeof(double));
    for (size_t i = 0; i < counts[a]; i++) moved[i] += part * (targets[a][i] - moved[i]);
    *arrays[a] = moved;
  }
  return out;
}

static double slope_towards(const gmmkl_model *slope, const gmmkl_model *m, const gmmkl_model *to) {
  double sum = 0;
  for (size_t i = 0; i < m->k; i++) sum += slope->weights[i] * (to->weights[i] - m->weights[i]);
  for (size_t i = 0; i < m->k * m->d; i++) sum += slope->means[i] * (to->means[i] - m->means[i]);
  for (size_t i = 0; i < covariance_count(m); i++)
    sum += slope->covariances[i] * (to->covariances[i] - m->covariances[i]);
  return sum;
}

/* For either model, each storage of each, and both the closed form and draws. */
static void it_is_the_exact_derivative_of_its_own_value(void **state) {
  const request ask = {.seed = 1, .n = 1};
  for (size_t bits = 0; bits < 24; bits++) {
    const size_t wrt = bits % 2, single = bits / 8 == 1, d = bits < 16 ? 3 : 29;
    gmmkl_model pair[] = {random_model(*state, 1, single ? 1 : 2, d, bits / 2 % 2),
                          random_model(*state, 2, single ? 1 : 4, d, bits / 4 % 2)};
    const gmmkl_model m = pair[wrt], to = random_model(*state, 3, m.k, m.d, m.diagonal);
    const gmmkl_gradient got = gradient(*state, pair, wrt, ask);
    pair[wrt] = towards(*state, &m, &to, 1e-6);
    const double above = gradient(*state, pair, wrt, ask).kl;
    pair[wrt] = towards(*state, &m, &to, -1e-6);
    assert_close(slope_towards(&got.slope, &m, &to),
                 (above - gradient(*state, pair, wrt, ask).kl) / 2e-6, 1e-6);
  }
}

/* Two variables, of which only the first matters. Each case moves one mean, variance or weight. */
static void its_errors_cover_the_true_gradient(void **state) {
  const gmmkl_model lines[] = {LINE(OF(0.6, 0.4), OF(0, 2), OF(1, 0.5)),
                               LINE(OF(0.2, 0.8), OF(-1, 1), OF(2, 1))};
  const gmmkl_model idle = LINE(OF(1), OF(0), OF(1));
  const gmmkl_model pair[] = {product_of(*state, lines, &idle),
                              product_of(*state, lines + 1, &idle)};
  for (size_t wrt = 0; wrt < 2; wrt++) {
    const gmmkl_gradient got = gradient(*state, pair, wrt, (request){.seed = 2, .tol = 1e-3});
    assert_close(got.kl, integrate_line(lines, lines + 1).kl, 4e-3);
    const double slopes[] = {got.slope.weights[0], got.slope.means[0], got.slope.covariances[0]};
    const double errors[] = {got.se.weights[0], got.se.means[0], got.se.covariances[0]};
    for (size_t i = 0; i < 3; i++) {
      gmmkl_model to = lines[wrt], moved[] = {lines[0], lines[1]};
      const double weights[] = {1, 0}, means[] = {to.means[0] + 1, to.means[1]};
      const double variances[] = {to.covariances[0] + 1, to.covariances[1]};
      to.weights = i == 0 ? weights : to.weights;
      to.means = i == 1 ? means : to.means;
      to.covariances = i == 2 ? variances : to.covariances;
      moved[wrt] = towards(*state, lines + wrt, &to, 1e-5);
      const double above = integrate_line(moved, moved + 1).kl;
      moved[wrt] = towards(*state, lines + wrt, &to, -1e-5);
      assert_near(slopes[i], (above - integrate_line(moved, moved + 1).kl) / 2e-5, 5 * errors[i]);
      assert_true(errors[i] < 3e-3);
    }
  }
}

static void it_vanishes_at_the_answer(void **state) {
  const gmmkl_model f = random_model(*state, 1, 3, 2, false);
  const gmmkl_gradient got = gradient(*state, (gmmkl_model[]){f, in_reverse_order(*state, &f)}, 1,
                                      (request){.seed = 1, .n = 1});
  const double zeros[12] = {0};
  assert_all_near(got.slope.weights, zeros, 3, 1e-13);
  assert_all_near(got.slope.covariances, zeros, 12, 1e-13);
}

/* Mass moved to where f has none only rescales the rest of g. */
static void an_empty_component_has_a_slope(void **state) {
  const gmmkl_model pair[] = {LINE(OF(1), OF(0), OF(1)), LINE(OF(1, 0), OF(0, 50), OF(1, 1))};
  assert_all_near(gradient(*state, pair, 1, (request){.seed = 1, .n = 1}).slope.weights, OF(0, 1),
                  2, 1e-12);
}

static void components_are_compared_whatever_their_weights(void **state) {
  const gmmkl_model f = LINE(OF(0, 1), OF(0, 3), OF(1, 1)),
                    g = LINE(OF(0.5, 0.5, 0), OF(0, 1, 0), OF(1, 1, 4));
  const double wider = log(2) - 3.0 / 8;
  double got[6];
  assert_ok(*state, gmmkl_kl_components(*state, &f, &g, got));
  assert_all_near(got, OF(0, 4.5, 0.5, 2, wider, wider + 9.0 / 8), 6, 1e-14);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(it_is_the_exact_derivative_of_its_own_value),
      TEST(its_errors_cover_the_true_gradient),
      TEST(it_vanishes_at_the_answer),
      TEST(an_empty_component_has_a_slope),
      TEST(components_are_compared_whatever_their_weights),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
