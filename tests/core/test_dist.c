#include <math.h>
#include <string.h>

#include "support/check.h"
#include "support/models.h"
#include "support/pairs.h"

typedef const gmmkl_model *const *list;

/* Of mixed sizes and storages. */
static list some_models(gmmkl_context *ctx, size_t count, size_t d) {
  gmmkl_model *models = GK_NEW(ctx, gmmkl_model, count);
  const gmmkl_model **pointers = GK_NEW(ctx, const gmmkl_model *, count);
  assert_non_null(pointers);
  for (size_t i = 0; i < count; i++) {
    models[i] = random_model(ctx, i, 1 + (i + 1) % 3, d, i % 2);
    pointers[i] = models + i;
  }
  return pointers;
}

static gmmkl_matrix dist(gmmkl_context *ctx, list x, size_t rows, list y, size_t columns,
                         request ask) {
  gmmkl_matrix matrix;
  assert_ok(ctx,
            gmmkl_dist(ctx, x, rows, y, columns, options_of(ctx, GMMKL_JOB_DIST, ask), &matrix));
  assert_int_equal(matrix.rows, rows);
  assert_int_equal(matrix.columns, y ? columns : rows);
  return matrix;
}

static void check_entries(gmmkl_context *ctx, gmmkl_matrix got, list x, list y, request ask,
                          double within) {
  for (size_t i = 0; i < got.rows; i++)
    for (size_t j = 0; j < got.columns; j++) {
      assert_close(got.values[j * got.rows + i], compare(ctx, x[i], y[j], ask).estimate, within);
      if (got.symmetric) assert_near(got.values[j * got.rows + i], got.values[i * got.rows + j], 0);
    }
}

static void entries_are_the_pairwise_values(void **state) {
  list x = some_models(*state, 5, 2);
  for (size_t m = 0; gmmkl_measure_name(m); m++) {
    const request ask = {.measure = gmmkl_measure_name(m), .seed = 1, .tol = 3e-3, .threads = 1};
    const gmmkl_matrix all = dist(*state, x, 3, NULL, 0, ask),
                       across = dist(*state, x, 2, x + 2, 3, ask);
    assert_true(all.symmetric == (m > 0) && !across.symmetric);
    assert_string_equal(all.measure, ask.measure);
    check_entries(*state, all, x, x, ask, 0.02);
    check_entries(*state, across, x, x + 2, ask, 0.02);
  }
}

/* Enough rows to be taken in bands, the last one short. */
static void long_lists_are_tiled_rightly(void **state) {
  enum { COUNT = 259 };
  list x = some_models(*state, COUNT, 1);
  const request asks[] = {
      {"kl", .method = "matched"}, {"jeffreys", .method = "va"}, {.measure = "cs"}};
  for (size_t a = 0; a < GK_COUNT(asks); a++) {
    check_entries(*state, dist(*state, x, COUNT, x + 1, 2, asks[a]), x, x + 1, asks[a], 1e-12);
    const gmmkl_matrix all = dist(*state, x, COUNT, NULL, 0, asks[a]);
    for (size_t at = 0; at < all.rows * all.rows; at += 97)
      assert_close(all.values[at], compare(*state, x[at % COUNT], x[at / COUNT], asks[a]).estimate,
                   1e-12);
  }
}

/* With this many columns, a task has several and remembers its row's draws. */
static void reused_draws_give_what_fresh_ones_do(void **state) {
  list x = some_models(*state, 70, 2);
  for (size_t m = 0; m < 2; m++) {
    const request ask = {"kl",        gmmkl_method_name(m), .seed = 2,
                         .tol = 1e-2, .n = m ? 700 : 1e6,   .threads = 1};
    check_entries(*state, dist(*state, x, 2, x + 2, 68, ask), x, x + 2, ask, 0);
  }
}

