/* EM's steps, against the published example and against a textbook step written out here. */
#include <math.h>

#include "support/cases.h"
#include "support/fits.h"

enum { MOST_VARIABLES = 13 };

typedef struct {
  long double density, mean[MOST_VARIABLES], covariance[MOST_VARIABLES][MOST_VARIABLES];
} belief;

/* Conditions component c on a row's observed values, one at a time. */
static belief condition(const gmmkl_model *model, size_t c, const gmmkl_data *data, size_t row) {
  const size_t d = model->d;
  belief b = {.density = model->weights[c]};
  for (size_t i = 0; i < d; i++) {
    b.mean[i] = model->means[c * d + i];
    for (size_t j = 0; j < d; j++) b.covariance[i][j] = covariance_at(model, c, i, j);
  }
  for (size_t o = 0; o < d; o++) {
    if (isnan(data->columns[o][row])) continue;
    const belief old = b;
    const long double surprise = data->columns[o][row] - old.mean[o],
                      variance = old.covariance[o][o];
    b.density *= expl(-surprise * surprise / (2 * variance)) / sqrtl(2 * acosl(-1) * variance);
    for (size_t i = 0; i < d; i++) {
      b.mean[i] += old.covariance[i][o] / variance * surprise;
      for (size_t j = 0; j < d; j++)
        b.covariance[i][j] -= old.covariance[i][o] * old.covariance[o][j] / variance;
    }
  }
  return b;
}

static void add_row(const belief *b, long double r, size_t d, belief *sum) {
  sum->density += r;
  for (size_t i = 0; i < d; i++) {
    sum->mean[i] += r * b->mean[i];
    for (size_t j = 0; j < d; j++)
      sum->covariance[i][j] += r * (b->covariance[i][j] + b->mean[i] * b->mean[j]);
  }
}

/* One step for three components, with full and separate covariances. Returns the log-likelihood. */
static long double textbook_step(gmmkl_context *ctx, const gmmkl_model *model,
                                 const gmmkl_data *data, const double *weights, gmmkl_model *next) {
  const size_t d = model->d;
  belief sums[3] = {{.density = 0}};
  long double loglik = 0, n = 0;
  for (size_t row = 0; row < data->rows; row++) {
    const belief b[] = {condition(model, 0, data, row), condition(model, 1, data, row),
                        condition(model, 2, data, row)};
    const long double density = b[0].density + b[1].density + b[2].density;
    loglik += weights[row] * logl(density);
    n += weights[row];
    for (size_t c = 0; c < 3; c++)
      add_row(&b[c], weights[row] * b[c].density / density, d, &sums[c]);
  }
  double *p = GK_NEW(ctx, double, 3),
                     *means = GK_NEW(ctx, double, 3 * d),
                                     *covariances = GK_NEW(ctx, double, 3 * d * d);
  for (size_t c = 0; c < 3; c++) {
    const belief *s = &sums[c];
    p[c] = (double)(s->density / n);
    for (size_t i = 0; i < d; i++) {
      means[c * d + i] = (double)(s->mean[i] / s->density);
      for (size_t j = 0; j < d; j++)
        covariances[(c * d + i) * d + j] =
            (double)((s->covariance[i][j] - s->mean[i] * s->mean[j] / s->density) / s->density);
    }
  }
  *next = (gmmkl_model){3, d, false, p, means, .covariances = covariances};
  return loglik;
}

/* What a family keeps of the full covariances: shapes 0, 1 and 2 are full, diagonal and spherical.
 */
static void constrain(gmmkl_context *ctx, gmmkl_model *model, size_t shape, bool shared,
                      double ridge) {
  const size_t d = model->d;
  double *kept = GK_NEW(ctx, double, 3 * d * d);
  for (size_t at = 0; at < 3 * d * d; at++) {
    const size_t c = at / (d * d), i = at / d % d, j = at % d;
    if (shape > 0 && i != j) continue;
    kept[at] = i == j ? ridge : 0;
    for (size_t from = 0; from < 3; from++) {
      double entry = shape == 2 ? 0 : covariance_at(model, from, i, j);
      for (size_t m = 0; shape == 2 && m < d; m++)
        entry += covariance_at(model, from, m, m) / (double)d;
      kept[at] += entry * (shared ? model->weights[from] : from == c);
    }
  }
  model->covariances = kept;
}

