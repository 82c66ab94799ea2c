/* Noise in use, imputation, outlier p-values and cut points. */
#include <math.h>

#include "kernels/normal.h"
#include "support/check.h"
#include "support/models.h"

static const gmmkl_value NOTHING = {.kind = GMMKL_ABSENT};

/* With the box from -6 to 4 + j in variable j. */
static gmmkl_model noisy_model(gmmkl_context *ctx, size_t k, size_t d, bool diagonal,
                               double noise) {
  gmmkl_model model = random_model(ctx, 1, k, d, diagonal);
  double *box = GK_NEW(ctx, double, 2 * d);
  for (size_t j = 0; j < d; j++) {
    box[j] = -6;
    box[d + j] = 4 + (double)j;
  }
  model.noise = noise;
  model.noise_box = box;
  return model;
}

static gmmkl_data view(gmmkl_context *ctx, const double *numbers, size_t rows, size_t d) {
  const gmmkl_value matrix = {GMMKL_NUMBERS, rows * d, numbers, 2, .dims = {rows, d}};
  gmmkl_data data;
  assert_ok(ctx, gmmkl_data_new(ctx, "x", &matrix, NULL, NULL, &data));
  return data;
}

static double log_density(gmmkl_context *ctx, const gmmkl_model *model, const double *point) {
  const gmmkl_data data = view(ctx, point, 1, model->d);
  double value = 0;
  assert_ok(ctx, gmmkl_density(ctx, model, &data, NULL, true, &value));
  return value;
}

static void noise_counts_in_densities_posteriors_and_conditionals(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model model = noisy_model(ctx, 2, 3, false, 0.2), *rest = NULL;
  gmmkl_model plain = model;
  plain.noise = 0;
  const double x[] = {1, -2, 3}, uniform = 0.2 / (10 * 11 * 12);
  const double density = uniform + 0.8 * exp((double)reference_log_density(&plain, x));
  assert_near(log_density(ctx, &model, x), log(density), 1e-13);
  const gmmkl_data rows = view(ctx, (double[]){1, 1e9, NAN, -2, 0, NAN, 3, NAN, NAN}, 3, 3);
  double posterior[9], labels[3];
  assert_ok(ctx, gmmkl_posterior(ctx, &model, &rows, NULL, posterior, labels));
  assert_all_near(posterior + 6, ((double[]){uniform / density, 1, 0.2}), 3, 1e-13);
  assert_true(labels[1] == 0 && labels[2] > 0);
  assert_ok(ctx, gmmkl_conditional(ctx, &model, &NOTHING, NUMBERS(NAN, -2, NAN), &rest));
  assert_near(log_density(ctx, rest, (double[]){1, 3}) +
                  log_density(ctx, &model, (double[]){NAN, -2, NAN}),
              log(density), 1e-13);
}

static void noise_counts_in_draws_probabilities_and_quantiles(void **state) {
  enum { ROWS = 20000 };
  gmmkl_context *ctx = *state;
  gmmkl_model model = noisy_model(ctx, 1, 1, true, 0.3);
  model.means = model.covariances = (double[]){1};
  const double q[] = {-9, -5, 1.5, 3.9, 4.5};
  double p[5], back[5], *x = GK_NEW(ctx, double, ROWS), *labels = GK_NEW(ctx, double, ROWS);
  for (int upper = 1; upper >= 0; upper--) {
    assert_ok(ctx,
              gmmkl_cdf(ctx, &model, &(gmmkl_value){GMMKL_NUMBERS, 5, .numbers = q}, upper, p));
    assert_ok(ctx, gmmkl_quantile(ctx, &model, &(gmmkl_value){GMMKL_NUMBERS, 5, .numbers = p},
                                  upper, back));
    assert_all_near(back + upper, q + upper, 5 - (size_t)upper, 1e-11);
  }
  assert_close(p[2], 0.3 * 0.75 + 0.35 * erfc(-0.5 / sqrt(2)), 1e-14);
  assert_ok(ctx, gmmkl_sample(ctx, &model, ROWS, NULL, x, labels));
  double below = 0, noise = 0;
  for (size_t i = 0; i < ROWS; i++) {
    below += x[i] < q[2];
    noise += labels[i] == 0;
    assert_true(labels[i] == 1 || (x[i] > -6 && x[i] < 4));
  }
  assert_near(below / ROWS, p[2], 0.012);
  assert_near(noise / ROWS, 0.3, 0.012);
}

