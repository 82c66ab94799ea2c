/* Data as they are recorded: ties, weights, gaps and stray columns. */
#include <math.h>

#include "support/fits.h"

static const gmmkl_fit *fit_k(gmmkl_context *ctx, const sheet *x, double k) {
  return must_fit(ctx, &x->data, SET(ctx, {"k", NUMBERS(k)}));
}

static const gmmkl_fit *choose(gmmkl_context *ctx, const sheet *x) {
  return must_fit(ctx, &x->data, SET(ctx, {"k", NUMBERS(1, 2, 4)}, {"nstart", NUMBERS(8)}));
}

static sheet normal_column(gmmkl_context *ctx, uint64_t seed, size_t n, double mean, double sd) {
  return make_clusters(ctx, seed, 1, 1, (const double[]){(double)n, sd, mean});
}

static void the_logarithms_of_counts_are_no_comb_of_components(void **state) {
  const sheet x = normal_column(*state, 1, 1000, 2, 0.5);
  for (size_t i = 0; i < 1000; i++) x.columns[0][i] = log(fmax(1, round(exp(x.columns[0][i]))));
  assert_int_equal(choose(*state, &x)->model.k, 1);
}

static void heaps_are_rounding_and_no_components(void **state) {
  const sheet x = normal_column(*state, 2, 1500, 170, 9);
  for (size_t i = 0; i < 1500; i++) {
    const double step = i % 10 < 4 ? 5 : 1;
    x.columns[0][i] = step * round(x.columns[0][i] / step);
  }
  assert_int_equal(choose(*state, &x)->model.k, 1);
}

static void narrow_rounded_clusters_in_a_row_are_no_heaps(void **state) {
  const sheet x = make_clusters(
      *state, 1, 4, 1, (const double[]){100, 0.6, 0, 100, 0.6, 10, 100, 0.6, 20, 100, 0.6, 30});
  for (size_t i = 0; i < 400; i++) x.columns[0][i] = round(x.columns[0][i]);
  const gmmkl_fit *fit = fit_k(*state, &x, 4);
  for (size_t c = 0; c < 4; c++) assert_near(fit->model.covariances[c], 0.36 + 1.0 / 12, 0.2);
}

static void a_few_zeros_do_not_cost_a_group(void **state) {
  const sheet x =
      make_clusters(*state, 1, 3, 1, (const double[]){20, 0, 0, 330, 0.8, 2, 150, 0.8, 6});
  assert_all_near(fit_k(*state, &x, 2)->model.means, ((const double[]){2, 6}), 2, 0.3);
}

static void an_unrounded_cluster_keeps_its_width_among_rounded_rows(void **state) {
  const sheet x = make_clusters(*state, 1, 2, 1, (const double[]){400, 10, 50, 100, 0.02, 55.4});
  for (size_t i = 0; i < 400; i++) x.columns[0][i] = round(x.columns[0][i]);
  assert_close(sqrt(fit_k(*state, &x, 2)->model.covariances[1]), 0.02, 0.25);
}

static void two_values_are_point_masses(void **state) {
  const sheet x = make_clusters(*state, 1, 2, 1, (const double[]){200, 0, 10, 300, 0, 200});
  const gmmkl_fit *fit = must_fit(*state, &x.data, SET(*state, {"k", NUMBERS(1, 2, 3)}));
  assert_int_equal(fit->model.k, 2);
  assert_true(fit->model.covariances[0] < 0.01 && fit->model.collapsed[0]);
  assert_true(warned(*state, "collapsed", "point mass"));
}

static void a_column_of_0_and_1_does_not_outweigh_two_groups(void **state) {
  const sheet x = make_clusters(*state, 1, 2, 2, (const double[]){150, 1, 0, 0, 150, 1, 5, 0});
  for (size_t i = 0; i < 300; i++) x.columns[1][i] = x.columns[1][i] > 0;
  assert_near(fit_k(*state, &x, 2)->model.means[2], 5, 0.3);
}

static void a_coin_does_not_merge_two_groups(void **state) {
  for (uint64_t seed = 0; seed < 2; seed++) {
    const sheet x =
        make_clusters(*state, seed, 2, 3, (const double[]){300, 1, 0, 0, 0, 200, 1, 4, 4, 0});
    for (size_t i = 0; i < 500; i++) x.columns[2][i] = x.columns[2][i] > 0;
    const gmmkl_model *model =
        &must_fit(*state, &x.data, SET(*state, {"k", NUMBERS(2, 3, 4)}))->model;
    for (size_t c = 0; c < model->k; c++) assert_true(covariance_at(model, c, 0, 0) < 1.5);
  }
}

