/* The model file, with Jansson as the independent parser. */
#include <jansson.h>
#include <string.h>

#include "support/check.h"
#include "support/jobs.h"

// NOLINTNEXTLINE(misc-no-recursion)
static gmmkl_node to_node(gmmkl_context *ctx, json_t *json) {
  if (json_is_number(json))
    return (gmmkl_node){GMMKL_NODE_NUMBER, .number = json_number_value(json)};
  if (json_is_boolean(json)) return (gmmkl_node){GMMKL_NODE_FLAG, .number = json_is_true(json)};
  if (json_is_string(json)) return (gmmkl_node){GMMKL_NODE_WORD, .word = json_string_value(json)};
  if (json_is_null(json)) return (gmmkl_node){GMMKL_NODE_NULL, .name = NULL};
  const bool list = json_is_array(json);
  const size_t count = list ? json_array_size(json) : json_object_size(json);
  gmmkl_node *items = GK_NEW(ctx, gmmkl_node, count);
  void *member = json_object_iter(json);
  for (size_t i = 0; i < count; i++, member = json_object_iter_next(json, member)) {
    items[i] = to_node(ctx, list ? json_array_get(json, i) : json_object_iter_value(member));
    items[i].name = json_object_iter_key(member);
  }
  return (gmmkl_node){list ? GMMKL_NODE_LIST : GMMKL_NODE_RECORD, .count = count, .items = items};
}

static void a_fit_comes_back_exactly(void **state) {
  gmmkl_context *ctx = *state;
  const job_inputs in = make_job_inputs(ctx, 60, 2);
  gmmkl_options *options = NULL;
  const gmmkl_fit *fit = NULL;
  assert_ok(ctx, gmmkl_options_new(ctx, GMMKL_JOB_FIT, &options));
  assert_ok(ctx, gmmkl_set_number(ctx, options, "k", 2));
  assert_ok(ctx, gmmkl_set_number(ctx, options, "seed", 1));
  assert_ok(ctx, gmmkl_fit_data(ctx, &in.x, options, &fit));
  gmmkl_model model = fit->model;
  model.names = (const char *[]){"\"a\"\\\n", "\xC2\xB5"};
  model.noise = 0.1;
  model.noise_box = (const double[]){-1, -2, 3, 4};
  gmmkl_figures figures;
  gmmkl_figures_of(fit, GMMKL_SPELL_R, &figures);
  const char *text = NULL, *again = NULL;
  assert_ok(ctx, gmmkl_file_text(ctx, &model, &figures, &text));

  json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
  const char *name = NULL;
  double version = 0, mean = 0, upper = 0, loglik = 0, unused = 0;
  assert_int_equal(json_unpack(json, "{sF s[s] s[[FF][F]] s[[F][F]] s{sF}}", "version", &version,
                               "variables", &name, "means", &unused, &unused, &mean, "noise_box",
                               &unused, &upper, "fit", "loglik", &loglik),
                   0);
  assert_string_equal(name, model.names[0]);
  assert_true(version == 2 && mean == model.means[2] && upper == 3 && loglik == fit->loglik);

  const gmmkl_node document = to_node(ctx, json);
  const gmmkl_model *back = NULL;
  assert_ok(ctx, gmmkl_read_file(ctx, "m.json", &document, &back, &figures));
  assert_ok(ctx, gmmkl_file_text(ctx, back, &figures, &again));
  assert_string_equal(again, text);
  json_decref(json);
}

static void text_that_parsers_differ_on_is_refused(void **state) {
  gmmkl_context *ctx = *state;
  static const char *const cases[][2] = {{"{\"a\": {\"a\": \"\\\":\"}, \"b\": [{\"a\": 1}]}", NULL},
                                         {"\xEF\xBB\xBF{\"\xF0\x9F\x98\x80\": -1e+5}", NULL},
                                         {"{\"a\": {\"b\": 1}, \"a\": 2}", "\"a\" twice"},
                                         {"{\"a\":\n NaN}", "line 2"},
                                         {"{\"a\": \"b\\", "cut short"},
                                         {"{}}", "one JSON object"},
                                         {" \n", "empty"},
                                         {"{\"\xB5\": 1}", "UTF-8"},
                                         {"{\"\xC0\xAF\": 1}", "UTF-8"},
                                         {"{\"\xED\xA0\x80\": 1}", "UTF-8"},
                                         {"{\"\xE2\x82", "UTF-8"}};
  size_t start = 0;
  for (size_t i = 0; i < GK_COUNT(cases); i++) {
    const char *text = cases[i][0], *fault = cases[i][1];
    assert_refused(ctx, gmmkl_check_file_text(ctx, "m.json", text, strlen(text), &start),
                   fault ? GMMKL_BAD_FILE : GMMKL_OK, fault ? fault : "");
  }
  assert_refused(ctx, gmmkl_check_file_text(ctx, "m.json", "", GMMKL_MAX_FILE_BYTES + 1U, &start),
                 GMMKL_TOO_LARGE, "limit");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(a_fit_comes_back_exactly),
                                     TEST(text_that_parsers_differ_on_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