/* A mean of x_i x_j under the model, noise included, where index d stands for the number 1. */
static double moment(const gmmkl_model *m, size_t i, size_t j) {
  double sum = 0;
  for (size_t c = 0; c < m->k; c++) {
    const double *mean = m->means + c * m->d;
    sum += m->weights[c] * (j == m->d ? mean[i] : mean[i] * mean[j] + covariance_at(m, c, i, j));
  }
  if (m->noise == 0) return sum;
  const double *low = m->noise_box, *high = low + m->d;
  const double uniform = (low[i] + high[i]) / 2 * (j == m->d ? 1 : (low[j] + high[j]) / 2) +
                         (i == j) * pow(high[i] - low[i], 2) / 12;
  return (1 - m->noise) * sum + m->noise * uniform;
}

static gmmkl_imputation imputed(gmmkl_context *ctx, const gmmkl_model *model,
                                const gmmkl_data *data, double draws) {
  gmmkl_options *options = NULL;
  gmmkl_imputation result;
  assert_ok(ctx, gmmkl_options_new(ctx, GMMKL_JOB_IMPUTE, &options));
  assert_ok(ctx, gmmkl_set_number(ctx, options, "draws", draws));
  assert_ok(ctx, gmmkl_impute(ctx, model, data, options, &result));
  return result;
}

static void imputed_means_are_those_of_the_conditionals(void **state) {
  enum { ROWS = 301, D = 5 };
  gmmkl_context *ctx = *state;
  for (unsigned kind = 0; kind < 4; kind++) {
    const gmmkl_model model = noisy_model(ctx, 3, D, kind & 1U, kind & 2U ? 0.4 : 0), *rest = NULL;
    double *x = random_numbers(ctx, kind, (size_t)ROWS * D);
    for (size_t i = 0; i < (size_t)ROWS * D; i++)
      if ((i % ROWS * 7 >> i / ROWS) & 1U) x[i] = NAN;
    const gmmkl_data data = view(ctx, x, ROWS, D);
    const double *filled = imputed(ctx, &model, &data, 0).values;
    for (size_t i = 0; i < ROWS; i++) {
      double row[D];
      for (size_t j = 0; j < D; j++) row[j] = x[j * ROWS + i];
      const gmmkl_value given = {GMMKL_NUMBERS, D, .numbers = row};
      if (i % 32) assert_ok(ctx, gmmkl_conditional(ctx, &model, &NOTHING, &given, &rest));
      for (size_t j = 0, at = 0; j < D; j++)
        assert_near(filled[j * ROWS + i], isnan(row[j]) ? moment(rest, at++, rest->d) : row[j],
                    1e-12);
    }
  }
}

static void imputed_draws_have_the_moments_of_the_conditional(void **state) {
  enum { DRAWS = 20000 };
  gmmkl_context *ctx = *state;
  for (unsigned kind = 0; kind < 4; kind++) {
    const gmmkl_model model = noisy_model(ctx, 3, 3, kind & 1U, kind & 2U ? 0.4 : 0), *rest = NULL;
    const gmmkl_value *row = NUMBERS(NAN, 0.5, NAN);
    const gmmkl_data data = view(ctx, row->numbers, 1, 3);
    const double *x = imputed(ctx, &model, &data, DRAWS).values;
    assert_ok(ctx, gmmkl_conditional(ctx, &model, &NOTHING, row, &rest));
    for (size_t i = 0; i < 2; i++)
      for (size_t j = i; j <= 2; j++) {
        double sum = 0, squares = 0;
        for (size_t at = 0; at < DRAWS; at++) {
          const double product = x[3 * at + 2 * i] * (j < 2 ? x[3 * at + 2 * j] : 1);
          sum += product;
          squares += product * product;
        }
        assert_near(sum / DRAWS, moment(rest, i, j), 4 * sqrt(squares) / DRAWS);
      }
  }
}

