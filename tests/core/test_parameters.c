/* Scores, information and the objective, against finite differences and direct sums. */
#include <math.h>

#include "fit/em/em.h"
#include "fit/em/parameters.h"
#include "linalg/linalg.h"
#include "support/fits.h"

enum { K = 2, D = 3, ROWS = 37 };

typedef struct {
  gmmkl_context *ctx;
  gk_mixture m, moved;
  gk_rows rows;
  size_t size; /* of the standard coordinates */
} problem;

static problem new_problem(gmmkl_context *ctx, bool diagonal) {
  const gmmkl_model model = random_model(ctx, 5, K, D, diagonal);
  problem p = {ctx, .rows = {random_data(ctx, 6, &model, ROWS), .complete = ROWS},
               .size = K * gk_score_size(D, diagonal)};
  assert_ok(ctx, gk_prepare(ctx, &model, &p.m));
  assert_ok(ctx, gk_prepare(ctx, &model, &p.moved));
  return p;
}

/* The slope of row i's log density along a change of the parameters. */
static double slope(problem *p, const double *change, size_t i) {
  const double h = 1e-6;
  double point[D];
  long double difference = 0;
  for (size_t j = 0; j < D; j++) point[j] = gk_value_at(&p->rows, i, j);
  for (int side = -1; side <= 1; side += 2) {
    gk_mixture_copy(&p->moved, &p->m);
    gk_add_scaled(p->moved.weights, side * h, change, gk_parameter_count(&p->m));
    const gmmkl_model view = gk_view(&p->moved);
    difference += side * reference_log_density(&view, point);
  }
  return (double)difference / (2 * h);
}

static double *along_coordinate(const problem *p, size_t a) {
  double *unit = GK_NEW(p->ctx, double, p->size), work[D * D];
  double *change = GK_NEW(p->ctx, double, gk_parameter_count(&p->m));
  unit[a] = 1;
  gk_from_standard(&p->m, unit, change, work);
  return change;
}

static void the_information_is_the_mean_product_of_the_rows_slopes(void **state) {
  for (int diagonal = 0; diagonal <= 1; diagonal++) {
    problem p = new_problem(*state, diagonal);
    double *observed = GK_NEW(p.ctx, double, p.size * p.size);
    double *complete = GK_NEW(p.ctx, double, p.size * p.size);
    assert_ok(p.ctx, gk_estimate_information(p.ctx, &p.rows, &p.m, observed, complete));
    for (size_t a = 0; a < p.size; a++)
      for (size_t b = 0; b <= a; b++) {
        const double *first = along_coordinate(&p, a), *second = along_coordinate(&p, b);
        double mean = 0;
        for (size_t i = 0; i < ROWS; i++) mean += slope(&p, first, i) * slope(&p, second, i) / ROWS;
        assert_near(observed[a * p.size + b], mean, 1e-6);
      }
  }
}

static void standard_coordinates_lead_back_to_the_step(void **state) {
  for (int diagonal = 0; diagonal <= 1; diagonal++) {
    const problem p = new_problem(*state, diagonal);
    double *coordinates = random_numbers(p.ctx, 1, p.size), work[D * D];
    double *step = GK_NEW(p.ctx, double, gk_parameter_count(&p.m));
    double *back = GK_NEW(p.ctx, double, p.size);
    gk_from_standard(&p.m, coordinates, step, work);
    gk_to_standard(&p.m, step, back, work);
    assert_all_near(back, coordinates, p.size, 1e-12);
  }
}

static gk_rules rules_for(const problem *p) {
  static const double floors[D] = {1e-20, 1e-20, 1e-20};
  return (gk_rules){K, gk_family_named(p->m.diagonal ? "diagonal" : "full", false),
                    .floors = {floors, 0}};
}

static gk_em converged(const problem *p, const gk_rules *rules, size_t iterations) {
  gk_em em;
  gk_pass *pass = NULL;
  assert_ok(p->ctx, gk_em_new(p->ctx, rules, D, &em));
  assert_ok(p->ctx, gk_pass_new(p->ctx, &p->rows, &p->m, &pass));
  gk_em_start(&em, &p->m, (gk_stopping){0, iterations});
  assert_ok(p->ctx, gk_em_run(p->ctx, &em, pass, SIZE_MAX));
  return em;
}

/* The identity holds to first order, so it is tested near a maximum. */
static void an_em_step_gives_the_gradient(void **state) {
  for (int diagonal = 0; diagonal <= 1; diagonal++) {
    problem p = new_problem(*state, diagonal);
    const gk_rules rules = rules_for(&p);
    const size_t count = gk_parameter_count(&p.m);
    const gk_em far = converged(&p, &rules, 1000);
    gk_mixture_copy(&p.m, &far.current);
    for (size_t c = 0; c < K; c++) gk_mean(&p.m, c)[c] += 1e-4;
    const gk_em next = converged(&p, &rules, 1);
    double *step = next.current.weights, *gradient = GK_NEW(p.ctx, double, count), work[2 * D * D];
    gk_add_scaled(step, -1, p.m.weights, count);
    assert_ok(p.ctx, gk_gradient_of_step(p.ctx, &p.m, step, gradient, work));
    assert_true(gk_dot(gradient, gradient, count) > 1e-10);
    for (size_t a = 0; a < p.size; a++) {
      if (a % (p.size / K) == 0) continue; /* one weight cannot move alone */
      const double *change = along_coordinate(&p, a);
      double mean = 0;
      for (size_t i = 0; i < ROWS; i++) mean += slope(&p, change, i) / ROWS;
      assert_near(gk_dot(gradient, change, count), mean, 2e-7);
    }
  }
}

static void with_a_prior_em_ends_where_the_objective_is_level(void **state) {
  for (int diagonal = 0; diagonal <= 1; diagonal++) {
    problem centred = new_problem(*state, diagonal), p = new_problem(*state, diagonal);
    gk_rules rules = rules_for(&p);
    rules.objective = (gk_objective){.prior_rows = 3, .centre = &centred.m};
    const gk_em top = converged(&p, &rules, 1000);
    for (size_t a = 1; a < p.size / K; a++)
      for (int side = -1; side <= 1; side += 2) {
        gk_mixture_copy(&p.m, &top.current);
        gk_add_scaled(p.m.weights, side * 1e-4, along_coordinate(&p, a), gk_parameter_count(&p.m));
        assert_ok(p.ctx, gk_settle(p.ctx, &rules, &p.m));
        const double fall = top.objective - converged(&p, &rules, 0).objective;
        assert_true(fall > 0 && fall < 1e-6);
      }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_information_is_the_mean_product_of_the_rows_slopes),
      TEST(standard_coordinates_lead_back_to_the_step),
      TEST(an_em_step_gives_the_gradient),
      TEST(with_a_prior_em_ends_where_the_objective_is_level),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
