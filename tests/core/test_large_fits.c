/* Fits with many components, rows or variables, which take ways of their own. */
#include <math.h>

#include "base/sort.h"
#include "fit/in_memory.h"
#include "fit/search/regroup.h"
#include "support/fits.h"

enum { K = 14, D = 3 };

/* Clusters of sd 1 on a grid of spacing 9, with `each` rows in each. */
static sheet grid_of_clusters(gmmkl_context *ctx, double each, double *table) {
  for (size_t c = 0; c < K; c++) {
    const size_t place[] = {c % 3, c / 3 % 3, c / 9};
    double *row = table + c * (2 + D);
    row[0] = each;
    row[1] = 1;
    for (size_t j = 0; j < D; j++) row[2 + j] = 9 * (double)place[j];
  }
  return make_clusters(ctx, 3, K, D, table);
}

static size_t clusters_found(const double *table, const double *means) {
  size_t found = 0;
  for (size_t c = 0; c < K; c++) {
    double least = INFINITY;
    for (size_t other = 0; other < K; other++) {
      double squares = 0;
      for (size_t j = 0; j < D; j++)
        squares += pow(table[c * (2 + D) + 2 + j] - means[other * D + j], 2);
      least = fmin(least, squares);
    }
    found += least < 0.5;
  }
  return found;
}

/* Twice over, one component covers two clusters while two others share one. */
static void regrouping_mends_several_places_at_once(void **state) {
  gmmkl_context *ctx = *state;
  double table[K * (2 + D)];
  const sheet x = grid_of_clusters(ctx, 60, table);
  gk_fit_plan plan;
  gk_sample sample = {.total = 60 * K, .counted = true};
  gk_columns columns;
  assert_ok(ctx, gk_plan_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(K)}), &plan, &sample.rows));
  assert_ok(ctx, gk_pool_columns(ctx, &plan, sample.rows, &columns));
  sample.rows.complete = x.data.rows;
  gk_mixture m, changed;
  assert_ok(ctx, gk_mixture_new(ctx, K, D, false, &m));
  assert_ok(ctx, gk_mixture_new(ctx, K, D, false, &changed));
  for (size_t c = 0; c < K; c++) {
    const bool wide = c == 0 || c == 3, spare = c == 1 || c == 4;
    m.weights[c] = (wide ? 2 : spare || c == 7 || c == 10 ? 0.5 : 1) / K;
    for (size_t j = 0; j < D; j++) {
      gk_mean(&m, c)[j] = table[(spare ? c + 6 : c) * (2 + D) + 2 + j] + (wide && j == 0 ? 4.5 : 0);
      gk_covariance(&m, c)[j * (D + 1)] = wide && j == 0 ? 21 : 1;
    }
    assert_true(gk_factorise(ctx, &m, c));
  }
  const gk_rules rules = gk_with_floors(*plan.rules, &columns);
  size_t changes = 0;
  assert_int_equal(clusters_found(table, m.means), K - 4);
  assert_ok(ctx, gk_regroup(ctx, &(gk_regrouping){&sample, &columns, &rules, .seed = 1}, &m,
                            &changed, &changes));
  assert_int_equal(changes, 2);
  assert_int_equal(clusters_found(table, changed.means), K);
}

static void many_components_end_on_the_exact_likelihood(void **state) {
  gmmkl_context *ctx = *state;
  double table[K * (2 + D)], point[D];
  const sheet x = grid_of_clusters(ctx, 70, table);
  const gmmkl_fit *fits[2];
  for (size_t i = 0; i < 2; i++)
    fits[i] = must_fit(ctx, &x.data,
                       SET(ctx, {"k", NUMBERS(K)}, {"nstart", NUMBERS(1)},
                           {"threads", NUMBERS((double)(1 + 2 * i))}));
  assert_same_model(&fits[1]->model, &fits[0]->model, 0);
  assert_int_equal(clusters_found(table, fits[0]->model.means), K);
  long double loglik = 0;
  for (size_t i = 0; i < x.data.rows; i++) {
    for (size_t j = 0; j < D; j++) point[j] = x.columns[j][i];
    loglik += reference_log_density(&fits[0]->model, point);
  }
  assert_close(fits[0]->loglik, loglik, 1e-13);
}