static void threads_and_processes_change_no_digit(void **state) {
  enum { COUNT = 9, PARTS = 3 };
  gmmkl_context *ctx = *state;
  list x = some_models(ctx, COUNT, 2);
  request ask = {.seed = 7, .threads = 1};
  const gmmkl_matrix want = dist(ctx, x, COUNT, NULL, 0, ask);
  assert_string_equal(want.measure, "jeffreys");
  ask.threads = 2;
  assert_all_near(dist(ctx, x, COUNT, NULL, 0, ask).values, want.values, want.rows * want.rows, 0);
  gmmkl_packet parts[PARTS];
  for (size_t part = 0; part < PARTS; part++) {
    const gmmkl_options *options = options_of(ctx, GMMKL_JOB_DIST, ask);
    gmmkl_matrix unused;
    gmmkl_do_part(ctx, part, PARTS);
    assert_int_equal(gmmkl_dist(ctx, x, COUNT, NULL, 0, options, &unused), GMMKL_PART_DONE);
    parts[part] = gmmkl_part_result(ctx);
  }
  gmmkl_join_parts(ctx, parts, PARTS);
  assert_all_near(dist(ctx, x, COUNT, NULL, 0, ask).values, want.values, want.rows * want.rows, 0);
}

static void each_trouble_gives_one_warning(void **state) {
  gmmkl_context *ctx = *state;
  gmmkl_model a = LINE(OF(0.5, 0.5), OF(-1, 1), OF(1, 1)), b = LINE(OF(1), OF(0), OF(2));
  const gmmkl_model far = LINE(OF(1), OF(50), OF(1)), *x[] = {&a, &b, &far};
  (void)dist(ctx, x, 3, NULL, 0, (request){.measure = "js"});
  assert_non_null(strstr(only_warning(ctx, "ceiling"), "in 2 of 3 comparisons"));
  (void)dist(ctx, x, 3, NULL, 0, (request){"kl", .method = "va"});
  assert_non_null(strstr(only_warning(ctx, "negative"), "in 1 of 6 comparisons"));
  (void)dist(ctx, some_models(ctx, 3, 2), 3, NULL, 0, (request){.tol = 1e-9, .n = 10000});
  assert_non_null(strstr(only_warning(ctx, "accuracy"), "in 6 of 6 comparisons"));
  a.collapsed = (const bool[]){false, true};
  b.collapsed = (const bool[]){true};
  b.label = "b";
  (void)dist(ctx, x, 3, NULL, 0, (request){.measure = "mw2"});
  assert_non_null(
      strstr(only_warning(ctx, "collapsed"), "model 1 (component 2) and \"b\" (component 1) have"));
}

static void names_come_from_the_first_model_that_has_them(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model bare = {1, 2, true, OF(1), OF(0, 5), .covariances = OF(1, 2)};
  const gmmkl_model ab = {
      1, 2, true, OF(1), OF(0, 5), OF(1, 2), .names = (const char *[]){"a", "b"}};
  gmmkl_model ba = {1, 2, true, OF(1), OF(5, 0), OF(2, 1), .names = (const char *[]){"b", "a"}};
  const gmmkl_model *x[] = {&bare, &ab, &ba};
  assert_all_near(dist(ctx, x, 3, NULL, 0, (request){.seed = 1}).values, (const double[9]){0}, 9,
                  0);
  ba.names = (const char *[]){"b", "c"};
  gmmkl_matrix matrix;
  assert_refused(ctx, gmmkl_dist(ctx, x, 3, NULL, 0, NULL, &matrix), GMMKL_MISMATCH, "\"a\"");
  assert_refused(ctx, gmmkl_dist(ctx, x, 0, NULL, 0, NULL, &matrix), GMMKL_BAD_ARGUMENT, "empty");
  assert_near(dist(ctx, x, 1, NULL, 0, (request){.seed = 1}).values[0], 0, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(entries_are_the_pairwise_values),
      TEST(long_lists_are_tiled_rightly),
      TEST(reused_draws_give_what_fresh_ones_do),
      TEST(threads_and_processes_change_no_digit),
      TEST(each_trouble_gives_one_warning),
      TEST(names_come_from_the_first_model_that_has_them),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