static void differences_of_rounded_readings_are_tied(void **state) {
  const sheet before = normal_column(*state, 1, 1000, 700, 100),
              x = normal_column(*state, 2, 1000, 0, 10);
  for (size_t i = 0; i < 1000; i++) {
    const double first = round(before.columns[0][i]);
    x.columns[0][i] = round(first + x.columns[0][i]) / 10 - first / 10;
  }
  const gmmkl_fit *fit = choose(*state, &x);
  assert_int_equal(fit->model.k, 1);
  assert_close(fit->resolution[0], 0.1, 1e-6);
}

static void a_stray_pixel_does_not_cost_a_flat_colour(void **state) {
  const sheet x = make_clusters(*state, 1, 5, 3,
                                (const double[]){1,  0,  1,   1, 1, 399, 0,  0,   0, 0, 300, 0, 90,
                                                 90, 90, 200, 0, 0, 0,   90, 100, 0, 0, 90,  0});
  const double *weights = fit_k(*state, &x, 4)->model.weights;
  assert_close(weights[0] * weights[1] * weights[2] * weights[3], 0.4 * 0.3 * 0.2 * 0.1, 1e-6);
}

static void noise_takes_a_wild_row_whatever_k(void **state) {
  const sheet x = make_clusters(*state, 1, 2, 2, (const double[]){120, 1, 0, 0, 80, 1, 4, 4});
  x.columns[0][6] = 9999;
  const gmmkl_options *options = SET(*state, {"k", NUMBERS(2, 3)}, {"noise", NUMBERS(1)});
  assert_int_equal(must_fit(*state, &x.data, options)->model.k, 2);
}

static void a_few_rows_are_not_cut_into_pairs(void **state) {
  for (uint64_t seed = 0; seed < 10; seed++) {
    const sheet x = normal_column(*state, seed, 14, 0, 1);
    assert_int_equal(must_fit(*state, &x.data, SET(*state, {"k", NUMBERS(1, 6, 8)}))->model.k, 1);
  }
  const sheet toy = make_clusters(*state, 1, 2, 1, (const double[]){3, 1, 0, 3, 1, 100});
  assert_int_equal(must_fit(*state, &toy.data, SET(*state, {"k", NUMBERS(1, 2)}))->model.k, 2);
}

static void a_rare_value_that_no_sample_meets_still_counts(void **state) {
  enum { N = 100000 };
  const sheet x = new_sheet(*state, N, 1);
  x.columns[0][77] = x.columns[0][N - 5] = 1;
  assert_close(fit_k(*state, &x, 1)->model.covariances[0], 2.0 / N * (1 - 2.0 / N), 1e-9);
}

static void weights_of_unknown_meaning_allow_no_choice(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = normal_column(ctx, 1, 200, 0, 1);
  double weights[200], sum = 0;
  for (size_t i = 0; i < 200; i++) sum += weights[i] = 20.5 + (double)(i * 37 % 180);
  const gmmkl_value *given = ARRAY(weights, 200), *k = NUMBERS(1, 3);
  const gmmkl_fit *fit = NULL;
  assert_refused(ctx, gmmkl_fit_data(ctx, &x.data, SET(ctx, {"k", k}, {"weights", given}), &fit),
                 GMMKL_BAD_ARGUMENT, "\"weight_type\"");
  fit = must_fit(ctx, &x.data,
                 SET(ctx, {"k", k}, {"weights", given}, {"weight_type", WORDS("sampling")}));
  assert_true(fit->model.k == 1 && fit->n < 200);
  fit = must_fit(ctx, &x.data,
                 SET(ctx, {"k", NUMBERS(1)}, {"weights", given}, {"weight_type", WORDS("counts")}));
  assert_close(fit->n, sum, 1e-12);
  for (size_t i = 0; i < 200; i++) weights[i] *= 200 / sum;
  assert_string_equal(must_fit(ctx, &x.data, SET(ctx, {"k", k}, {"weights", given}))->weight_type,
                      "sampling");
}

static void a_component_borrows_a_variable_that_it_has_hardly_seen(void **state) {
  for (uint64_t seed = 0; seed < 4; seed++) {
    const sheet x =
        make_clusters(*state, seed, 2, 3, (const double[]){200, 1, 0, 0, 0, 200, 1, 8, 0, 0});
    for (size_t i = 3; i < 200; i++) x.columns[2][i] = NAN;
    assert_near(log(covariance_at(&fit_k(*state, &x, 2)->model, 0, 2, 2)), 0, 0.7);
  }
}

