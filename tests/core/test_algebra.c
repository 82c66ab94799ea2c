/* Marginals, conditionals, moments and reduction. */
#include <math.h>

#include "model/validate.h"
#include "support/check.h"
#include "support/models.h"

static const char *const NAMES[] = {"a", "b", "c", "d", "e"};

static gmmkl_model named_model(gmmkl_context *ctx, bool diagonal) {
  static const bool marks[] = {false, true, false};
  gmmkl_model model = random_model(ctx, 1, 3, 5, diagonal);
  model.names = NAMES;
  model.collapsed = marks;
  return model;
}

static void a_marginal_keeps_order_names_and_marks(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model model = named_model(ctx, false), *part = NULL;
  assert_ok(ctx, gmmkl_marginal(ctx, &model, WORDS("d", "b"), &part));
  assert_int_equal(part->d, 2);
  assert_string_equal(part->names[0], "d");
  assert_true(part->collapsed[1]);
  assert_near(part->means[2 * 2 + 1], model.means[2 * 5 + 1], 0);
  assert_near(covariance_at(part, 2, 0, 1), covariance_at(&model, 2, 3, 1), 0);
  assert_refused(ctx, gmmkl_marginal(ctx, &model, WORDS("z"), &part), GMMKL_MISMATCH, "\"z\"");
  assert_refused(ctx, gmmkl_marginal(ctx, &model, NUMBERS(6), &part), GMMKL_BAD_ARGUMENT, "not 6");
  assert_refused(ctx, gmmkl_marginal(ctx, &model, NUMBERS(2, 2), &part), GMMKL_BAD_ARGUMENT,
                 "\"b\" twice");
}

static void conditional_times_marginal_is_joint(void **state) {
  gmmkl_context *ctx = *state;
  for (int diagonal = 0; diagonal < 2; diagonal++)
    for (uint64_t seed = 0; seed < 10; seed++) {
      const gmmkl_model model = named_model(ctx, diagonal), *given = NULL, *rest = NULL;
      double *x = random_numbers(ctx, seed, 5);
      x[3] *= (double)(seed * seed); /* far enough for every density to underflow */
      const gmmkl_value *values = NUMBERS(x[3], x[1]);
      assert_ok(ctx, gmmkl_marginal(ctx, &model, NUMBERS(4, 2), &given));
      assert_ok(ctx, gmmkl_conditional(ctx, &model, WORDS("d", "b"), values, &rest));
      assert_close(reference_log_density(rest, (double[]){x[0], x[2], x[4]}) +
                       reference_log_density(given, values->numbers),
                   reference_log_density(&model, x), 1e-13);
      assert_string_equal(rest->names[1], "c");
      assert_true(rest->collapsed[1] && rest->diagonal == diagonal);
    }
}

static void conditioning_refuses_bad_values(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model model = named_model(ctx, false), *rest = NULL;
  const struct {
    const gmmkl_value *variables, *values;
    const char *text;
  } bad[] = {{NUMBERS(1, 2), NUMBERS(0), "2 numbers"},
             {NUMBERS(1, 3), NUMBERS(0, INFINITY), "Inf for variable \"c\""},
             {NUMBERS(1), WORDS("x"), "not \"x\""},
             {NUMBERS(1), NUMBERS(1e300), "too far"},
             {NUMBERS(1, 2, 3, 4, 5), NUMBERS(0, 0, 0, 0, 0), "every variable"}};
  for (size_t i = 0; i < GK_COUNT(bad); i++)
    assert_refused(ctx, gmmkl_conditional(ctx, &model, bad[i].variables, bad[i].values, &rest),
                   GMMKL_BAD_ARGUMENT, bad[i].text);
}

static long double mean_of(const gmmkl_model *m, size_t j) {
  long double sum = 0;
  for (size_t c = 0; c < m->k; c++) sum += (long double)m->weights[c] * m->means[c * m->d + j];
  return sum;
}

static void assert_same_moments(const gmmkl_model *got, const gmmkl_model *want) {
  const gmmkl_model *both[] = {got, want};
  for (size_t i = 0; i < want->d; i++)
    for (size_t j = got->diagonal ? i : 0; j <= i; j++) {
      long double products[] = {0, 0};
      for (size_t side = 0; side < 2; side++)
        for (size_t c = 0; c < both[side]->k; c++) {
          const double *mean = both[side]->means + c * want->d;
          products[side] +=
              both[side]->weights[c] * (covariance_at(both[side], c, i, j) + mean[i] * mean[j]);
        }
      assert_near(products[0], products[1], 1e-13);
      assert_near(mean_of(got, i), mean_of(want, i), 1e-14);
    }
}

