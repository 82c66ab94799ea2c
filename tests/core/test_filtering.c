/* Affine maps, mixing, products, updates and reduction: the steps of a Gaussian-sum filter. */
#include <math.h>

#include "model/validate.h"
#include "support/check.h"
#include "support/models.h"

static gmmkl_value matrix_of(const double *numbers, size_t rows, size_t columns) {
  return (gmmkl_value){GMMKL_NUMBERS, rows * columns, numbers, 2, .dims = {rows, columns}};
}

static const gmmkl_value NOTHING = {.kind = GMMKL_ABSENT};

static void an_affine_map_follows_its_formula(void **state) {
  enum { D = 3, P = 5 };
  gmmkl_context *ctx = *state;
  for (int diagonal = 0; diagonal < 2; diagonal++) {
    const gmmkl_model model = random_model(ctx, 1, 2, D, diagonal), *mapped = NULL;
    const double *a = random_numbers(ctx, 2, (size_t)P * D),
                 *g = random_numbers(ctx, 3, 2 * (size_t)P);
    double noise[P * P]; /* of rank 2, which is just enough */
    for (size_t i = 0; i < GK_COUNT(noise); i++)
      noise[i] = g[i / P] * g[i % P] + g[P + i / P] * g[P + i % P];
    gmmkl_linear_map map = {matrix_of(a, P, D), .noise = matrix_of(noise, P, P)};
    assert_ok(ctx, gmmkl_affine(ctx, &model, &map, NUMBERS(1, 2, 3, 4, 5), &mapped));
    for (size_t i = 0; i < P; i++) {
      double mean = (double)i + 1;
      for (size_t u = 0; u < D; u++) mean += a[u * P + i] * model.means[D + u];
      assert_near(mapped->means[P + i], mean, 1e-14);
      for (size_t j = 0; j < P; j++) {
        double want = noise[i * P + j];
        for (size_t u = 0; u < (size_t)D * D; u++)
          want += a[u / D * P + i] * covariance_at(&model, 1, u / D, u % D) * a[u % D * P + j];
        assert_near(covariance_at(mapped, 1, i, j), want, 1e-12);
      }
    }
    for (size_t i = 0; i < GK_COUNT(noise); i++) noise[i] = g[i / P] * g[i % P];
    assert_refused(ctx, gmmkl_affine(ctx, &model, &map, &NOTHING, &mapped), GMMKL_BAD_ARGUMENT,
                   "singular: row 5");
    gk_begin(ctx);
  }
}

static void regularity_does_not_depend_on_units(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model model = random_model(ctx, 1, 2, 2, false), *mapped = NULL;
  const double regular[][4] = {{1, 1e-30, 1, 2e-30}, {1, 1, 1e-30, 0}, {1e30, 0, 0, 1e-30}};
  for (size_t i = 0; i < GK_COUNT(regular); i++) {
    const gmmkl_linear_map map = {.matrix = matrix_of(regular[i], 2, 2)};
    assert_ok(ctx, gmmkl_affine(ctx, &model, &map, &NOTHING, &mapped));
    assert_ok(ctx, gk_check_model(ctx, mapped));
  }
}

static void mixing_and_products_follow_their_definitions(void **state) {
  gmmkl_context *ctx = *state;
  for (uint64_t seed = 0; seed < 16; seed++) {
    const size_t d = 1 + seed / 4 * 4;
    const gmmkl_model f = random_model(ctx, seed, 3, d, seed & 1U),
                      g = random_model(ctx, seed + 50, 2, d, seed & 2U);
    const gmmkl_model *list[] = {&f, &g}, *mixed = NULL;
    const double *x = random_numbers(ctx, seed, d);
    const long double log_f = reference_log_density(&f, x), log_g = reference_log_density(&g, x);
    gmmkl_scaled_model product;
    assert_ok(ctx, gmmkl_mix(ctx, list, 2, NUMBERS(1, 3), &mixed));
    assert_near(reference_log_density(mixed, x), logl(expl(log_f) / 4 + 3 * expl(log_g) / 4),
                1e-12);
    assert_ok(ctx, gmmkl_product(ctx, &f, &g, &product));
    assert_near(reference_log_density(product.model, x) + product.log_evidence, log_f + log_g,
                1e-11);
    assert_true(mixed->diagonal == (seed % 4 == 3) && product.model->diagonal == mixed->diagonal);
  }
}