static void too_many_completions_are_refused(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model model = random_model(ctx, 1, 2, 2, false);
  const gmmkl_data data = random_data(ctx, 1, &model, 5001);
  gmmkl_options *options = NULL;
  gmmkl_imputation result;
  assert_ok(ctx, gmmkl_options_new(ctx, GMMKL_JOB_IMPUTE, &options));
  assert_refused(ctx, gmmkl_set_number(ctx, options, "draws", 100001), GMMKL_TOO_LARGE, "100000");
  assert_ok(ctx, gmmkl_set_number(ctx, options, "draws", 100000));
  assert_refused(ctx, gmmkl_impute(ctx, &model, &data, options, &result), GMMKL_TOO_LARGE, "limit");
}

/* The values are R's pchisq(x, d, lower.tail = FALSE). */
static void chi_square_tails(void **state) {
  (void)state;
  const double cases[][3] = {{0.3, 1, 0.58388242077037},        {900, 1, 9.8134278542964e-198},
                             {1, 2, 0.60653065971263},          {40, 7, 1.2587903873713e-06},
                             {5, 7, 0.65996322969428},          {950, 1000, 0.86912406574569},
                             {1400, 1001, 8.3428060064942e-16}, {1500, 30, 3.9605925288243e-297}};
  for (size_t i = 0; i < GK_COUNT(cases); i++)
    assert_close(gk_chi_square_tail(gk_chi_square_of((size_t)cases[i][1]), cases[i][0] / 2),
                 cases[i][2], 1e-10);
}

/* A point's p-value in one or two variables, by a sum over a grid from -15 to 15. */
static double grid_p_value(gmmkl_context *ctx, const gmmkl_model *model, const double *point) {
  enum { CELLS = 90000 };
  const size_t d = model->d, side = d == 1 ? CELLS : 300;
  double *grid = GK_NEW(ctx, double, 2 * (size_t)CELLS), *density = GK_NEW(ctx, double, CELLS);
  for (size_t i = 0; i < CELLS; i++) {
    grid[i] = -15 + 30 * ((double)(i % side) + 0.5) / (double)side;
    grid[CELLS + i] = -15 + 30 * (floor((double)i / (double)side) + 0.5) / (double)side;
  }
  gmmkl_model plain = *model;
  plain.noise = 0;
  const gmmkl_data points = view(ctx, grid, CELLS, d);
  assert_ok(ctx, gmmkl_density(ctx, &plain, &points, NULL, false, density));
  const double level = exp((double)reference_log_density(&plain, point));
  double sum = 0;
  for (size_t i = 0; i < CELLS; i++) {
    double noise = model->noise;
    for (size_t j = 0; noise > 0 && j < d; j++) {
      const double low = model->noise_box[j], high = model->noise_box[d + j],
                   x = grid[j * CELLS + i];
      noise *= (x > low && x < high) / (high - low);
    }
    if (density[i] <= level) sum += (1 - model->noise) * density[i] + noise;
  }
  return sum * pow(30, (double)d) / CELLS;
}

