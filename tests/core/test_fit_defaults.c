/* Awkward data, with nothing but k given. */
#include <math.h>

#include "support/fits.h"

static const double THREE[] = {90, 1, 0, 0, 60, 0.6, 8, 1, 40, 1.3, 3, 9};

static const gmmkl_fit *fit_k(gmmkl_context *ctx, const sheet *x, double k) {
  return must_fit(ctx, &x->data, SET(ctx, {"k", NUMBERS(k)}));
}

static void assert_finds_three(const gmmkl_fit *fit) {
  assert_all_near(fit->model.weights, ((const double[]){90.0 / 190, 40.0 / 190, 60.0 / 190}), 3,
                  6e-3);
}

static void units_offsets_and_column_order_do_not_matter(void **state) {
  gmmkl_context *ctx = *state;
  const double units[] = {1e-7, -3, 1e40}, offsets[] = {0, 1e7, -1e41};
  for (uint64_t seed = 0; seed < 4; seed++) {
    const gmmkl_model truth = random_model(ctx, seed, 3, 3, false);
    const gmmkl_data drawn = random_data(ctx, seed, &truth, 120);
    const sheet x = copy_sheet(ctx, &drawn, 0), y = new_sheet(ctx, 120, 3);
    double jacobian = 0;
    for (size_t j = 0; j < 3; j++) {
      jacobian += 120 * log(fabs(units[j]));
      for (size_t i = 0; i < 120; i++) {
        if (seed % 2 && j == 0) x.columns[j][i] = round(x.columns[j][i]);
        y.columns[(j + 1) % 3][i] = offsets[j] + units[j] * x.columns[j][i];
      }
    }
    assert_near(fit_k(ctx, &y, 3)->loglik + jacobian, fit_k(ctx, &x, 3)->loglik, 1e-4);
  }
}

static void no_floor_touches_narrow_components_far_apart(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 2, 2, (const double[]){100, 1e-7, 0, 0, 100, 10, 1e9, 1e9});
  const gmmkl_fit *fit = fit_k(ctx, &x, 2);
  for (size_t c = 0; c < 2; c++) {
    long double mean = 0, variance = 0;
    for (size_t i = 0; i < 100; i++) mean += x.columns[1][100 * c + i] / 100.0L;
    for (size_t i = 0; i < 100; i++) variance += powl(x.columns[1][100 * c + i] - mean, 2) / 100;
    assert_close(covariance_at(&fit->model, c, 1, 1), variance, 1e-8);
  }
  assert_int_equal(gmmkl_warning_count(ctx), 0);
}

static double step_of(gmmkl_context *ctx, const sheet *x) {
  return fit_k(ctx, x, 1)->resolution[0];
}

static void the_step_is_the_one_that_most_rows_show(void **state) {
  gmmkl_context *ctx = *state;
  const sheet raw = make_clusters(ctx, 1, 1, 1, (const double[]){600, 3, 50}),
              x = new_sheet(ctx, 600, 1);
  const double *z = raw.columns[0];
  assert_near(step_of(ctx, &raw), 0, 0);
  for (size_t i = 0; i < 600; i++) x.columns[0][i] = (float)(round(z[i] * 10) / 10);
  assert_close(step_of(ctx, &x), 0.1, 1e-3);
  for (size_t i = 0; i < 600; i++) x.columns[0][i] = i % 10 ? round(z[i]) : round(z[i] * 10) / 10;
  assert_near(step_of(ctx, &x), 1, 0);
  for (size_t i = 0; i < 600; i++) x.columns[0][i] = log(round(z[i]));
  assert_close(step_of(ctx, &x), 1.0 / 50, 0.1);
  for (size_t i = 0; i < 600; i++) x.columns[0][i] = i % 10 ? 0 : z[i];
  assert_near(step_of(ctx, &x), 0, 0);
  for (size_t i = 0; i < 600; i++) x.columns[0][i] = z[i / 3];
  assert_near(step_of(ctx, &x), 0, 0);
}