static void merges_keep_the_moments(void **state) {
  gmmkl_context *ctx = *state;
  for (int diagonal = 0; diagonal < 2; diagonal++) {
    const gmmkl_model model = random_model(ctx, 2, 11, 3, diagonal), *merged = NULL;
    assert_ok(ctx, gmmkl_moments(ctx, &model, &merged));
    assert_true(merged->k == 1 && !merged->diagonal);
    assert_same_moments(merged, &model);
    for (size_t k = 1; k <= model.k; k += 5) {
      assert_ok(ctx, gmmkl_reduce(ctx, &model, NUMBERS((double)k), &merged));
      assert_true(merged->k == k && merged->diagonal == diagonal);
      assert_same_moments(merged, &model);
    }
  }
}

/* Runnalls' cost for a model of two variables, straight from its definition. */
static double merging_cost(const gmmkl_model *m, size_t a, size_t b) {
  const double wa = m->weights[a], wb = m->weights[b], w = wa + wb;
  const double *from = m->means + 2 * a, *to = m->means + 2 * b;
  double s[3][4], log_det[3];
  for (size_t e = 0; e < 4; e++) {
    s[0][e] = covariance_at(m, a, e / 2, e % 2);
    s[1][e] = covariance_at(m, b, e / 2, e % 2);
    s[2][e] = (wa * s[0][e] + wb * s[1][e]) / w +
              wa * wb / (w * w) * (to[e / 2] - from[e / 2]) * (to[e % 2] - from[e % 2]);
  }
  if (m->diagonal) s[2][1] = 0;
  for (size_t i = 0; i < 3; i++) log_det[i] = log(s[i][0] * s[i][3] - s[i][1] * s[i][2]);
  return w * log_det[2] - wa * log_det[0] - wb * log_det[1];
}

static void each_merge_is_the_cheapest(void **state) {
  gmmkl_context *ctx = *state;
  for (int diagonal = 0; diagonal < 2; diagonal++) {
    const gmmkl_model model = random_model(ctx, 3, 25, 2, diagonal), *before = &model,
                      *after = NULL;
    for (; before->k > 1; before = after) {
      size_t first = 0, second = 1;
      for (size_t b = 0; b < before->k; b++)
        for (size_t a = 0; a < b; a++)
          if (merging_cost(before, a, b) < merging_cost(before, first, second)) {
            first = a;
            second = b;
          }
      assert_ok(ctx, gmmkl_reduce(ctx, &model, NUMBERS((double)before->k - 1), &after));
      assert_near(after->weights[first], before->weights[first] + before->weights[second], 0);
    }
  }
}

static void empty_components_go_first_and_marks_follow(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model model = {5,
                             1,
                             true,
                             (double[]){0, 0.25, 0.25, 0.5, 0},
                             (double[]){1e200, 0, 50, 51, 7},
                             (double[]){1, 1e-9, 1e-1, 1, 1},
                             NAMES,
                             .collapsed = (bool[]){false, true, true, false, false}};
  const gmmkl_model *small = NULL;
  assert_ok(ctx, gmmkl_reduce(ctx, &model, NUMBERS(2), &small));
  assert_all_near(small->weights, ((double[]){0.25, 0.75}), 2, 0);
  assert_near(small->covariances[0], 1e-9, 0);
  assert_true(small->collapsed[0] && !small->collapsed[1]);
  assert_string_equal(small->names[0], "a");
  assert_ok(ctx, gmmkl_reduce(ctx, &model, NUMBERS(INFINITY), &small));
  assert_all_near(small->means, model.means, 5, 0);
  assert_refused(ctx, gmmkl_reduce(ctx, &model, NUMBERS(0), &small), GMMKL_BAD_ARGUMENT, "not 0");
}

static void merging_far_components_gives_a_valid_model(void **state) {
  gmmkl_context *ctx = *state;
  double means[] = {0, 0, 1e12, 1e12};
  const gmmkl_model model = {
      2, 2, false, (double[]){0.5, 0.5}, means, .covariances = (double[]){1, 0, 0, 1, 1, 0, 0, 1}};
  const gmmkl_model *one = NULL;
  assert_ok(ctx, gmmkl_reduce(ctx, &model, NUMBERS(1), &one));
  assert_ok(ctx, gk_check_model(ctx, one));
  assert_close(one->covariances[0], 0.25e24, 1e-14);
  means[2] = 1e200;
  assert_refused(ctx, gmmkl_reduce(ctx, &model, NUMBERS(1), &one), GMMKL_BAD_MODEL, "rescale");
  assert_refused(ctx, gmmkl_moments(ctx, &model, &one), GMMKL_BAD_MODEL, "rescale");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_marginal_keeps_order_names_and_marks),
      TEST(conditional_times_marginal_is_joint),
      TEST(conditioning_refuses_bad_values),
      TEST(merges_keep_the_moments),
      TEST(each_merge_is_the_cheapest),
      TEST(empty_components_go_first_and_marks_follow),
      TEST(merging_far_components_gives_a_valid_model),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