static void check_step(gmmkl_context *ctx, size_t d, size_t shape, size_t variant) {
  static const char *const shapes[] = {"full", "diagonal", "spherical"};
  const bool shared = variant & 1U, awkward = variant & 2U;
  const size_t n = 211;
  const gmmkl_model start = random_model(ctx, d, 3, d, shape > 0);
  const gmmkl_data clean = random_data(ctx, variant, &start, n);
  const sheet x = copy_sheet(ctx, &clean, 0);
  double *weights = GK_NEW(ctx, double, n);
  gk_random random = {d};
  for (size_t i = 0; i < n; i++) {
    weights[i] = awkward ? (double)gk_random_below(&random, 4) : 1;
    for (size_t j = 0; awkward && j < d; j++)
      if (j != i % d && gk_uniform(&random) < 0.2) x.columns[j][i] = NAN;
  }
  gmmkl_model want;
  const double ridge = awkward ? 0.01 : 0;
  const long double loglik = textbook_step(ctx, &start, &x.data, weights, &want);
  constrain(ctx, &want, shape, shared, ridge);
  const gmmkl_fit *fit =
      must_fit(ctx, &x.data,
               SET(ctx, {"start", MODEL(&start)}, {"max_iter", NUMBERS(1)}, {"tol", NUMBERS(0)},
                   {"covariance", WORDS(shapes[shape])}, {"shared", NUMBERS(shared)},
                   {"ridge", NUMBERS(ridge)}, {awkward ? "weights" : NULL, ARRAY(weights, n)}));
  assert_same_model(&fit->model, &want, 1e-12);
  assert_close(fit->trace[0], loglik, 1e-13);
  assert_int_equal(fit->iterations, 1);
}

static void a_step_is_the_textbooks_for_every_family_with_gaps_and_weights(void **state) {
  static const size_t dimensions[] = {1, 2, 5, 9, MOST_VARIABLES};
  for (size_t i = 0; i < GK_COUNT(dimensions); i++)
    for (size_t shape = 0; shape < 3; shape++)
      for (size_t variant = dimensions[i] > 5 ? 2 - shape : 0;
           variant<4; variant += dimensions[i]> 5 ? 3 : 1)
        check_step(*state, dimensions[i], shape, variant);
  assert_int_equal(gmmkl_warning_count(*state), 0);
}

static void assert_published(const gmmkl_fit *fit, const double want[5], double within) {
  const gmmkl_model *m = &fit->model;
  const double got[] = {m->weights[0], m->means[0], m->means[1], sqrt(m->covariances[0]),
                        sqrt(m->covariances[1])};
  assert_all_near(got, want, 5, within);
}

static void the_published_example_is_reproduced(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_data x = read_em_sample(ctx);
  const double plain[] = {0.30040038558122012, 0.0063749972625032486, 0.60298724972290296,
                          0.076249720004177929, 0.11940589580298418};
  const double ridged[] = {0.30077594, 0.00671512, 0.60316138, 0.08305453, 0.12332669};
  const gmmkl_model start = {2,
                             1,
                             true,
                             (const double[]){0.5, 0.5},
                             (const double[]){-0.2, 0.8},
                             .covariances = (const double[]){0.04, 0.04}};
  const gmmkl_fit *fit = must_fit(
      ctx, &x, SET(ctx, {"start", MODEL(&start)}, {"max_iter", NUMBERS(100)}, {"tol", NUMBERS(0)}));
  assert_published(fit, plain, 1e-14);
  assert_int_equal(fit->iterations, 100);
  assert_published(must_fit(ctx, &x, SET(ctx, {"k", NUMBERS(2)})), plain, 1e-6);
  assert_published(must_fit(ctx, &x, SET(ctx, {"k", NUMBERS(2)}, {"ridge", NUMBERS(1e-3)})), ridged,
                   5e-6);
  assert_int_equal(gmmkl_warning_count(ctx), 0);
}