static void an_update_is_prior_times_likelihood(void **state) {
  enum { D = 3 };
  gmmkl_context *ctx = *state;
  for (uint64_t seed = 0; seed < 10; seed++) {
    const size_t p = 1 + seed / 2;
    const gmmkl_model prior = random_model(ctx, seed, 4, D, seed & 1U);
    gmmkl_model error = random_model(ctx, seed + 50, 1, p, false);
    const double *h = random_numbers(ctx, seed, p * D), *x = random_numbers(ctx, seed + 1, D);
    double *z = random_numbers(ctx, seed + 2, p), *seen = GK_NEW(ctx, double, p);
    z[0] *= (double)(seed * seed * seed); /* far enough for every density to underflow */
    for (size_t i = 0; i < p * D; i++) seen[i % p] += h[i] * x[i / p];
    error.means = seen;
    const gmmkl_linear_map map = {matrix_of(h, p, D), .noise = matrix_of(error.covariances, p, p)};
    const gmmkl_value measured = matrix_of(z, p, 1);
    gmmkl_scaled_model after;
    assert_ok(ctx, gmmkl_observe(ctx, &prior, &measured, &map, &after));
    if (seed > 4) {
      assert_true(isfinite(after.log_evidence) && gk_check_model(ctx, after.model) == GMMKL_OK);
      continue;
    }
    assert_close(reference_log_density(after.model, x) + after.log_evidence,
                 reference_log_density(&prior, x) + reference_log_density(&error, z), 1e-11);
  }
}

/* With no process noise, a Kalman filter of position and speed is a straight line fitted to the n
 * measurements. Its covariance is known, and the first step must shed 24 digits of variance. */
static void a_long_filter_stays_symmetric_positive_and_right(void **state) {
  enum { STEPS = 10000 };
  gmmkl_context *ctx = *state;
  const double r = 1e-12, n = STEPS;
  double means[2] = {0}, s[4] = {1e12, 0, 0, 1e12};
  const gmmkl_model belief = {1, 2, false, (double[]){1}, means, .covariances = s}, *moved = NULL;
  const gmmkl_linear_map motion = {.matrix = matrix_of((double[]){1, 0, 1, 1}, 2, 2)};
  const gmmkl_linear_map sensor = {*NUMBERS(1, 0), .noise = *NUMBERS(r)};
  for (size_t step = 0; step < STEPS; step++) {
    const gk_mark mark = gk_mark_now(ctx);
    gmmkl_scaled_model after;
    assert_ok(ctx, gmmkl_affine(ctx, &belief, &motion, &NOTHING, &moved));
    assert_ok(ctx, gmmkl_observe(ctx, moved, NUMBERS(3 + 0.5 * (double)step), &sensor, &after));
    for (size_t i = 0; i < 4; i++) s[i] = after.model->covariances[i];
    for (size_t i = 0; i < 2; i++) means[i] = after.model->means[i];
    assert_true(s[1] == s[2] && s[0] > 0 && s[0] * s[3] > s[1] * s[1]);
    gk_release(ctx, mark);
  }
  assert_near(means[1], 0.5, 1e-12);
  assert_close(s[0], r * (4 * n - 2) / (n * (n + 1)), 1e-3);
  assert_close(s[3], r * 12 / (n * (n * n - 1)), 1e-3);
}

static void sizes_past_the_limits_are_refused(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model many = {GMMKL_MAX_COMPONENTS, 1, .diagonal = true}, *list[] = {&many, &many};
  const gmmkl_model line = random_model(ctx, 1, 1, 1, true), *result = NULL;
  const gmmkl_linear_map tall = {.matrix = matrix_of(NULL, GMMKL_MAX_FULL_VARIABLES + 1, 1)};
  gmmkl_scaled_model scaled;
  assert_refused(ctx, gmmkl_product(ctx, &many, &many, &scaled), GMMKL_TOO_LARGE, "components");
  assert_refused(ctx, gmmkl_mix(ctx, list, 2, &NOTHING, &result), GMMKL_TOO_LARGE, "20000");
  assert_refused(ctx, gmmkl_affine(ctx, &line, &tall, &NOTHING, &result), GMMKL_TOO_LARGE, "2001");
}

