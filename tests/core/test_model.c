/* Building and checking models, matching their variables, and their densities. */
#include <math.h>

#include "model/variables.h"
#include "support/check.h"
#include "support/models.h"

static gmmkl_value shaped(const gmmkl_value *numbers, size_t rows, size_t columns, size_t pages) {
  return (gmmkl_value){GMMKL_NUMBERS, rows * columns * pages, numbers->numbers, pages > 1 ? 3 : 2,
                       .dims = {rows, columns, pages}};
}

static void every_spread_lands_in_its_place(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_value *counting = NUMBERS(1, 2, 3, 4, 5, 6);
  const gmmkl_value *matrices = NUMBERS(2, 1, 1, 3, 4, 0, 0, 5, 6, -1, -1, 7);
  const struct {
    gmmkl_spread kind;
    gmmkl_value spread;
    double last[3]; /* the third component's variances and covariance */
  } cases[] = {{GMMKL_COVARIANCES, shaped(matrices, 2, 2, 3), {6, 7, -1}},
               {GMMKL_COVARIANCES, shaped(matrices, 2, 2, 1), {2, 3, 1}},
               {GMMKL_VARIANCES, shaped(counting, 3, 2, 1), {3, 6, 0}},
               {GMMKL_SD, shaped(counting, 3, 2, 1), {9, 36, 0}},
               {GMMKL_SIGMA, shaped(matrices, 2, 2, 3), {6, 7, -1}},
               {GMMKL_SIGMA, shaped(counting, 1, 2, 3), {5, 6, 0}},
               {GMMKL_SIGMA, shaped(counting, 1, 2, 1), {1, 2, 0}}};
  for (size_t i = 0; i < GK_COUNT(cases); i++) {
    const gmmkl_model_parts parts = {NULL, *NUMBERS(0.333, 0.333, 0.333), shaped(counting, 3, 2, 1),
                                     cases[i].spread, .spread_kind = cases[i].kind};
    const gmmkl_model *m = NULL;
    assert_ok(ctx, gmmkl_model_new(ctx, &parts, &m));
    assert_near(m->weights[2], 1.0 / 3, 1e-16);
    assert_all_near(m->means, ((double[]){1, 4, 2, 5, 3, 6}), 6, 0);
    const double got[] = {covariance_at(m, 2, 0, 0), covariance_at(m, 2, 1, 1),
                          covariance_at(m, 2, 0, 1)};
    assert_all_near(got, cases[i].last, 3, 0);
  }
}

static void faults_are_named(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_value weights = *NUMBERS(0.5, 0.5), means = shaped(NUMBERS(0, 1, 2, 3), 2, 2, 1);
  const gmmkl_value spread = shaped(NUMBERS(1, 0, 0, 1), 2, 2, 1);
  const struct {
    gmmkl_value weights, means, spread;
    const char *text;
  } bad[] = {
      {*NUMBERS(0.5, 0.49), means, spread, "sum to 1, not 0.99"},
      {*NUMBERS(1.5, -0.5), means, spread, "component 2 has -0.5"},
      {*WORDS("a", "b"), means, spread, "weights must be"},
      {weights, *NUMBERS(1, 2, 3), spread, "means must be"},
      {weights, shaped(NUMBERS(0, 1, NAN, 3), 2, 2, 1), spread, "1 has NaN for variable 2"},
      {weights, means, *NUMBERS(1, 1), "2 x 2 x 2"},
      {weights, means, shaped(NUMBERS(1, 0, 0, 0), 2, 2, 1), "a variance of 0"},
      {weights, means, shaped(NUMBERS(1, 0.5, 0, 1), 2, 2, 1), "symmetric"},
      {weights, means, shaped(NUMBERS(1, 0, 0, 1, 1, 2, 2, 1), 2, 2, 2), "component 2 is not"}};
  for (size_t i = 0; i < GK_COUNT(bad); i++) {
    const gmmkl_model_parts parts = {"f", bad[i].weights, bad[i].means, .spread = bad[i].spread};
    const gmmkl_model *model = NULL;
    assert_refused(ctx, gmmkl_model_new(ctx, &parts, &model), GMMKL_BAD_MODEL, bad[i].text);
    assert_refused(ctx, ctx->status, GMMKL_BAD_MODEL, "\"f\" is not a valid model");
  }
}

