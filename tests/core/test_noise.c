/* The uniform component in EM, against direct sums. */
#include <math.h>

#include "fit/em/em.h"
#include "support/fits.h"

enum { K = 2, D = 2, CLEAN = 300, ROWS = 331 };

static const double FLOORS[D] = {1e-20, 1e-20}, BOX[2 * D] = {-30, -50, 40, 60};

/* Two clusters and wild rows, with uneven weights, and every seventh row lacking a value. */
static gk_rows wild_rows(gmmkl_context *ctx) {
  const sheet x = make_clusters(
      ctx, 1, K + 1, D, (const double[]){200, 1, 0, 0, 100, 1, 3, 1, ROWS - CLEAN, 15, 0, 0});
  double *weights = GK_NEW(ctx, double, ROWS);
  for (size_t i = 0; i < ROWS; i++) {
    weights[i] = 0.5 + (double)(i % 3);
    if (i % 7 == 0) x.columns[i % D][i] = NAN;
  }
  gk_rows rows = {x.data, .weights = weights};
  assert_ok(ctx, gk_arrange_rows(ctx, &rows));
  return rows;
}

static double direct_loglik(const gk_rows *rows, const gk_mixture *m) {
  double sum = 0;
  for (size_t i = 0; i < ROWS; i++) {
    double parts[K + 1] = {(1 - *m->noise) * m->weights[0], (1 - *m->noise) * m->weights[1],
                           *m->noise};
    for (size_t j = 0; j < D; j++) {
      const double x = gk_value_at(rows, i, j);
      if (isnan(x)) continue;
      parts[K] /= BOX[D + j] - BOX[j];
      for (size_t c = 0; c < K; c++) {
        const double variance = gk_covariance(m, c)[j], z = x - gk_mean(m, c)[j];
        parts[c] *= exp(-z * z / (2 * variance)) / sqrt(2 * acos(-1) * variance);
      }
    }
    sum += gk_weight_at(rows, i) * log(parts[0] + parts[1] + parts[2]);
  }
  return sum;
}

static gk_em climb(gmmkl_context *ctx, const gk_rows *rows, double tol) {
  const gmmkl_model model = {K,
                             D,
                             true,
                             (const double[]){0.5, 0.5},
                             (const double[]){0, 0, 2, 2},
                             .covariances = (const double[]){2, 2, 2, 2}};
  const gk_rules rules = {K, gk_family_named("diagonal", false), .floors = {FLOORS, 0},
                          .noise = true, .noise_box = BOX};
  gk_mixture start;
  gk_em em;
  gk_pass *pass = NULL;
  assert_ok(ctx, gk_prepare(ctx, &model, &start));
  assert_ok(ctx, gk_em_new(ctx, &rules, D, &em));
  assert_ok(ctx, gk_pass_new(ctx, rows, &start, &pass));
  gk_em_start(&em, &start, (gk_stopping){tol, 400});
  assert_ok(ctx, gk_em_run(ctx, &em, pass, SIZE_MAX));
  return em;
}

static void em_with_noise_ends_on_a_maximum_of_the_likelihood(void **state) {
  const gk_rows rows = wild_rows(*state);
  const gk_em em = climb(*state, &rows, 1e-13), plain = climb(*state, &rows, 0);
  const gk_mixture *m = &em.current;
  assert_near(em.loglik, direct_loglik(&rows, m), 1e-9);
  assert_near(em.loglik, plain.loglik, 1e-7);
  assert_true(em.converged && em.iterations < 40);
  assert_near(*m->noise, (double)(ROWS - CLEAN) / ROWS, 0.03);
  for (double *value = m->means; value <= m->noise; value++)
    for (int side = -1; side <= 1; side += 2) {
      *value += side * 1e-4;
      assert_true(direct_loglik(&rows, m) < em.loglik);
      *value -= side * 1e-4;
    }
}

static void a_constant_column_has_a_side_as_dense_as_its_floor(void **state) {
  (void)state;
  double box[6];
  gk_noise_box(3, (const double[]){-1, 5, 1e20}, (const double[]){3, 5, 1e20},
               (const double[]){0.1, 0.01, 1e-20}, box);
  assert_true(box[0] == -1 && box[3] == 3 && box[5] > box[2]);
  assert_near(1 / (box[4] - box[1]), 3.989422804, 1e-8);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(em_with_noise_ends_on_a_maximum_of_the_likelihood),
      TEST(a_constant_column_has_a_side_as_dense_as_its_floor),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