/* With the other variable complete, the maximum's regression is that of the complete rows. */
static void a_rarely_seen_variable_converges(void **state) {
  enum { N = 30000, SEEN = 6 };
  const sheet x = make_clusters(*state, 1, 1, 2, (const double[]){N, 1, 0, 0});
  double sums[2] = {0}, products[2] = {0};
  for (size_t i = SEEN; i < N; i++) x.columns[1][i] = NAN;
  for (size_t at = 0; at < (size_t)2 * SEEN; at++) {
    sums[at % 2] += x.columns[at % 2][at / 2];
    products[at % 2] += x.columns[0][at / 2] * x.columns[at % 2][at / 2];
  }
  const gmmkl_model *model = &fit_k(*state, &x, 1)->model;
  assert_near(covariance_at(model, 0, 0, 1) / covariance_at(model, 0, 0, 0),
              (SEEN * products[1] - sums[0] * sums[1]) / (SEEN * products[0] - sums[0] * sums[0]),
              5e-3);
}

static void a_narrow_cluster_is_found_though_no_column_shows_it(void **state) {
  for (uint64_t seed = 0; seed < 2; seed++) {
    const sheet x =
        make_clusters(*state, seed, 2, 3, (const double[]){4000, 1, 0, 0, 0, 60, 0.03, 0.2, 0, 0});
    const gmmkl_fit *fit = fit_k(*state, &x, 2);
    assert_near(fmin(fit->model.weights[0], fit->model.weights[1]), 60.0 / 4060, 2e-3);
  }
}

static void row_numbers_are_left_out_and_identifiers_named(void **state) {
  gmmkl_context *ctx = *state;
  sheet x = make_clusters(ctx, 1, 1, 3, (const double[]){50, 1, 0, 0, 0});
  for (size_t i = 0; i < 50; i++) x.columns[0][i] = (double)(i * 7 % 50 + 1);
  x.data.names = (const char *const[]){"X", "a", "b"};
  assert_int_equal(fit_k(ctx, &x, 1)->model.d, 2);
  assert_true(warned(ctx, "note", "column \"X\""));
  x.data.names = (const char *const[]){"X", "Y", "Z"};
  assert_int_equal(fit_k(ctx, &x, 1)->model.d, 3);
  assert_true(warned(ctx, "numbering", "column \"X\""));
  for (size_t i = 0; i < 50; i++) x.columns[2][i] = (double)(1000 * (i % 7));
  x.data.names = (const char *const[]){"a", "b", "PatientID"};
  fit_k(ctx, &x, 1);
  assert_true(warned(ctx, "numbering", "column \"PatientID\""));
}

static void a_row_that_decides_a_variance_is_named(void **state) {
  const sheet x = make_clusters(*state, 1, 1, 2, (const double[]){500, 1, 0, 0});
  x.columns[1][16] = 6;
  fit_k(*state, &x, 1);
  assert_int_equal(gmmkl_warning_count(*state), 0);
  x.columns[1][16] = -999;
  for (int k = 1; k <= 2; k++) {
    fit_k(*state, &x, k);
    assert_true(warned(*state, "outlier", "row 17, with -999 in column 2"));
  }
}

static void the_family_is_chosen_with_k(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x =
      make_clusters(ctx, 1, 2, 4, (const double[]){40, 1, 0, 0, 0, 0, 40, 1, 5, 5, 0, 0});
  const gmmkl_fit *fit = must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(1, 2)}));
  assert_string_equal(fit->code, "EII");
  assert_true(fit->model.k == 2 && !fit->model.diagonal && fit->entropy > 0.99);
  assert_true(fit->passes > fit->starts && warned(ctx, "note", "the largest that was tried"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_logarithms_of_counts_are_no_comb_of_components),
      TEST(heaps_are_rounding_and_no_components),
      TEST(narrow_rounded_clusters_in_a_row_are_no_heaps),
      TEST(a_few_zeros_do_not_cost_a_group),
      TEST(an_unrounded_cluster_keeps_its_width_among_rounded_rows),
      TEST(two_values_are_point_masses),
      TEST(a_column_of_0_and_1_does_not_outweigh_two_groups),
      TEST(a_coin_does_not_merge_two_groups),
      TEST(differences_of_rounded_readings_are_tied),
      TEST(a_stray_pixel_does_not_cost_a_flat_colour),
      TEST(noise_takes_a_wild_row_whatever_k),
      TEST(a_few_rows_are_not_cut_into_pairs),
      TEST(a_rare_value_that_no_sample_meets_still_counts),
      TEST(weights_of_unknown_meaning_allow_no_choice),
      TEST(a_component_borrows_a_variable_that_it_has_hardly_seen),
      TEST(a_rarely_seen_variable_converges),
      TEST(a_narrow_cluster_is_found_though_no_column_shows_it),
      TEST(row_numbers_are_left_out_and_identifiers_named),
      TEST(a_row_that_decides_a_variance_is_named),
      TEST(the_family_is_chosen_with_k),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