static void rounded_data_give_no_spikes_and_no_extra_components(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 2, 1, (const double[]){300, 1, 10, 200, 1, 14});
  for (size_t i = 0; i < 500; i++) x.columns[0][i] = round(x.columns[0][i]);
  const gmmkl_fit *fit = fit_k(ctx, &x, 5);
  for (size_t c = 0; c < 5; c++)
    assert_true(fit->model.covariances[c] > 0.999 / 12 && !fit->model.collapsed[c]);
  assert_int_equal(must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(1, 2, 8)}))->model.k, 2);
  fit = must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(2)}, {"resolution", NUMBERS(6)}));
  assert_near(fit->model.covariances[0], 3, 1e-12);
}

static void a_point_mass_is_found_inside_a_cluster(void **state) {
  gmmkl_context *ctx = *state;
  for (size_t rounded = 0; rounded < 2; rounded++) {
    const sheet x = make_clusters(ctx, 2, 2, 1, (const double[]){340, 1, 0, 60, 0, 0.5});
    for (size_t i = 0; rounded && i < 400; i++)
      x.columns[0][i] = round(x.columns[0][i] * 100) / 100;
    const gmmkl_fit *fit = must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(1, 2, 3)}));
    assert_int_equal(fit->model.k, 2);
    assert_true(!fit->model.collapsed[0] && fit->model.collapsed[1]);
    assert_near(fit->model.weights[1], 0.15, 0.01);
  }
  assert_true(warned(ctx, "collapsed", "component 2 "));
}

static void a_narrow_component_is_found_inside_a_cluster(void **state) {
  gmmkl_context *ctx = *state;
  for (uint64_t seed = 0; seed < 5; seed++) {
    const sheet x = make_clusters(ctx, seed, 2, 1, (const double[]){760, 1, 0, 40, 1e-4, 0.5});
    assert_close(sqrt(fit_k(ctx, &x, 2)->model.covariances[1]), 1e-4, 0.4);
  }
  assert_int_equal(gmmkl_warning_count(ctx), 0);
}

static void a_few_ties_do_not_win_by_their_spike(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 3, 2, 1, (const double[]){200, 1, 0, 5, 0, 2.2});
  assert_int_equal(must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(1, 2, 3, 4)}))->model.k, 1);
  assert_int_equal(gmmkl_warning_count(ctx), 0);
}

static void flat_columns_are_named_and_do_no_harm(void **state) {
  gmmkl_context *ctx = *state;
  const sheet three = make_clusters(ctx, 1, 3, 2, THREE);
  sheet x = copy_sheet(ctx, &three.data, 2);
  x.data.names = (const char *const[]){"a", "b", "site", "total"};
  for (size_t i = 0; i < 190; i++) x.columns[3][i] = x.columns[0][i] - 2 * x.columns[1][i] + 7;
  const gmmkl_fit *fit = fit_k(ctx, &x, 3);
  assert_finds_three(fit);
  assert_true(fit->converged && fit->model.collapsed[0]);
  assert_true(warned(ctx, "constant", "column \"site\" is constant"));
  assert_true(
      warned(ctx, "collinear", "column \"total\" is a linear combination of \"a\" and \"b\""));
  assert_int_equal(gmmkl_warning_count(ctx), 2);
}

static void row_numbers_are_pointed_out(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 3, 2, THREE);
  for (size_t i = 0; i < 190; i++) x.columns[0][i] = (double)(i * 7 % 95); /* each twice */
  fit_k(ctx, &x, 1);
  assert_int_equal(gmmkl_warning_count(ctx), 0);
  for (size_t i = 0; i < 190; i++) x.columns[0][i] = (double)(i + 1);
  fit_k(ctx, &x, 1);
  assert_true(warned(ctx, "numbering", "column 1 looks like an identifier"));
}

