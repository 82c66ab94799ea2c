/* Classifying rows among groups, against Bayes' rule. */
#include <math.h>

#include "support/check.h"
#include "support/models.h"

enum { ROWS = 211, GROUPS = 3 };

static void posteriors_follow_bayes_rule(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model f = random_model(ctx, 1, 2, 3, false), g = random_model(ctx, 2, 1, 3, true),
                    h = random_model(ctx, 3, 4, 3, false), *const models[] = {&f, &g, &h};
  const gmmkl_data data = random_data(ctx, 4, &h, ROWS);
  const gmmkl_value *sizes = NUMBERS(50, 120, 7);
  double posterior[ROWS * GROUPS], labels[ROWS];
  assert_ok(ctx, gmmkl_discriminate(ctx, models, GROUPS, sizes, &data, NULL, posterior, NULL));
  assert_ok(ctx, gmmkl_discriminate(ctx, models, GROUPS, sizes, &data, NULL, NULL, labels));
  for (size_t i = 0; i < ROWS; i++) {
    const double row[] = {data.columns[0][i], data.columns[1][i], data.columns[2][i]};
    long double terms[GROUPS], total = 0;
    for (size_t m = 0; m < GROUPS; m++)
      total += terms[m] = sizes->numbers[m] * expl(reference_log_density(models[m], row));
    for (size_t m = 0; m < GROUPS; m++) {
      assert_near(posterior[m * ROWS + i], terms[m] / total, 1e-12);
      assert_true(terms[(size_t)labels[i] - 1] >= terms[m]);
    }
  }
}

static void empty_and_distant_rows_and_bad_priors(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model f = {1, 1, true, (double[]){1}, (double[]){0}, .covariances = (double[]){1}};
  gmmkl_model g = f;
  g.means = (double[]){1};
  const gmmkl_model *const models[] = {&f, &g};
  gmmkl_data data = {2, 1, .columns = (const double *[]){(double[]){NAN, 1e4, INFINITY}}};
  double out[6];
  assert_ok(ctx, gmmkl_discriminate(ctx, models, 2, NUMBERS(3, 1), &data, NULL, out, NULL));
  assert_all_near(out, ((double[]){0.75, 0, 0.25, 1}), 4, 1e-15);
  assert_ok(ctx, gmmkl_discriminate(ctx, models, 2, NUMBERS(1, 0), &data, NULL, out, NULL));
  assert_all_near(out, ((double[]){1, 1, 0, 0}), 4, 0);
  const gmmkl_value *const bad[] = {NUMBERS(0, 0), NUMBERS(1), NUMBERS(2, -1), WORDS("a", "b")};
  for (size_t i = 0; i < GK_COUNT(bad); i++)
    assert_refused(ctx, gmmkl_discriminate(ctx, models, 2, bad[i], &data, NULL, out, NULL),
                   GMMKL_BAD_ARGUMENT, "\"priors\"");
  data.rows = 3;
  assert_refused(ctx, gmmkl_discriminate(ctx, models, 2, NUMBERS(1, 1), &data, NULL, out, NULL),
                 GMMKL_BAD_DATA, "infinite value in row 3");
  const gmmkl_data huge = {1, 1, (const double *[]){(double[]){1e300}},
                           .names = (const char *[]){"dose"}};
  assert_refused(ctx, gmmkl_discriminate(ctx, models, 2, NUMBERS(1, 1), &huge, NULL, out, NULL),
                 GMMKL_BAD_DATA, "1e+300 in column \"dose\"");
  assert_refused(ctx, gmmkl_posterior(ctx, &f, &huge, NULL, out, NULL), GMMKL_BAD_DATA,
                 "1e+300 in column \"dose\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(posteriors_follow_bayes_rule),
                                     TEST(empty_and_distant_rows_and_bad_priors)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
