/* Options, and the text of messages. */
#include <math.h>
#include <string.h>

#include "base/options.h"
#include "base/text.h"
#include "support/check.h"

static gmmkl_options *options_for(gmmkl_context *ctx, gmmkl_job job) {
  gmmkl_options *options = NULL;
  assert_ok(ctx, gmmkl_options_new(ctx, job, &options));
  return options;
}

static void every_default_is_acceptable_in_both_spellings(void **state) {
  gmmkl_context *ctx = *state;
  size_t count = 0;
  for (gmmkl_job job = GMMKL_JOB_FIT; job < GMMKL_JOB_COUNT; job++) {
    gmmkl_options *options = options_for(ctx, job);
    gmmkl_option_info info;
    for (size_t i = 0; gmmkl_option_at(job, i, &info); i++, count++) {
      ctx->host.spelling = GMMKL_SPELL_R;
      if (info.r_name) assert_ok(ctx, gmmkl_set(ctx, options, info.r_name, &info.fallback));
      ctx->host.spelling = GMMKL_SPELL_MATLAB;
      if (info.matlab_name)
        assert_ok(ctx, gmmkl_set(ctx, options, info.matlab_name, &info.fallback));
    }
  }
  assert_true(count > 40);
}

static void a_default_belongs_to_its_job(void **state) {
  assert_near(gk_option_number(options_for(*state, GMMKL_JOB_KL), GK_TOL), 1e-3, 0);
  assert_near(gk_option_number(options_for(*state, GMMKL_JOB_DIST), GK_TOL), 1e-2, 0);
  const gmmkl_options *wrong = options_for(*state, GMMKL_JOB_FIT);
  assert_int_equal(gk_begin_job(*state, GMMKL_JOB_KL, &wrong), GMMKL_BAD_ARGUMENT);
}

static void only_matlab_names_ignore_case(void **state) {
  gmmkl_context *ctx = *state;
  gmmkl_options *options = options_for(ctx, GMMKL_JOB_FIT);
  assert_refused(ctx, gmmkl_set_number(ctx, options, "Max_iter", 1), GMMKL_BAD_ARGUMENT,
                 "max_iter");
  ctx->host.spelling = GMMKL_SPELL_MATLAB;
  assert_ok(ctx, gmmkl_set_number(ctx, options, "maxITER", 7));
  assert_near(gk_option_number(options, GK_MAX_ITER), 7, 0);
  assert_ok(ctx, gmmkl_set_word(ctx, options, "CovarianceType", "Spherical"));
  assert_ok(ctx, gmmkl_set_word(ctx, options, "Criterion", "ICL"));
  assert_int_equal(gk_option_choice(options, GK_CRITERION, 0), 2);
  assert_refused(ctx, gmmkl_set_number(ctx, options, "maxiter", -1), GMMKL_BAD_ARGUMENT,
                 "\"MaxIter\" must be");
}

static void a_refusal_names_the_value_and_changes_nothing(void **state) {
  gmmkl_context *ctx = *state;
  const struct {
    const char *name;
    const gmmkl_value *value;
    const char *text;
  } bad[] = {{"k", NUMBERS(1, 2.5), "not 2.5"},
             {"k", &(gmmkl_value){.kind = GMMKL_NUMBERS}, "an empty vector"},
             {"tol", NUMBERS(NAN), "not NaN"},
             {"tol", NUMBERS(INFINITY), "not Inf"},
             {"tol", NUMBERS(1, 2), "not 2 numbers"},
             {"tol", WORDS("%s%n"), "not \"%s%n\""},
             {"shared", NUMBERS(2), "true or false"},
             {"covariance", WORDS("full", "round"), "or \"factor\", not \"round\""},
             {"covariance", WORDS(NULL), "\"covariance\" must be"},
             {"seed", &(gmmkl_value){GMMKL_OTHER, .type = "a function"}, "not a function"}};
  gmmkl_options *options = options_for(ctx, GMMKL_JOB_FIT);
  for (size_t i = 0; i < GK_COUNT(bad); i++)
    assert_refused(ctx, gmmkl_set(ctx, options, bad[i].name, bad[i].value), GMMKL_BAD_ARGUMENT,
                   bad[i].text);
  for (gk_option id = 0; id < GK_OPTION_COUNT; id++) assert_false(gk_given(options, id));
}

static uint64_t count_draws(void *user) { return UINT64_MAX - ++*(uint64_t *)user; }

static void an_explicit_seed_leaves_the_host_alone(void **state) {
  gmmkl_context *ctx = *state;
  uint64_t draws = 0;
  ctx->host = (gmmkl_host){.user = &draws, .draw_seed = count_draws};
  gmmkl_options *options = options_for(ctx, GMMKL_JOB_KL);
  const uint64_t drawn = gk_seed(ctx, options);
  draws = 0;
  assert_ok(ctx, gmmkl_set_number(ctx, options, "seed", gmmkl_draw_seed(ctx)));
  assert_true(gk_seed(ctx, options) == drawn && draws == 1);
}

static void long_text_is_cut_between_characters(void **state) {
  (void)state;
  char word[1001] = "";
  for (size_t i = 0; i + 2 < sizeof word; i += 2) memcpy(word + i, "\xC3\xA9", 3);
  const gk_text cuts[] = {gk_print("%s", word), gk_print("x%s", word), gk_quote(word)};
  for (size_t i = 0; i < GK_COUNT(cuts); i++) {
    assert_non_null(strstr(cuts[i].text, "..."));
    assert_null(strstr(cuts[i].text, "\xC3."));
    assert_null(strstr(cuts[i].text, ".\xA9"));
  }
}

static void warnings_are_not_repeated_and_the_first_failure_stands(void **state) {
  gmmkl_context *ctx = *state;
  for (int i = 0; i < 6; i++) gk_warn(ctx, "kind", "number %d", i % 2);
  assert_int_equal(gmmkl_warning_count(ctx), 2);
  assert_string_equal(gmmkl_warning_at(ctx, 1).text, "number 1");
  gk_fail(ctx, GMMKL_BAD_DATA, "first");
  assert_refused(ctx, gk_fail(ctx, GMMKL_BAD_FILE, "second"), GMMKL_BAD_DATA, "first");
}

static void a_choice_may_be_cut_to_four_letters(void **state) {
  gmmkl_context *ctx = *state;
  gmmkl_options *options = options_for(ctx, GMMKL_JOB_FIT);
  assert_ok(ctx, gmmkl_set(ctx, options, "covariance", WORDS("Diag", "diagonal")));
  assert_int_equal(gk_option_choice(options, GK_COVARIANCE, 0),
                   gk_option_choice(options, GK_COVARIANCE, 1));
  assert_refused(ctx, gmmkl_set_word(ctx, options, "covariance", "d"), GMMKL_BAD_ARGUMENT, "\"d\"");
  assert_refused(ctx, gmmkl_set_word(ctx, options, "covariance", "fully"), GMMKL_BAD_ARGUMENT,
                 "fully");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_choice_may_be_cut_to_four_letters),
      TEST(every_default_is_acceptable_in_both_spellings),
      TEST(a_default_belongs_to_its_job),
      TEST(only_matlab_names_ignore_case),
      TEST(a_refusal_names_the_value_and_changes_nothing),
      TEST(an_explicit_seed_leaves_the_host_alone),
      TEST(long_text_is_cut_between_characters),
      TEST(warnings_are_not_repeated_and_the_first_failure_stands),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