/* Up to d complete rows lie in a plane, and the incomplete ones do not see a component flatten. */
static void few_complete_rows_do_not_make_a_component(void **state) {
  gmmkl_context *ctx = *state;
  for (uint64_t seed = 1; seed <= 3; seed++) {
    const sheet x = make_clusters(ctx, seed, 1, 4, (const double[]){120, 1, 0, 0, 0, 0});
    for (size_t i = 8; i < 120; i++) x.columns[i % 4][i] = NAN;
    assert_int_equal(must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(1, 2)}))->model.k, 1);
  }
}

static void a_wild_row_gets_its_own_component(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(
      ctx, 1, 4, 2, (const double[]){90, 1, 0, 0, 60, 0.6, 8, 1, 40, 1.3, 3, 9, 1, 0, 1e12, 1e12});
  const gmmkl_fit *fit = fit_k(ctx, &x, 4);
  assert_finds_three(fit);
  assert_true(fit->model.collapsed[3] && !warned(ctx, "collinear", ""));
}

static void a_component_of_barely_enough_rows_does_not_win(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = new_sheet(ctx, 240, 60);
  gk_random random = {1};
  for (size_t i = 0; i < (size_t)240 * 60; i++)
    x.columns[i / 240][i % 240] = random_normal(&random) + (i % 2 ? 2 : 0);
  assert_near(must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(2)}))->model.weights[0], 0.5, 0.02);
}

static void a_single_row_is_one_row_outside_matlab(void **state) {
  gmmkl_data data;
  gmmkl_value row = *NUMBERS(1, 2, 3);
  row.rank = 2;
  row.dims[0] = 1;
  row.dims[1] = 3;
  assert_ok(*state, gmmkl_data_new(*state, "x", &row, NULL, NULL, &data));
  assert_true(data.rows == 1 && data.d == 3);
}

static void the_trace_of_a_singular_fit_never_falls(void **state) {
  gmmkl_context *ctx = *state;
  for (uint64_t seed = 0; seed < 8; seed++) {
    const sheet x =
        make_clusters(ctx, seed, 2, 3, (const double[]){30, 1, 0, 0, 0, 2, 1e4, 1e6, 0, 0});
    const gmmkl_fit *fit = fit_k(ctx, &x, 2);
    assert_true(fit->iterations > 0);
    for (size_t i = 0; i < fit->iterations; i++) assert_true(fit->trace[i + 1] >= fit->trace[i]);
  }
}

static void a_row_beyond_all_precision_does_not_stop_the_fit(void **state) {
  gmmkl_context *ctx = *state;
  for (uint64_t seed = 0; seed < 30; seed++) {
    const sheet x =
        make_clusters(ctx, seed, 2, 3, (const double[]){19, 1e-6, 0, 0, 0, 1, 0, 1e60, 1e60, 1e60});
    assert_near(fit_k(ctx, &x, 3)->model.weights[2], 0.05, 1e-9);
  }
}

static void twenty_clusters_are_all_found(void **state) {
  gmmkl_context *ctx = *state;
  double table[20][4];
  for (size_t c = 0; c < 20; c++) {
    table[c][0] = 20;
    table[c][1] = 1;
    table[c][2] = 10 * (double)(c % 5);
    table[c][3] = 10 * floor((double)c / 5);
  }
  const sheet x = make_clusters(ctx, 1, 20, 2, (const double *)table);
  const gmmkl_fit *fit = fit_k(ctx, &x, 20);
  for (size_t c = 0; c < 20; c++) assert_near(fit->model.weights[c], 0.05, 3e-3);
}

