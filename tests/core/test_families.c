/* Every covariance family: membership, maxima, floors and units. */
#include <math.h>
#include <string.h>

#include "fit/plan.h"
#include "linalg/linalg.h"
#include "support/fits.h"

enum { K = 3, D = 4, ROWS = 131 };

typedef struct {
  gmmkl_context *ctx;
  gk_rules rules;
  gk_rows rows;
  sheet x;
  gk_mixture start;
  double *floors;
} problem;

/* Factor covariances have tests of their own. */
static const gk_family *after(const gk_family *family) {
  size_t next = (size_t)(family - gk_family_at(0)) + 1;
  while (gk_family_at(next) && gk_has_factors(gk_family_at(next))) next++;
  return gk_family_at(next);
}

#define EACH_FAMILY for (const gk_family *family = gk_family_at(0); family; family = after(family))

static problem new_problem(gmmkl_context *ctx, const gk_family *family, uint64_t seed) {
  const gmmkl_model model = random_model(ctx, seed, K, D, false);
  const gmmkl_data data = random_data(ctx, seed + 1, &model, ROWS);
  problem p = {ctx, .x = copy_sheet(ctx, &data, 0), .floors = GK_NEW(ctx, double, (size_t)K * D)};
  for (size_t i = 0; i < (size_t)K * D; i++) p.floors[i] = 1e-20;
  p.rules = (gk_rules){K, family, .floors = {p.floors, family->shared ? 0 : D}};
  p.rows = (gk_rows){p.x.data, .complete = ROWS};
  assert_ok(ctx, gk_prepare(ctx, &model, &p.start));
  assert_ok(ctx, gk_with_storage(ctx, &p.start, gk_stored_diagonal(family), &p.start));
  return p;
}

static gk_em climb(const problem *p, const gk_mixture *start, double tol, size_t iterations) {
  gk_em em;
  gk_pass *pass = NULL;
  assert_ok(p->ctx, gk_em_new(p->ctx, &p->rules, D, &em));
  assert_ok(p->ctx, gk_pass_new(p->ctx, &p->rows, start, &pass));
  gk_em_start(&em, start, (gk_stopping){tol, iterations});
  em.traced = true;
  assert_ok(p->ctx, gk_em_run(p->ctx, &em, pass, SIZE_MAX));
  return em;
}

static void multiply(const gmmkl_model *m, size_t a, size_t b, double *product) {
  for (size_t at = 0; at < (size_t)D * D; at++) {
    product[at] = 0;
    for (size_t j = 0; j < D; j++)
      product[at] += covariance_at(m, a, at / D, j) * covariance_at(m, b, j, at % D);
  }
}

/* Equal shapes have equal traces of powers, and matrices with common axes commute. */
static void assert_member(const gk_family *family, const gk_mixture *mixture) {
  const gmmkl_model m = gk_view(mixture);
  double traces[K][2] = {{0}}, ab[D * D], ba[D * D];
  for (size_t c = 0; c < K; c++) {
    const double volume = exp(mixture->log_dets[c] / D);
    multiply(&m, c, c, ab);
    for (size_t j = 0; j < D; j++) {
      traces[c][0] += covariance_at(&m, c, j, j) / volume;
      traces[c][1] += ab[j * (D + 1)] / (volume * volume);
    }
    if (family->code[0] == 'E') assert_near(mixture->log_dets[c], mixture->log_dets[0], 1e-8);
    for (size_t power = 0; family->code[1] != 'V' && power < 2; power++)
      assert_close(traces[c][power], family->code[1] == 'I' ? D : traces[0][power], 1e-8);
    multiply(&m, 0, c, ab);
    multiply(&m, c, 0, ba);
    if (family->code[2] != 'V') assert_all_near(ab, ba, (size_t)D * D, 1e-9);
  }
}

static void assert_never_fell(const gk_em *em) {
  for (size_t i = 2; i <= em->iterations; i++) assert_true(em->trace[i] > em->trace[i - 1] - 1e-8);
}