static void the_likelihood_never_falls(void **state) {
  gmmkl_context *ctx = *state;
  for (uint64_t seed = 0; seed < 24; seed++) {
    const size_t d = 1 + seed % 4, k = 2 + seed % 3;
    const gmmkl_model truth = random_model(ctx, seed, 3, d, false),
                      start = random_model(ctx, 99 + seed, k, d, seed % 2);
    const gmmkl_data clean = random_data(ctx, seed, &truth, 150);
    const sheet x = copy_sheet(ctx, &clean, 0);
    for (size_t i = 0; seed % 3 == 0 && i < 150; i++) x.columns[0][i] = round(x.columns[0][i]);
    for (size_t i = 0; seed % 5 == 0 && i < 150; i += 7) x.columns[d - 1][i] = NAN;
    const gmmkl_fit *fit = must_fit(
        ctx, &x.data,
        SET(ctx, {"start", MODEL(&start)}, {"covariance", WORDS(seed % 2 ? "diagonal" : "full")}));
    assert_true(fit->converged && fit->iterations > 3);
    for (size_t i = 0; i < fit->iterations; i++) assert_true(fit->trace[i + 1] >= fit->trace[i]);
    assert_near(fit->trace[fit->iterations], fit->loglik, 0);
  }
}

static void acceleration_outruns_plain_steps_on_heavy_overlap(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 2, 1, (const double[]){700, 1, 0, 300, 0.8, 1.3});
  const gmmkl_model start = {2,
                             1,
                             true,
                             (const double[]){0.5, 0.5},
                             (const double[]){-1, 1},
                             .covariances = (const double[]){1, 1}};
  const gmmkl_fit *fast = must_fit(ctx, &x.data, SET(ctx, {"start", MODEL(&start)}));
  const gmmkl_fit *plain = must_fit(ctx, &x.data,
                                    SET(ctx, {"start", MODEL(&start)}, {"tol", NUMBERS(0)},
                                        {"max_iter", NUMBERS(10.0 * (double)fast->iterations)}));
  assert_true(fast->converged && fast->loglik > plain->loglik);
  must_fit(ctx, &x.data, SET(ctx, {"start", MODEL(&start)}, {"max_iter", NUMBERS(3)}));
  assert_true(warned(ctx, "convergence", "3 iterations"));
}

static void fixed_parameters_stay_and_are_not_counted(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model truth = random_model(ctx, 1, 3, 2, false),
                    start = random_model(ctx, 2, 3, 2, false);
  const gmmkl_data x = random_data(ctx, 3, &truth, 200);
  const gmmkl_fit *fit = must_fit(
      ctx, &x, SET(ctx, {"start", MODEL(&start)}, {"fixed", WORDS("weights", "covariances")}));
  assert_all_near(fit->model.weights, start.weights, 3, 0);
  assert_all_near(fit->model.covariances, start.covariances, 12, 0);
  assert_near(fit->df, 6, 0);
  fit = must_fit(ctx, &x, SET(ctx, {"start", MODEL(&start)}, {"fixed", WORDS("means")}));
  assert_all_near(fit->model.means, start.means, 6, 0);
  assert_near(fit->df, 11, 0);
}

static void a_start_far_from_the_data_recovers(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 1, 2, (const double[]){300, 1, 1e9, -1e9});
  const gmmkl_model start = random_model(ctx, 1, 1, 2, false);
  const gmmkl_fit *near = must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(1)}));
  assert_same_model(&must_fit(ctx, &x.data, SET(ctx, {"start", MODEL(&start)}))->model,
                    &near->model, 1e-6);
}

static void a_component_that_ends_empty_is_named(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 1, 1, (const double[]){100, 1, 0});
  const gmmkl_model start = {2,
                             1,
                             true,
                             (const double[]){0.5, 0.5},
                             (const double[]){0, 600},
                             .covariances = (const double[]){1, 1}};
  assert_near(must_fit(ctx, &x.data, SET(ctx, {"start", MODEL(&start)}))->model.weights[1], 0, 0);
  assert_true(warned(ctx, "empty", "component 2 "));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_step_is_the_textbooks_for_every_family_with_gaps_and_weights),
      TEST(the_published_example_is_reproduced),
      TEST(the_likelihood_never_falls),
      TEST(acceleration_outruns_plain_steps_on_heavy_overlap),
      TEST(fixed_parameters_stay_and_are_not_counted),
      TEST(a_component_that_ends_empty_is_named),
      TEST(a_start_far_from_the_data_recovers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