static void an_open_k_goes_on_while_components_are_clusters(void **state) {
  gmmkl_context *ctx = *state;
  double table[25][4];
  for (size_t c = 0; c < 25; c++) {
    table[c][0] = 40;
    table[c][1] = 1;
    table[c][2] = 9 * (double)(c % 5);
    table[c][3] = 9 * floor((double)c / 5);
  }
  const sheet grid = make_clusters(ctx, 1, 25, 2, (const double *)table);
  const gmmkl_fit *fit = must_fit(ctx, &grid.data, SET(ctx, {"seed", NUMBERS(2)}));
  assert_int_equal(fit->model.k, 25);
  assert_string_equal(fit->code, "EII");
  assert_int_equal(gmmkl_warning_count(ctx), 0);
  assert_true(must_fit(ctx, &grid.data, SET(ctx, {"k", NUMBERS(1, 5, 9)}))->model.k <= 9);

  /* More components would fit a ring better, but they are pieces of it. */
  const sheet ring = make_clusters(ctx, 1, 1, 2, (const double[]){1500, 0.02, 0, 0});
  for (size_t i = 0; i < 1500; i++) {
    ring.columns[0][i] += cos((double)i);
    ring.columns[1][i] += sin((double)i);
  }
  assert_int_equal(must_fit(ctx, &ring.data, SET(ctx, {"seed", NUMBERS(2)}))->model.k, 9);
}

static void weights_count_rows_or_keep_their_effective_size(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 3, 2, THREE);
  double counts[190], shares[190], sum = 0, squares = 0;
  size_t index[400];
  gmmkl_data repeated = x.data;
  repeated.index = index;
  repeated.rows = 0;
  for (size_t i = 0; i < 190; i++) {
    shares[i] = 1e-200 * (counts[i] = (double)(i % 3));
    sum += counts[i];
    squares += counts[i] * counts[i];
    for (size_t copy = 0; copy < i % 3; copy++) index[repeated.rows++] = i;
  }
  const gmmkl_fit *want = must_fit(ctx, &repeated, SET(ctx, {"k", NUMBERS(3)}));
  const gmmkl_fit *got =
      must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(3)}, {"weights", ARRAY(counts, 190)}));
  assert_same_model(&got->model, &want->model, 1e-6);
  assert_near(got->bic, want->bic, 1e-6);
  got = must_fit(ctx, &x.data, SET(ctx, {"k", NUMBERS(3)}, {"weights", ARRAY(shares, 190)}));
  assert_same_model(&got->model, &want->model, 1e-6);
  assert_close(got->n, sum * sum / squares, 1e-12);
  assert_close(got->loglik / got->n, want->loglik / sum, 1e-9);
}

static void a_heavy_row_is_not_a_point_mass(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 2, 2, (const double[]){100, 1, 0, 0, 100, 1, 5, 5});
  double weights[200];
  for (size_t i = 0; i < 200; i++) weights[i] = i == 7 ? 24.5 : 1;
  const gmmkl_fit *fit = must_fit(ctx, &x.data,
                                  SET(ctx, {"k", NUMBERS(2, 3)}, {"weights", ARRAY(weights, 200)},
                                      {"weight_type", WORDS("sampling")}));
  assert_int_equal(fit->model.k, 2);
  assert_int_equal(gmmkl_warning_count(ctx), 0);
}

static void labels_start_a_fit_and_keep_their_order(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 3, 2, THREE);
  double labels[190];
  for (size_t i = 0; i < 190; i++) labels[i] = i < 90 ? 7 : i < 150 ? 0 : 3;
  for (size_t i = 0; i < 190; i += 9) labels[i] = NAN;
  const gmmkl_fit *fit = must_fit(ctx, &x.data, SET(ctx, {"start", ARRAY(labels, 190)}));
  assert_all_near(fit->model.weights, ((const double[]){60.0 / 190, 40.0 / 190, 90.0 / 190}), 3,
                  1e-3);
  assert_refused(ctx, gmmkl_fit_data(ctx, &x.data, SET(ctx, {"start", ARRAY(labels, 189)}), &fit),
                 GMMKL_MISMATCH, "189 labels");
}