static gmmkl_reduction reduced(gmmkl_context *ctx, const gmmkl_model *model, double k,
                               const char *method, double prune) {
  gmmkl_options *options = NULL;
  gmmkl_reduction result;
  assert_ok(ctx, gmmkl_options_new(ctx, GMMKL_JOB_REDUCE, &options));
  assert_ok(ctx, gmmkl_set_word(ctx, options, "method", method));
  assert_ok(ctx, gmmkl_set_number(ctx, options, "prune", prune));
  assert_ok(ctx, gmmkl_reduce_by(ctx, model, NUMBERS(k), options, &result));
  return result;
}

/* The fourth is light, but so far away that it holds most of the variance. */
static void light_components_go_to_their_neighbours_unless_they_matter(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model model = {7,
                             1,
                             true,
                             (double[]){1e-40, 0.5, 1e-300, 1e-20, 0.5, 0, 1e-30},
                             (double[]){9, 0, 1, 1e14, 10, 11, -40},
                             .covariances = (double[]){1, 1, 1, 1, 1, 1, 1}};
  assert_all_near(reduced(ctx, &model, 3, "merge", 0).map, ((double[]){1, 2, 2, 3, 1, 1, 2}), 7, 0);
  assert_all_near(reduced(ctx, &model, 4, "merge", 0).map, ((double[]){1, 2, 2, 3, 1, 1, 4}), 7, 0);
  const gmmkl_reduction pruned = reduced(ctx, &model, 5, "kl", 1e-25);
  assert_true(pruned.model->k == 3 && isnan(pruned.map[0]) && pruned.map[4] == 3);
  assert_int_equal(reduced(ctx, &model, 5, "merge", 1).model->k, 2);
}

/* The mean of log g under f, by the trapezoid rule in two dimensions. */
static double mean_log(const gmmkl_model *f, const gmmkl_model *g) {
  long double sum = 0;
  for (int i = -25; i <= 25; i++)
    for (int j = -25; j <= 25; j++) {
      const double x[] = {0.4 * i, 0.4 * j};
      sum += 0.16 * expl(reference_log_density(f, x)) * reference_log_density(g, x);
    }
  return (double)sum;
}

static void reduction_by_kl_finds_a_minimum_and_keeps_the_moments(void **state) {
  gmmkl_context *ctx = *state;
  for (int diagonal = 0; diagonal < 2; diagonal++) {
    const gmmkl_model f = random_model(ctx, 4, 12, 2, diagonal), *before = NULL, *after = NULL;
    const gmmkl_model *merged = reduced(ctx, &f, 3, "merge", 0).model;
    const gmmkl_model *best = reduced(ctx, &f, 3, "kl", 0).model;
    const double reached = mean_log(&f, best);
    assert_true(reached > mean_log(&f, merged) + 0.01);
    for (size_t move = 0; move < 6; move++) {
      gmmkl_model near = *best;
      double *means = gk_clone(ctx, best->means, 6, sizeof(double));
      means[move / 2 * 2] += move % 2 ? 0.05 : -0.05;
      near.means = means;
      assert_true(mean_log(&f, &near) < reached);
    }
    assert_ok(ctx, gmmkl_reduce(ctx, &f, NUMBERS(1), &before));
    assert_ok(ctx, gmmkl_reduce(ctx, best, NUMBERS(1), &after));
    assert_all_near(after->means, before->means, 2, 1e-12);
    assert_all_near(after->covariances, before->covariances, diagonal ? 2 : 4, 1e-12);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(an_affine_map_follows_its_formula),
      TEST(regularity_does_not_depend_on_units),
      TEST(mixing_and_products_follow_their_definitions),
      TEST(an_update_is_prior_times_likelihood),
      TEST(a_long_filter_stays_symmetric_positive_and_right),
      TEST(sizes_past_the_limits_are_refused),
      TEST(light_components_go_to_their_neighbours_unless_they_matter),
      TEST(reduction_by_kl_finds_a_minimum_and_keeps_the_moments),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
