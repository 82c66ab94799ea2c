/* Subjects as units, and distances between samples. */
#include <math.h>

#include "support/studies.h"

/* Stretches of rows, each with a condition, a subject and a mean. */
typedef struct {
  size_t count;
  const size_t *sizes, *conditions, *subjects;
  const double *means;
} design;

static sheet draw(gmmkl_context *ctx, uint64_t seed, design study, size_t d) {
  size_t rows = 0;
  for (size_t i = 0; i < study.count; i++) rows += study.sizes[i];
  const sheet x = normal_sheet(ctx, seed, rows, d);
  for (size_t i = 0, at = 0; study.means && i < study.count; i++)
    for (size_t row = 0; row < study.sizes[i]; row++) x.columns[0][at++] += study.means[i];
  return x;
}

static gmmkl_status test(gmmkl_context *ctx, uint64_t seed, design study, double permutations,
                         gmmkl_test_result *result) {
  const sheet x = draw(ctx, seed, study, 1);
  const gmmkl_labels groups = label_stretches(ctx, study.count, study.sizes, study.conditions),
                     subjects = label_stretches(ctx, study.count, study.sizes, study.subjects);
  return gmmkl_test_study(
      ctx, &x.data, NULL, &groups, &subjects,
      OPTIONS(ctx, GMMKL_JOB_TEST, {"B", NUMBERS(permutations)}, {"seed", NUMBERS((double)seed)}),
      SET(ctx, {"k", NUMBERS(1)}), result);
}

static double p_of(gmmkl_context *ctx, uint64_t seed, design study, double permutations) {
  gmmkl_test_result result;
  assert_ok(ctx, test(ctx, seed, study, permutations, &result));
  return result.p_value;
}

static const size_t UNEVEN[] = {8, 8, 8, 8, 80, 80, 80, 80, 80, 80, 80, 80, 80, 80, 80, 80},
                    FEW_AND_MANY[] = {1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2},
                    IN_TURN[] = {1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1};

static double p_of_uneven_sizes(gmmkl_context *ctx, uint64_t seed) {
  return p_of(ctx, seed, (design){16, UNEVEN, .conditions = FEW_AND_MANY}, 9);
}

static double p_of_unlike_subjects(gmmkl_context *ctx, uint64_t seed) {
  const double *means = normal_sheet(ctx, seed + 1000, 16, 1).columns[0];
  return p_of(ctx, seed, (design){16, UNEVEN, IN_TURN, .means = means}, 9);
}

/* Without even sizes, the small subjects' fit alone would be far from the others'. */
static double p_of_uneven_refits(gmmkl_context *ctx, uint64_t seed) {
  const size_t sizes[] = {12, 12, 12, 12, 12, 110, 110, 110, 110, 110};
  const sheet x = draw(ctx, seed, (design){10, .sizes = sizes}, 8);
  const gmmkl_labels groups = label_stretches(ctx, 2, (const size_t[]){60, 550}, NULL),
                     subjects = label_stretches(ctx, 10, sizes, NULL);
  gmmkl_test_result result;
  assert_ok(ctx, gmmkl_test_study(ctx, &x.data, NULL, &groups, &subjects,
                                  OPTIONS(ctx, GMMKL_JOB_TEST, {"measure", WORDS("jeffreys")},
                                          {"B", NUMBERS(9)}, {"seed", NUMBERS((double)seed)}),
                                  SET(ctx, {"k", NUMBERS(1)}), &result));
  assert_near(result.fits[1]->n, 60, 1e-9);
  return result.p_value;
}

static void neither_size_nor_subject_passes_for_a_condition(void **state) {
  assert_uniform_p(*state, 100, p_of_uneven_sizes);
  assert_uniform_p(*state, 100, p_of_unlike_subjects);
  assert_uniform_p(*state, 100, p_of_uneven_refits);
}

static void a_subject_in_two_conditions_is_compared_with_itself(void **state) {
  enum { VISITS = 24 };
  size_t sizes[VISITS], conditions[VISITS], subjects[VISITS];
  double means[VISITS];
  for (size_t i = 0; i < VISITS; i++) {
    sizes[i] = 40;
    conditions[i] = 1 + i % 2;
    subjects[i] = 1 + i / 2;
    means[i] = (double)(2 * subjects[i] + conditions[i]);
  }
  assert_true(p_of(*state, 1, (design){VISITS, sizes, conditions, subjects, means}, 199) < 0.02);
  assert_true(p_of(*state, 1, (design){VISITS, sizes, conditions, NULL, means}, 199) > 0.3);
}