static void selection_skips_what_cannot_be_fitted(void **state) {
  gmmkl_context *ctx = *state;
  const sheet x = make_clusters(ctx, 1, 3, 2, THREE);
  const gmmkl_fit *fit =
      must_fit(ctx, &x.data,
               SET(ctx, {"k", NUMBERS(2, 3, 4, 191)}, {"covariance", WORDS("full", "spherical")},
                   {"criterion", WORDS("icl")}));
  assert_finds_three(fit);
  assert_string_equal(fit->family, "spherical");
  assert_near(fit->bic, 11 * log(190) - 2 * fit->loglik, 1e-9);
  assert_int_equal(fit->selection.rows, 8);
  assert_string_equal(fit->selection.columns[fit->selection.count - 3].words[3],
                      "skipped: fewer distinct rows than components");
}

static void refusals_name_the_cause(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_options *two = SET(ctx, {"k", NUMBERS(2)});
  const gmmkl_fit *fit = NULL;
  const sheet zeros = new_sheet(ctx, 30, 2);
  sheet x = make_clusters(ctx, 1, 3, 2, THREE);
  x.columns[1][17] = -INFINITY;
  assert_refused(ctx, gmmkl_fit_data(ctx, &x.data, two, &fit), GMMKL_BAD_DATA, "row 18, column 2");
  x.columns[1][17] = 1e200;
  assert_refused(ctx, gmmkl_fit_data(ctx, &x.data, two, &fit), GMMKL_BAD_DATA, "rescale");
  x.data.rows = 5;
  assert_refused(ctx, gmmkl_fit_data(ctx, &x.data, two, &fit), GMMKL_CANNOT_FIT, "\"diagonal\"");
  for (size_t i = 0; i < 5; i++) x.columns[0][i] = NAN;
  assert_refused(ctx, gmmkl_fit_data(ctx, &x.data, two, &fit), GMMKL_BAD_DATA, "only missing");
  x.data.rows = 0;
  assert_refused(ctx, gmmkl_fit_data(ctx, &x.data, two, &fit), GMMKL_BAD_DATA, "no rows");
  assert_refused(ctx, gmmkl_fit_data(ctx, &zeros.data, two, &fit), GMMKL_CANNOT_FIT,
                 "1 distinct row,");
  assert_refused(ctx, gmmkl_fit_data(ctx, &x.data, SET(ctx, {"fixed", WORDS("means")}), &fit),
                 GMMKL_BAD_ARGUMENT, "needs a \"start\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(units_offsets_and_column_order_do_not_matter),
      TEST(no_floor_touches_narrow_components_far_apart),
      TEST(the_step_is_the_one_that_most_rows_show),
      TEST(rounded_data_give_no_spikes_and_no_extra_components),
      TEST(a_point_mass_is_found_inside_a_cluster),
      TEST(a_narrow_component_is_found_inside_a_cluster),
      TEST(a_few_ties_do_not_win_by_their_spike),
      TEST(flat_columns_are_named_and_do_no_harm),
      TEST(row_numbers_are_pointed_out),
      TEST(few_complete_rows_do_not_make_a_component),
      TEST(a_wild_row_gets_its_own_component),
      TEST(a_component_of_barely_enough_rows_does_not_win),
      TEST(a_single_row_is_one_row_outside_matlab),
      TEST(the_trace_of_a_singular_fit_never_falls),
      TEST(a_row_beyond_all_precision_does_not_stop_the_fit),
      TEST(twenty_clusters_are_all_found),
      TEST(an_open_k_goes_on_while_components_are_clusters),
      TEST(weights_count_rows_or_keep_their_effective_size),
      TEST(a_heavy_row_is_not_a_point_mass),
      TEST(labels_start_a_fit_and_keep_their_order),
      TEST(selection_skips_what_cannot_be_fitted),
      TEST(refusals_name_the_cause),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
