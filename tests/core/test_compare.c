/* The comparison, against populations whose divergences have closed forms. */
#include <math.h>

#include "ratio/divergences.h"
#include "support/studies.h"

enum { KL, REVERSE, JEFFREYS, JS, TV };

static gmmkl_status try_compare(gmmkl_context *ctx, const sheet *x, const sheet *y,
                                const gmmkl_options *fit, gmmkl_comparison *result) {
  return gmmkl_compare(ctx, &x->data, &y->data,
                       OPTIONS(ctx, GMMKL_JOB_COMPARE, {"B", NUMBERS(39)}, {"serial", NUMBERS(0)}),
                       fit, result);
}

static gmmkl_comparison compare(gmmkl_context *ctx, const sheet *x, const sheet *y,
                                const gmmkl_options *fit) {
  gmmkl_comparison result;
  assert_ok(ctx, try_compare(ctx, x, y, fit, &result));
  return result;
}

static gk_interval row_of(const gmmkl_table *table, size_t row) {
  const gmmkl_column *columns = table->columns;
  return (gk_interval){columns[1].numbers[row], columns[2].numbers[row], columns[3].numbers[row]};
}

static bool holds(gk_interval interval, double truth) {
  return interval.low <= truth && truth <= interval.high;
}

/* A shift of 0.8 sd in one of three variables. Jensen-Shannon's value is from R's integrate(). */
static void the_intervals_cover(void **state) {
  enum { RUNS = 40 };
  gmmkl_context *ctx = *state;
  const double truths[] = {0.32, 0.32, 0.64, 0.074178, erf(0.4 / sqrt(2))};
  size_t covered[TV + 1] = {0};
  double width = 0;
  for (uint64_t run = 0; run < RUNS; run++) {
    const gk_mark mark = gk_mark_now(ctx);
    const sheet x = make_clusters(ctx, run, 1, 3, (const double[]){200, 1, 0.8, 0, 0}),
                y = normal_sheet(ctx, 99 + run, 150, 3);
    const gmmkl_comparison result = compare(ctx, &x, &y, NULL);
    for (size_t measure = KL; measure <= TV; measure++)
      covered[measure] += holds(row_of(&result.estimates, measure), truths[measure]);
    width += (row_of(&result.estimates, JS).high - row_of(&result.estimates, JS).low) / RUNS;
    gk_release(ctx, mark);
  }
  for (size_t measure = KL; measure <= TV; measure++) assert_in_range(covered[measure], 34, RUNS);
  assert_true(width < 0.15);
}

/* Two separate fits of these rows would be 0.3 apart on average. */
static void the_bias_of_fitting_is_removed(void **state) {
  enum { RUNS = 12 };
  double sum = 0;
  size_t covered = 0;
  for (uint64_t run = 0; run < RUNS; run++) {
    const sheet x = make_clusters(*state, run, 1, 3, (const double[]){40, 1, 0, 0, 0}),
                y = make_clusters(*state, 99 + run, 1, 3, (const double[]){30, 1, 0, 0, 0});
    const gmmkl_comparison result = compare(*state, &x, &y, SET(*state, {"k", NUMBERS(1)}));
    sum += row_of(&result.estimates, KL).estimate;
    covered += row_of(&result.estimates, KL).low == 0;
  }
  assert_true(sum / RUNS < 0.13);
  assert_true(covered >= RUNS - 2);
}

/* Far-apart clusters: the divergences are those of the shares, 0.2 and 0.8 against a half each. */
static void shares_give_their_own_divergences(void **state) {
  const sheet x = make_clusters(*state, 1, 2, 1, (const double[]){120, 1, 0, 480, 1, 30}),
              y = make_clusters(*state, 2, 2, 1, (const double[]){250, 1, 0, 250, 1, 30});
  const gmmkl_comparison result = compare(*state, &x, &y, SET(*state, {"k", NUMBERS(1, 2, 3)}));
  const double kl = 0.2 * log(0.4) + 0.8 * log(1.6), reverse = 0.5 * log(2.5 * 0.625),
               js = 0.1 * log(0.2 / 0.35) + 0.4 * log(0.8 / 0.65) + 0.25 * log(0.25 / 0.2275);
  const double truths[] = {kl, reverse, kl + reverse, js, 0.3};
  for (size_t measure = KL; measure <= TV; measure++) {
    assert_close(row_of(&result.estimates, measure).estimate, truths[measure], 0.2);
    assert_true(holds(row_of(&result.estimates, measure), truths[measure]));
  }
  assert_all_near(result.components.columns[1].numbers, ((const double[]){0.2, 0.8}), 2, 0.002);
}

/* It lies at one end, and then between two others. */
static void a_cluster_that_one_sample_lacks_has_no_bound(void **state) {
  const double tables[][9] = {{180, 1, 0, 0, 1, 0, 20, 1, 9}, {90, 1, 0, 90, 1, 30, 20, 1, 15}};
  for (size_t t = 0; t < GK_COUNT(tables); t++) {
    const sheet x = make_clusters(*state, 1, 3, 1, tables[t]),
                y = make_clusters(*state, 2, 2, 1, tables[t]);
    const gmmkl_comparison result = compare(*state, &x, &y, NULL);
    assert_true(isinf(row_of(&result.estimates, KL).high));
    assert_true(isinf(row_of(&result.estimates, JEFFREYS).high));
    assert_true(holds(row_of(&result.estimates, REVERSE), -log(0.9)));
    assert_true(row_of(&result.estimates, REVERSE).high < 0.5);
  }
}

/* The ratio at the values seen would give 0.25. */
static void missing_values_still_count(void **state) {
  const sheet x = make_clusters(*state, 1, 1, 2, (const double[]){1000, 1, 0, 1}),
              y = make_clusters(*state, 2, 1, 2, (const double[]){800, 1, 0, 0});
  for (size_t i = 0; i < x.data.rows; i += 2) x.columns[1][i] = NAN;
  const gmmkl_comparison result = compare(*state, &x, &y, SET(*state, {"k", NUMBERS(1)}));
  assert_near(row_of(&result.estimates, KL).estimate, 0.5, 0.12);
  assert_near(row_of(&result.variables, 1).estimate, 0.5, 0.12);
}

static void bad_requests_are_refused(void **state) {
  const sheet x = make_clusters(*state, 1, 1, 1, (const double[]){3, 1, 0}),
              y = make_clusters(*state, 2, 1, 1, (const double[]){4, 1, 0});
  gmmkl_comparison result;
  assert_refused(*state, try_compare(*state, &x, &y, NULL, &result), GMMKL_BAD_DATA,
                 "\"x\" has 3 rows, but a comparison needs at least 4");
  const gmmkl_options *huge =
      SET(*state, {"weights", NUMBERS(1e15, 1, 1, 1, 1, 1, 1)}, {"weight_type", WORDS("counts")});
  assert_refused(*state, try_compare(*state, &x, &y, huge, &result), GMMKL_TOO_LARGE, "limit");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(the_intervals_cover),
                                     TEST(the_bias_of_fitting_is_removed),
                                     TEST(shares_give_their_own_divergences),

                                     TEST(a_cluster_that_one_sample_lacks_has_no_bound),
                                     TEST(missing_values_still_count),
                                     TEST(bad_requests_are_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