static void leaps_end_on_a_maximum_within_the_family(void **state) {
  EACH_FAMILY {
    const problem p = new_problem(*state, family, 3);
    gk_em plain = climb(&p, &p.start, 0, 30), top = climb(&p, &p.start, 1e-13, 500);
    assert_never_fell(&plain);
    assert_true(top.converged);
    assert_member(family, &top.current);
    assert_near(climb(&p, &top.current, 0, 20).loglik, top.loglik, 1e-7);
    gk_mixture *other = &plain.current;
    for (uint64_t seed = 0; seed < 10; seed++) {
      const double *shifts = random_numbers(p.ctx, seed / 2, K * other->cells);
      gk_mixture_copy(other, &top.current);
      gk_add_scaled(other->covariances, seed % 2 ? 1e-4 : -1e-4, shifts, K * other->cells);
      for (size_t c = 0; !other->diagonal && c < K; c++) gk_mirror(gk_covariance(other, c), D);
      assert_ok(p.ctx, gk_settle(p.ctx, &p.rules, other));
      const double fall = top.loglik - climb(&p, other, 0, 0).loglik;
      assert_true(fall > 0 && fall < 1e-2);
    }
  }
}

/* A flag that is constant within each group, and a group on one point. */
static void floors_keep_the_family_and_the_climb(void **state) {
  for (uint64_t seed = 0; seed < 4; seed++) EACH_FAMILY {
      const problem p = new_problem(*state, family, 10 * seed);
      for (size_t i = 0; i < ROWS; i++) {
        p.x.columns[1][i] = i % 2 ? 3 : 0;
        for (size_t j = 0; seed % 2 && i < 40 && j < D; j++) p.x.columns[j][i] = 0;
      }
      for (size_t i = 0; i < (size_t)K * D; i++)
        p.floors[i] = 1e-3 * (double)(1 + i % D) * (double)(1 + (seed > 1 ? i / D : 0));
      const gk_em em = climb(&p, &p.start, 0, 40);
      assert_never_fell(&em);
      assert_member(family, &em.current);
      for (size_t c = 0; c < K; c++) {
        /* Along turned axes, floors hold a column's variance only to within a factor of D. */
        const double slack = family->rule && !em.current.diagonal ? D : 1 + 1e-9;
        for (size_t j = 0; j < D; j++)
          assert_true(slack * gk_covariance(&em.current, c)[gk_variance_at(&em.current, j)] >=
                      gk_floors_of(p.rules.floors, c)[j]);
      }
    }
}

/* By hand: the first component's short axis stays at 1, and Lagrange's condition for the product
 * t of the variances is 1 / t + 2 / sqrt(t) = 2 when the other has spreads of 1 and 4. */
static void equal_volumes_make_up_for_a_floor(void **state) {
  (void)state;
  double spreads[] = {1e-9, 1, 1, 4}, floors[] = {1, 1e-9, 1e-9, 1e-9}, variances[4], volumes[2];
  gk_equal_volume_variances(
      &(gk_variances){2, 2, (const double[]){0.5, 0.5}, spreads, floors, variances, volumes});
  const double root = (1 + sqrt(3)) / 2;
  assert_all_near(variances, ((const double[]){1, root * root, root / 2, 2 * root}), 4, 1e-12);
}

static void columns_in_any_units_give_regular_fits(void **state) {
  static const double units[D] = {1e7, 1, 1e-6, 1e-1};
  EACH_FAMILY {
    problem p = new_problem(*state, family, 3);
    const double before = climb(&p, &p.start, 0, 25).loglik;
    for (size_t j = 0; j < D; j++) {
      for (size_t i = 0; i < ROWS; i++) p.x.columns[j][i] *= units[j];
      for (size_t c = 0; c < K; c++) gk_mean(&p.start, c)[j] *= units[j];
    }
    for (size_t at = 0; at < K * p.start.cells; at++)
      p.start.covariances[at] *= units[at % D] * units[(p.start.diagonal ? at : at / D) % D];
    for (size_t c = 0; c < K; c++) assert_true(gk_factorise(p.ctx, &p.start, c));
    const gk_em em = climb(&p, &p.start, 0, 25);
    assert_never_fell(&em);
    if (strstr("EEI VEI EVI VVI EEE VEE EVV VVV", family->code))
      assert_near(em.loglik, before, 1e-6);
  }
}