static gmmkl_status match(gmmkl_context *ctx, const gmmkl_value *wanted, const gmmkl_value *offered,
                          bool extras, const size_t **positions) {
  gk_begin(ctx);
  return gk_match_variables(ctx, (gk_variables){wanted->count, wanted->words, .label = "f"},
                            (gk_variables){offered->count, offered->words, .label = "g"}, extras,
                            positions);
}

static void variables_are_matched_by_name(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_value *ab = WORDS("a", "b");
  const size_t *at = NULL;
  assert_ok(ctx, match(ctx, ab, WORDS("c", "b", "a"), true, &at));
  assert_true(at[0] == 2 && at[1] == 1);
  assert_ok(ctx, match(ctx, ab, WORDS("", ""), false, &at));
  assert_null(at);
  assert_refused(ctx, match(ctx, ab, WORDS("c", "b", "a"), false, &at), GMMKL_MISMATCH, "\"c\"");
  assert_refused(ctx, match(ctx, ab, WORDS("a", "b", "a"), true, &at), GMMKL_MISMATCH, "rename");
  assert_refused(ctx, match(ctx, WORDS("a", "a"), ab, false, &at), GMMKL_MISMATCH, "variable 2");
}

/* The log density of a row's observed entries, jointly with component c or, for c = k, with any. */
static long double observed_density(gmmkl_context *ctx, const gmmkl_model *model, const double *x,
                                    size_t rows, size_t c) {
  size_t positions[16], count = 0;
  double point[16], *weights = GK_NEW(ctx, double, model->k);
  for (size_t j = 0; j < model->d; j++)
    if (!isnan(point[count] = x[j * rows])) positions[count++] = j;
  gmmkl_model part;
  assert_ok(ctx, gk_pick_variables(ctx, model, positions, count, &part));
  if (c < model->k) {
    weights[c] = model->weights[c];
    part.weights = weights;
  }
  return reference_log_density(&part, point);
}

static void densities_and_posteriors_match_the_reference(void **state) {
  enum { ROWS = 211, K = 3 };
  gmmkl_context *ctx = *state;
  const size_t sizes[] = {1, 2, 5, 13};
  for (size_t s = 0; s < 2 * GK_COUNT(sizes); s++) {
    const size_t d = sizes[s / 2];
    const gmmkl_model model = random_model(ctx, s, K, d, s % 2);
    double *x = random_numbers(ctx, s, ROWS * d), logs[ROWS], posterior[ROWS * K], labels[ROWS];
    for (size_t i = ROWS; i < ROWS * d; i += 17) x[i] = NAN;
    x[3] = 300;
    const gmmkl_value matrix = shaped(&(gmmkl_value){.numbers = x}, ROWS, d, 1);
    gmmkl_data data;
    assert_ok(ctx, gmmkl_data_new(ctx, "x", &matrix, NULL, &model, &data));
    assert_ok(ctx, gmmkl_density(ctx, &model, &data, NULL, true, logs));
    assert_ok(ctx, gmmkl_posterior(ctx, &model, &data, NULL, posterior, labels));
    for (size_t i = 0; i < ROWS; i++) {
      const long double want = observed_density(ctx, &model, x + i, ROWS, K);
      assert_close(logs[i], want, 1e-13);
      for (size_t c = 0; c < K; c++) {
        const long double share = expl(observed_density(ctx, &model, x + i, ROWS, c) - want);
        assert_near(posterior[c * ROWS + i], share, 1e-13);
        assert_true(share <= 0.5 || labels[i] == (double)(c + 1));
      }
    }
  }
}

static void empty_and_infinite_rows(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model model = random_model(ctx, 1, 2, 2, false);
  const double *columns[] = {(double[]){NAN, INFINITY}, (double[]){NAN, 0}};
  gmmkl_data data = {2, 2, columns, .label = "x"};
  double out[4];
  assert_ok(ctx, gmmkl_density(ctx, &model, &data, NULL, false, out));
  assert_true(isnan(out[0]) && out[1] == 0);
  assert_refused(ctx, gmmkl_posterior(ctx, &model, &data, NULL, out, NULL), GMMKL_BAD_DATA,
                 "row 2");
  data.rows = 1;
  assert_ok(ctx, gmmkl_posterior(ctx, &model, &data, NULL, out, NULL));
  assert_all_near(out, model.weights, 2, 1e-15);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(every_spread_lands_in_its_place), TEST(faults_are_named),
      TEST(variables_are_matched_by_name),   TEST(densities_and_posteriors_match_the_reference),
      TEST(empty_and_infinite_rows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