static void small_studies_are_warned_of_or_refused(void **state) {
  gmmkl_context *ctx = *state;
  gmmkl_test_result result;
  const size_t sizes[] = {50, 2, 50, 40, 60, 50}, conditions[] = {1, 1, 1, 2, 2, 2};
  assert_ok(ctx, test(ctx, 1, (design){6, sizes, .conditions = conditions}, 9, &result));
  assert_true(warned(ctx, "subjects", "the first is that of \"2\""));
  assert_true(warned(ctx, "subjects", "only 10 ways"));
  assert_all_near(result.design.rows, ((const double[]){100, 150}), 2, 0);
  assert_refused(ctx, test(ctx, 1, (design){3, .sizes = UNEVEN}, 9, &result), GMMKL_BAD_DATA,
                 "too few subjects");
}

static gmmkl_matrix distances(gmmkl_context *ctx, uint64_t seed, design study, size_t d,
                              const char *measure, double k) {
  const sheet x = draw(ctx, seed, study, d);
  const gmmkl_labels samples = label_stretches(ctx, study.count, study.sizes, NULL);
  gmmkl_matrix m;
  assert_ok(ctx, gmmkl_dist_data(ctx, &x.data, &samples,
                                 OPTIONS(ctx, GMMKL_JOB_DIST, {"measure", WORDS(measure)}),
                                 SET(ctx, {"k", NUMBERS(k)}, {"nstart", NUMBERS(3)}), &m));
  return m;
}

/* N(0, 1) against N(1, 1). Jensen-Shannon's value is from R's integrate(). */
static void distances_estimate_the_populations_divergences(void **state) {
  const struct {
    const char *name;
    double value;
  } measures[] = {{"kl", 0.5},
                  {"jeffreys", 1},
                  {"js", 0.111421},
                  {"sqrt_js", sqrt(0.111421)},
                  {"tv", erf(0.5 / sqrt(2))},
                  {"hellinger", sqrt(1 - exp(-0.125))}};
  const design study = {2, (const size_t[]){4000, 3000}, .means = (const double[]){0, 1}};
  for (size_t i = 0; i < GK_COUNT(measures); i++) {
    const gmmkl_matrix m = distances(*state, 1, study, 1, measures[i].name, 1);
    assert_near(m.values[0] + m.values[3], 0, 0);
    assert_close(m.values[1], measures[i].value, 0.15);
    assert_close(m.values[2], measures[i].value, 0.15);
    assert_true(m.symmetric == (i > 0) && (m.values[1] == m.values[2]) == m.symmetric);
  }
}

/* Separate fits of 27 parameters to 50 rows each would be 2 * 27 / 50 apart, or more. */
static void samples_of_one_population_are_close(void **state) {
  const size_t sizes[] = {50, 50, 50, 50, 50, 50, 50, 50};
  double mean = 0;
  for (uint64_t seed = 0; seed < 10; seed++) {
    const gmmkl_matrix m = distances(*state, seed, (design){8, .sizes = sizes}, 6, "jeffreys", 1);
    for (size_t at = 0; at < 64; at++) mean += m.values[at] / 560;
  }
  assert_true(mean < 0.3);
}

static void distant_samples_keep_their_distances(void **state) {
  const design study = {3, (const size_t[]){400, 400, 400}, .means = (const double[]){0, 10, 100}};
  const gmmkl_matrix m = distances(*state, 1, study, 1, "jeffreys", 3);
  assert_close(m.values[1], 100, 0.2);
  assert_close(m.values[2], 10000, 0.2);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(neither_size_nor_subject_passes_for_a_condition),
                                     TEST(a_subject_in_two_conditions_is_compared_with_itself),
                                     TEST(small_studies_are_warned_of_or_refused),
                                     TEST(distances_estimate_the_populations_divergences),
                                     TEST(samples_of_one_population_are_close),
                                     TEST(distant_samples_keep_their_distances)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