static const char *listed(gmmkl_context *ctx, const gmmkl_options *options, size_t d) {
  gk_fit_plan plan;
  gk_text *text = GK_NEW(ctx, gk_text, 1);
  assert_ok(ctx, gk_fit_plan_new(ctx, options, &plan));
  assert_ok(ctx, gk_plan_for_variables(ctx, &plan, d));
  for (size_t i = 0; i < plan.count; i++)
    *text = gk_print("%s%s%zu ", text->text, plan.rules[i].family->code, plan.rules[i].k);
  return text->text;
}

static void options_list_each_family_once(void **state) {
  gmmkl_context *ctx = *state;
  const setting both = {"k", NUMBERS(1, 2)}, any = {"covariance", WORDS("auto")};
  assert_string_equal(listed(ctx, SET(ctx, both), 3),
                      "EII2 VII1 VII2 EEI2 VEI2 EVI2 VVI1 VVI2 EEE2 VEE2 EVE2 VVE2 EEV2 VEV2 EVV2 "
                      "VVV1 VVV2 ");
  assert_string_equal(listed(ctx, SET(ctx, both), 1), "EEE2 VVV1 VVV2 ");
  assert_string_equal(listed(ctx, SET(ctx, both), 2001),
                      "EII2 VII1 VII2 EEI2 VEI2 EVI2 VVI1 VVI2 ");
  assert_string_equal(listed(ctx, SET(ctx, {"k", NUMBERS(2)}), 3), "VVV2 ");
  assert_string_equal(listed(ctx, SET(ctx, both, {"shared", NUMBERS(1)}), 3), "EEE1 EEE2 ");
  assert_string_equal(listed(ctx, SET(ctx, {"k", NUMBERS(2)}, any, {"shared", NUMBERS(1)}), 3),
                      "EII2 EEI2 EEE2 ");
  EACH_FAMILY
  assert_memory_equal(listed(ctx, SET(ctx, both, {"covariance", WORDS(family->code)}), 3),
                      family->code, 3);

  gmmkl_model start = random_model(ctx, 1, 2, 3, true);
  assert_string_equal(listed(ctx, SET(ctx, {"start", MODEL(&start)}), 3), "VVI2 ");
  start.family = "spherical";
  start.shared = true;
  assert_string_equal(listed(ctx, SET(ctx, {"start", MODEL(&start)}), 3), "EII2 ");
  assert_string_equal(listed(ctx, SET(ctx, {"start", MODEL(&start)}, {"shared", NUMBERS(0)}), 3),
                      "VII2 ");
}

static void contradictions_are_refused(void **state) {
  gmmkl_context *ctx = *state;
  gk_fit_plan plan;
  assert_ok(ctx, gk_fit_plan_new(ctx, SET(ctx, {"covariance", WORDS("E")}), &plan));
  assert_refused(ctx, gk_plan_for_variables(ctx, &plan, 2), GMMKL_BAD_ARGUMENT, "use \"EEE\"");
  const gmmkl_options *options = SET(ctx, {"covariance", WORDS("VEV")}, {"shared", NUMBERS(1)});
  assert_refused(ctx, gk_fit_plan_new(ctx, options, &plan), GMMKL_BAD_ARGUMENT, "says otherwise");
}

static void the_table_knows_which_family_holds_which(void **state) {
  (void)state;
  const gk_family *vee = gk_family_named("VEE", false), *eve = gk_family_named("EVE", false);
  assert_true(gk_family_contains(vee, gk_family_named("VEI", false), 2, 3));
  assert_false(gk_family_contains(vee, eve, 2, 3) || gk_family_contains(eve, vee, 2, 3));
  assert_true(gk_family_contains(vee, eve, 2, 1) && gk_family_contains(eve, vee, 1, 3));
  EACH_FAMILY
  for (const gk_family *earlier = gk_family_at(0); earlier < family; earlier++)
    assert_false(gk_family_contains(earlier, family, 2, 3));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(leaps_end_on_a_maximum_within_the_family),
      TEST(floors_keep_the_family_and_the_climb),
      TEST(equal_volumes_make_up_for_a_floor),
      TEST(columns_in_any_units_give_regular_fits),
      TEST(options_list_each_family_once),
      TEST(contradictions_are_refused),
      TEST(the_table_knows_which_family_holds_which),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
