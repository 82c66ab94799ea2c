/* A request past a limit, or too large for memory, is refused before the work begins. Here memory
 * is capped by the size of one allocation, and time by the number of polls, each about 1 ms. */
#include "support/studies.h"

enum { MOST_BYTES = 200000000, MOST_POLLS = 100 };

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size) {
  return gk_times(count, size) > MOST_BYTES ? NULL : __real_calloc(count, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static bool out_of_time(void *user) { return ++*(size_t *)user > MOST_POLLS; }

static gmmkl_context *capped(void **state) {
  gmmkl_context *ctx = *state;
  ctx->host = (gmmkl_host){.user = GK_NEW(ctx, size_t, 1), .interrupted = out_of_time};
  return ctx;
}

static gmmkl_options *one_option(gmmkl_context *ctx, gmmkl_job job, const char *name,
                                 double value) {
  gmmkl_options *options = NULL;
  assert_ok(ctx, gmmkl_options_new(ctx, job, &options));
  assert_ok(ctx, gmmkl_set_number(ctx, options, name, value));
  return options;
}

/* The models claim arrays that they do not have, so reading before refusing would crash. */
static void models_past_the_limits(void **state) {
  gmmkl_context *ctx = capped(state);
  const struct {
    size_t k, d;
    bool diagonal;
    gmmkl_status status;
  } shapes[] = {{GMMKL_MAX_COMPONENTS + 1, 1, true, GMMKL_TOO_LARGE},
                {1, GMMKL_MAX_VARIABLES + 1, true, GMMKL_TOO_LARGE},
                {1, GMMKL_MAX_FULL_VARIABLES + 1, false, GMMKL_TOO_LARGE},
                {GMMKL_MAX_COMPONENTS, GMMKL_MAX_FULL_VARIABLES, false, GMMKL_TOO_LARGE},
                {SIZE_MAX, SIZE_MAX / 2, false, GMMKL_TOO_LARGE},
                {100, GMMKL_MAX_FULL_VARIABLES, false, GMMKL_NO_MEMORY}};
  for (size_t i = 0; i < GK_COUNT(shapes); i++) {
    const gmmkl_model model = {shapes[i].k, shapes[i].d, .diagonal = shapes[i].diagonal};
    const gmmkl_model *result = NULL, *list[] = {&model, &model};
    gmmkl_estimates estimates;
    gmmkl_matrix matrix;
    gmmkl_table table;
    const gmmkl_status want = shapes[i].status;
    assert_refused(ctx, gmmkl_moments(ctx, &model, &result), want, "");
    assert_refused(ctx, gmmkl_marginal(ctx, &model, NUMBERS(1), &result), want, "");
    assert_refused(ctx, gmmkl_sample(ctx, &model, 0, NULL, NULL, NULL), want, "");
    assert_refused(ctx, gmmkl_kl(ctx, &model, &model, NULL, &estimates), want, "");
    assert_refused(ctx, gmmkl_explain(ctx, &model, &model, NULL, &table), want, "");
    assert_refused(ctx, gmmkl_dist(ctx, list, 2, NULL, 0, NULL, &matrix), want, "");
  }
}

static void options_past_the_limits(void **state) {
  gmmkl_context *ctx = capped(state);
  gmmkl_options *fit = one_option(ctx, GMMKL_JOB_FIT, "k", GMMKL_MAX_COMPONENTS);
  gmmkl_options *test = one_option(ctx, GMMKL_JOB_TEST, "n", GMMKL_MAX_DRAWS);
  assert_refused(ctx, gmmkl_set_number(ctx, fit, "k", 10001), GMMKL_TOO_LARGE, "10000");
  assert_refused(ctx, gmmkl_set_number(ctx, test, "n", 1e13), GMMKL_TOO_LARGE, "1000000000000");
  assert_refused(ctx, gmmkl_set_number(ctx, test, "B", 1e300), GMMKL_TOO_LARGE, "\"B\"");
}

static void results_past_the_limits(void **state) {
  enum { COUNT = 40000 };
  gmmkl_context *ctx = capped(state);
  assert_refused(ctx, gmmkl_check_size(ctx, SIZE_MAX / 2 + 1, 2), GMMKL_TOO_LARGE, "limit");
  assert_ok(ctx, gmmkl_check_size(ctx, GMMKL_MAX_CELLS, 1));
  const gmmkl_model model = random_model(ctx, 1, 2, 2, false), *result = NULL;
  const gmmkl_model **list = GK_NEW(ctx, const gmmkl_model *, COUNT);
  for (size_t i = 0; i < COUNT; i++) list[i] = &model;
  gmmkl_matrix matrix;
  assert_refused(ctx, gmmkl_dist(ctx, list, COUNT, NULL, 0, NULL, &matrix), GMMKL_TOO_LARGE,
                 "limit");
  assert_refused(ctx, gmmkl_dist(ctx, list, COUNT / 2, NULL, 0, NULL, &matrix), GMMKL_NO_MEMORY,
                 "MB");
  assert_ok(ctx, gmmkl_check_size(ctx, 1, 1));
  const gmmkl_model wide = random_model(ctx, 2, 2, GMMKL_MAX_FULL_VARIABLES + 1, true);
  assert_refused(ctx, gmmkl_moments(ctx, &wide, &result), GMMKL_TOO_LARGE, "2001 variables");
  assert_ok(ctx, gmmkl_check_size(ctx, 1, 1));
  const gmmkl_model many = random_model(ctx, 3, GMMKL_MAX_COMPONENTS, 1, true);
  assert_refused(ctx, gmmkl_reduce(ctx, &many, NUMBERS(1), &result), GMMKL_NO_MEMORY, "MB");
}

/* Every column is a window on one array, so the data cost nothing. */
static gmmkl_status fit_shape(gmmkl_context *ctx, size_t rows, size_t d, double k) {
  const gmmkl_options *options = one_option(ctx, GMMKL_JOB_FIT, "k", k);
  const double *numbers = random_numbers(ctx, 1, rows + d);
  const double **columns = GK_NEW(ctx, const double *, d);
  for (size_t j = 0; j < d; j++) columns[j] = numbers + j;
  const gmmkl_fit *fit = NULL;
  return gmmkl_fit_data(ctx, &(gmmkl_data){rows, d, .columns = columns}, options, &fit);
}

static void fits_past_the_limits(void **state) {
  gmmkl_context *ctx = capped(state);
  assert_refused(ctx, fit_shape(ctx, 500000, GMMKL_MAX_VARIABLES + 1, 2), GMMKL_TOO_LARGE, "limit");
  assert_refused(ctx, fit_shape(ctx, 500000, 2001, 2), GMMKL_TOO_LARGE, "diagonal");
  assert_refused(ctx, fit_shape(ctx, 500000, 2000, 251), GMMKL_TOO_LARGE, "limit");
  assert_refused(ctx, fit_shape(ctx, 500000, 2000, 100), GMMKL_NO_MEMORY, "MB");
}

static void samples_past_the_limits(void **state) {
  enum { LEVELS = GMMKL_MAX_LEVELS + 1 };
  gmmkl_context *ctx = capped(state);
  size_t sizes[LEVELS];
  for (size_t l = 0; l < LEVELS; l++) sizes[l] = 5;
  const gmmkl_labels labels = label_stretches(ctx, LEVELS, sizes, NULL),
                     more =
                         label_stretches(ctx, 2, sizes, (const size_t[]){1, GMMKL_MAX_SAMPLES + 1});
  const gmmkl_categories text = {LEVELS, labels.names.words, labels.membership.numbers};
  const sheet x = normal_sheet(ctx, 1, 10, 1);
  const gmmkl_data wide = {500000, GMMKL_MAX_COMPARED + 1, .columns = NULL},
                   coded = {labels.membership.count, 1, (const double *[]){NULL},
                            .categories = &text};
  assert_refused(ctx, gmmkl_compare(ctx, &wide, &wide, NULL, NULL, NULL), GMMKL_TOO_LARGE,
                 "2001 columns; the limit is 2000");
  assert_refused(ctx, gmmkl_compare(ctx, &coded, &coded, NULL, NULL, NULL), GMMKL_TOO_LARGE,
                 "1001 levels, and the limit is 1000");
  assert_refused(ctx, gmmkl_test_study(ctx, &x.data, NULL, &labels, NULL, NULL, NULL, NULL),
                 GMMKL_TOO_LARGE, "from 2 to 100");
  assert_refused(
      ctx,
      gmmkl_run_comparisons(ctx, &(gmmkl_study){&x.data, .groups = &more}, NULL, NULL, NULL, NULL),
      GMMKL_TOO_LARGE, "from 2 to 5000");
  assert_refused(ctx, gmmkl_dist_data(ctx, &x.data, &more, NULL, NULL, NULL), GMMKL_TOO_LARGE,
                 "the limit is 5000");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(models_past_the_limits), TEST(options_past_the_limits),
                                     TEST(results_past_the_limits), TEST(fits_past_the_limits),
                                     TEST(samples_past_the_limits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
