#include <math.h>

#include "support/check.h"
#include "support/models.h"
#include "support/pairs.h"

enum { ALONE = 1, GIVEN_REST, ALONE_SE, GIVEN_REST_SE };
enum { WEIGHT = 1, CONTRIBUTION, SHARE, SE, OTHER_WEIGHT };

static const gmmkl_column *explain(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                                   const char *by, size_t rows) {
  gmmkl_options *options = options_of(ctx, GMMKL_JOB_EXPLAIN, (request){.seed = 1});
  assert_ok(ctx, gmmkl_set_word(ctx, options, "by", by));
  gmmkl_table table;
  assert_ok(ctx, gmmkl_explain(ctx, f, g, options, &table));
  assert_int_equal(table.rows, rows);
  assert_string_equal(table.columns[0].name, by);
  assert_int_equal(gmmkl_warning_count(ctx), 0);
  return table.columns;
}

static void independent_variables_count_the_same_alone_or_not(void **state) {
  gmmkl_model lines[6];
  for (size_t i = 0; i < 6; i++) lines[i] = random_model(*state, i, 1 + (i + 1) % 3, 1, true);
  gmmkl_model f = lines[0], g = lines[5];
  for (size_t j = 1; j < 3; j++) {
    f = product_of(*state, &f, &lines[j]);
    g = product_of(*state, &g, &lines[5 - j]);
  }
  const gmmkl_column *got = explain(*state, &f, &g, "variable", 3);
  assert_string_equal(got[0].words[2], "3");
  for (size_t j = 0; j < 3; j++) {
    const double want = integrate_line(&lines[j], &lines[5 - j]).kl;
    assert_close(got[ALONE].numbers[j], want, 1e-8);
    assert_near(got[GIVEN_REST].numbers[j], want, 4 * got[GIVEN_REST_SE].numbers[j]);
  }
  const gmmkl_column *only = explain(*state, &lines[0], &lines[1], "variable", 1);
  assert_near(only[GIVEN_REST].numbers[0], only[ALONE].numbers[0], 0);
}

/* The marginals agree, and the KL is the mutual information -log(1 - r^2) / 2. */
static void a_correlation_shows_only_given_the_rest(void **state) {
  const gmmkl_model f = {1,
                         3,
                         false,
                         OF(1),
                         OF(0, 0, 1),
                         OF(1, 0.6, 0, 0.6, 1, 0, 0, 0, 1),
                         .names = (const char *[]){"a", "b", "c"}};
  const gmmkl_model g = {
      1, 3, true, OF(1), OF(0, 0, 0), OF(1, 1, 1), .names = (const char *[]){"c", "a", "b"}};
  const gmmkl_column *got = explain(*state, &f, &g, "variable", 3);
  assert_string_equal(got[0].words[0], "a");
  assert_all_near(got[ALONE].numbers, OF(0, 0, 0.5), 3, 1e-15);
  assert_all_near(got[GIVEN_REST].numbers, OF(-log(0.8), -log(0.8), 0.5), 3, 1e-15);
}

static void separate_components_contribute_their_weight_ratios(void **state) {
  const gmmkl_model f = LINE(OF(0.7, 0, 0.3), OF(100, 5, 10000), OF(3, 1, 500));
  const gmmkl_model g = LINE(OF(0.3, 0.7), OF(100, 10000), OF(3, 500));
  const gmmkl_model wide_f = mapped(*state, &f, 3, 1), wide_g = mapped(*state, &g, 3, 1);
  const gmmkl_column *both[] = {explain(*state, &f, &g, "component", 3),
                                explain(*state, &wide_f, &wide_g, "component", 3)};
  const double ratio = log(7.0 / 3), parts[] = {0.7 * ratio - 0.4, 0, 0.4 - 0.3 * ratio};
  for (size_t i = 0; i < 2; i++) {
    assert_all_near(both[i][WEIGHT].numbers, f.weights, 3, 0);
    assert_all_near(both[i][CONTRIBUTION].numbers, parts, 3, 1e-9);
    assert_near(both[i][SHARE].numbers[0], parts[0] / (0.4 * ratio), 1e-8);
    assert_all_near(both[i][OTHER_WEIGHT].numbers, OF(0.3, 0, 0.7), 3, 1e-12);
  }
}

static void the_depleted_component_is_named_from_either_side(void **state) {
  const double *means = OF(0, 0, 4, 0, 0, 4, 4, 4), *variances = OF(1, 1, 1, 1, 1, 1, 1, 1);
  const gmmkl_model even = {
      4, 2, true, OF(0.25, 0.25, 0.25, 0.25), means, .covariances = variances};
  gmmkl_model depleted = even;
  depleted.weights = OF(0.32, 0.05, 0.32, 0.31);
  assert_true(explain(*state, &even, &depleted, "component", 4)[SHARE].numbers[1] > 0.75);
  assert_true(explain(*state, &depleted, &even, "component", 4)[SHARE].numbers[1] > 0.7);
}

/* The first component's contribution on a line, by the trapezoidal rule. */
static double first_part(const gmmkl_model *f, const gmmkl_model *g) {
  const gmmkl_model first = {1, 1, true, OF(1), f->means, .covariances = f->covariances};
  long double sum = 0;
  for (int i = -400; i <= 400; i++) {
    const double x = i / 25.0;
    const long double delta = reference_log_density(f, &x) - reference_log_density(g, &x);
    sum += f->weights[0] * expl(reference_log_density(&first, &x)) * (delta + expm1l(-delta)) / 25;
  }
  return (double)sum;
}

static void contributions_add_up_for_close_mixtures_too(void **state) {
  const gmmkl_model f = LINE(OF(0.6, 0.4), OF(0, 2), OF(1, 0.5));
  const gmmkl_model others[] = {LINE(OF(0.3, 0.7), OF(-1, 1), OF(2, 1)),
                                LINE(OF(0.6001, 0.3999), OF(1e-4, 2), OF(1, 0.5))};
  for (const gmmkl_model *g = others; g < others + GK_COUNT(others); g++) {
    const double kl = integrate_line(&f, g).kl;
    const gmmkl_model wide_f = mapped(*state, &f, 2, 1), wide_g = mapped(*state, g, 2, 1);
    const double *line = explain(*state, &f, g, "component", 2)[CONTRIBUTION].numbers;
    const gmmkl_column *got = explain(*state, &wide_f, &wide_g, "component", 2);
    assert_close(line[0] + line[1], kl, 1e-6);
    assert_close(got[CONTRIBUTION].numbers[0] + got[CONTRIBUTION].numbers[1], kl, 4e-3);
    assert_near(got[CONTRIBUTION].numbers[0], first_part(&f, g), 4 * got[SE].numbers[0]);
  }
  const gmmkl_column *none = explain(*state, &f, &f, "component", 2);
  assert_true(none[CONTRIBUTION].numbers[0] == 0 && isnan(none[SHARE].numbers[0]));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(independent_variables_count_the_same_alone_or_not),
      TEST(a_correlation_shows_only_given_the_rest),
      TEST(separate_components_contribute_their_weight_ratios),
      TEST(the_depleted_component_is_named_from_either_side),
      TEST(contributions_add_up_for_close_mixtures_too),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