static void tol_and_max_iter_shorten_the_search(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model truth = random_model(ctx, 4, 4, 2, false);
  const gmmkl_data x = random_data(ctx, 1, &truth, 300);
  const size_t usual = must_fit(ctx, &x, SET(ctx, {"k", NUMBERS(4)}))->passes;
  assert_true(2 * must_fit(ctx, &x, SET(ctx, {"k", NUMBERS(4)}, {"tol", NUMBERS(1e-2)}))->passes <
              usual);
  assert_true(2 * must_fit(ctx, &x, SET(ctx, {"k", NUMBERS(4)}, {"max_iter", NUMBERS(3)}))->passes <
              usual);
}

/* The mixture has 164 parameters, which asks for growing samples. Its last cluster is too small to
 * show in the first of them. */
static void growing_samples_keep_a_rare_cluster(void **state) {
  gmmkl_context *ctx = *state;
  enum { WIDTH = 2 + 9 };
  const double table[3][WIDTH] = {{90000, 1}, {50000, 1, 7}, {45, 1, 0, 30}};
  const sheet x = make_clusters(ctx, 1, 3, 9, &table[0][0]);
  const gmmkl_fit *fit =
      must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(3)}, {"nstart", NUMBERS(1)}));
  const double *weights = fit->model.weights;
  assert_near(fmin(weights[0], fmin(weights[1], weights[2])) * fit->n, 45, 1e-6);
  assert_near(fmax(weights[0], fmax(weights[1], weights[2])) * fit->n, 90000, 30);
}

/* Wider than a panel of the blocked factorisations, weighted, and far from the origin. */
/* On the search's sample, needless components gain enough to pass for real ones. */
static void all_the_rows_decide_on_k(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(
      ctx, 2, 2, 5, (const double[]){200000, 1, 0, 0, 0, 0, 0, 200000, 2, 9, 0, 0, 0, 0});
  const gmmkl_fit *fit = must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(2, 4)}));
  assert_int_equal(fit->model.k, 2);
}

static void one_gaussian_is_the_sample_moments(void **state) {
  gmmkl_context *ctx = *state;
  enum { ROWS = 211, WIDE = 29 };
  const gmmkl_model truth = random_model(ctx, 2, 1, WIDE, false);
  const gmmkl_data drawn = random_data(ctx, 1, &truth, ROWS);
  const sheet x = copy_sheet(ctx, &drawn, 0);
  double weights[ROWS], point[WIDE];
  long double total = 0, mean[WIDE] = {0}, scatter = 0, loglik = 0;
  for (size_t i = 0; i < ROWS; i++) {
    total += weights[i] = (double)(1 + i % 3);
    x.columns[4][i] += 1e5;
    for (size_t j = 0; j < WIDE; j++) mean[j] += weights[i] * (long double)x.columns[j][i];
  }
  const gmmkl_fit *fit =
      must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(1)}, {"weights", ARRAY(weights, ROWS)}));
  for (size_t i = 0; i < ROWS; i++) {
    for (size_t j = 0; j < WIDE; j++) point[j] = x.columns[j][i];
    scatter += weights[i] * (point[4] - mean[4] / total) * (point[27] - mean[27] / total);
    loglik += weights[i] * reference_log_density(&fit->model, point);
  }
  assert_close(fit->model.means[4], mean[4] / total, 1e-15);
  assert_near(covariance_at(&fit->model, 0, 4, 27), scatter / total, 1e-12);
  assert_close(fit->loglik, loglik, 1e-12);
  assert_true(fit->converged && fit->passes == 1);
}

/* Keys that agree in their first 24 bits, in their first 48, and altogether. */
static void sorting_is_stable_at_every_depth(void **state) {
  enum { COUNT = 900 };
  double *keys = random_numbers(*state, 1, COUNT);
  size_t order[COUNT];
  for (size_t i = 0; i < COUNT; i++)
    keys[i] = i % 3 == 0 ? keys[i] : 1.3 + keys[i] * (i % 3 == 1 ? 1e-7 : 1e-15);
  assert_ok(*state, gk_order(*state, keys, COUNT, order));
  for (size_t i = 1; i < COUNT; i++)
    assert_true(keys[order[i - 1]] < keys[order[i]] ||
                (keys[order[i - 1]] == keys[order[i]] && order[i - 1] < order[i]));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(regrouping_mends_several_places_at_once),
      TEST(many_components_end_on_the_exact_likelihood),
      TEST(tol_and_max_iter_shorten_the_search),
      TEST(growing_samples_keep_a_rare_cluster),
      TEST(all_the_rows_decide_on_k),
      TEST(one_gaussian_is_the_sample_moments),
      TEST(sorting_is_stable_at_every_depth),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