static void p_values_are_the_mass_of_lower_density(void **state) {
  enum { ROWS = 6, COMPLETE = 4 };
  gmmkl_context *ctx = *state;
  const double x[2 * ROWS] = {0.5, 2, -4, 4, 1.5, -5, 0, 2, 3, -3, NAN, NAN};
  const gmmkl_data rows = view(ctx, x, ROWS, 2);
  for (int noisy = 0; noisy < 2; noisy++) {
    const gmmkl_model model = noisy_model(ctx, 3, 2, false, 0.25 * noisy), *first = NULL;
    double p[ROWS];
    assert_ok(ctx, gmmkl_marginal(ctx, &model, NUMBERS(1), &first));
    assert_ok(ctx, gmmkl_outlier_p(ctx, &model, &rows, NULL, p));
    for (size_t i = 0; i < ROWS; i++) {
      const double want =
          grid_p_value(ctx, i < COMPLETE ? &model : first, (double[]){x[i], x[ROWS + i]});
      assert_near(p[i], want, (i < COMPLETE ? 0.02 : 0.002) * want + 0.003 * model.noise);
    }
  }
}

static void cuts_ascend_and_balance_their_components(void **state) {
  gmmkl_context *ctx = *state;
  size_t seen = 0;
  for (uint64_t seed = 0; seed < 50; seed++) {
    const gmmkl_model model = random_model(ctx, seed, 1 + seed % 6, 1, true);
    gmmkl_table cuts;
    assert_ok(ctx, gmmkl_cuts(ctx, &model, &cuts));
    for (size_t i = 0; i < cuts.rows; i++, seen++) {
      const double x = cuts.columns[0].numbers[i];
      double logs[2], slopes[2];
      for (size_t side = 0; side < 2; side++) {
        const size_t c = (size_t)cuts.columns[1 + side].numbers[i] - 1;
        slopes[side] = (model.means[c] - x) / model.covariances[c];
        logs[side] = log(model.weights[c] / sqrt(model.covariances[c])) -
                     0.5 * slopes[side] * (model.means[c] - x);
      }
      assert_near(logs[0], logs[1], 1e-12 * (1 + fabs(logs[1])));
      assert_true(slopes[1] > slopes[0] && (i == 0 || x > cuts.columns[0].numbers[i - 1]));
    }
  }
  assert_true(seen > 50);
}

/* Near and far components, with fewer lines each than a tile has. */
static void p_values_of_many_components_are_shares_of_draws(void **state) {
  enum { DRAWS = 20000, ROWS = 9, K = 150 };
  gmmkl_context *ctx = *state;
  for (size_t s = 0; s < 3; s++) {
    gmmkl_model model = random_model(ctx, s, K, 1 + 2 * s, s == 1);
    double *means = random_numbers(ctx, s, K * model.d), *logs = GK_NEW(ctx, double, DRAWS),
                                                                        p[ROWS], alone = 0;
    for (size_t i = 0; i < K * model.d; i++) means[i] *= i < model.d ? 1000 : 4;
    model.means = means;
    gmmkl_data rows = random_data(ctx, s, &model, DRAWS);
    assert_ok(ctx, gmmkl_density(ctx, &model, &rows, NULL, true, logs));
    rows.rows = ROWS;
    assert_ok(ctx, gmmkl_outlier_p(ctx, &model, &rows, NULL, p));
    for (size_t i = 0; i < ROWS; i++) {
      double share = 0;
      for (size_t draw = 0; draw < DRAWS; draw++) share += (logs[draw] <= logs[i]) / (double)DRAWS;
      assert_near(p[i], share, 0.02 * share + 4 * sqrt(share / DRAWS));
    }
    rows.rows = 1;
    assert_ok(ctx, gmmkl_outlier_p(ctx, &model, &rows, NULL, &alone));
    assert_close(alone, p[0], 1e-9);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(p_values_of_many_components_are_shares_of_draws),
      TEST(noise_counts_in_densities_posteriors_and_conditionals),
      TEST(noise_counts_in_draws_probabilities_and_quantiles),
      TEST(imputed_means_are_those_of_the_conditionals),
      TEST(imputed_draws_have_the_moments_of_the_conditional),
      TEST(too_many_completions_are_refused),
      TEST(chi_square_tails),
      TEST(p_values_are_the_mass_of_lower_density),
      TEST(cuts_ascend_and_balance_their_components),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
