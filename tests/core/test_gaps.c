/* The algebra of rows with missing values, against conditionals, sums on a grid and plain loops. */
#include <math.h>

#include "fit/em/parameters.h"
#include "inference/row_scores.h"
#include "model/terms.h"
#include "support/fits.h"
#include "support/models.h"

/* Rows 0 to 19 lack the same variables, and the others from none to nearly all. */
static sheet rows_with_gaps(gmmkl_context *ctx, const gmmkl_model *model, size_t rows) {
  const gmmkl_data drawn = random_data(ctx, 1, model, rows);
  const sheet x = copy_sheet(ctx, &drawn, 0);
  gk_random random = {2};
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 1; j < model->d; j++)
      if (i < 20 ? j % 2 == 1 : gk_uniform(&random) < (double)(i % 10) / 10) x.columns[j][i] = NAN;
  return x;
}

/* Compares component c's completed row i, and its C, with the conditional. Gives that. */
static const gmmkl_model *check_row(gmmkl_context *ctx, const gk_terms *block, size_t c,
                                    const gk_run *run, size_t i) {
  const gk_mixture *m = block->m;
  const gmmkl_model one = {1,
                           m->d,
                           false,
                           (const double[]){1},
                           gk_mean(m, c),
                           .covariances = gk_covariance(m, c)},
                    *rest = NULL;
  double *row = GK_NEW(ctx, double, m->d), seen[64];
  size_t places[64], count = 0;
  for (size_t j = 0; j < m->d; j++)
    if (!isnan(row[j] = seen[count] = block->x[j * GK_BLOCK + i])) places[count++] = j;
  gmmkl_model marginal;
  assert_ok(ctx, gk_pick_variables(ctx, &one, places, count, &marginal));
  assert_close(block->terms[c * GK_BLOCK + i],
               logl(m->weights[c]) + reference_log_density(&marginal, seen), 1e-12);
  assert_ok(ctx, gmmkl_conditional(ctx, &one, &(gmmkl_value){.kind = GMMKL_ABSENT},
                                   ARRAY(row, m->d), &rest));
  for (size_t a = 0; a < run->count; a++)
    assert_near(gk_mean(m, c)[run->missing[a]] +
                    block->gaps->completed[run->missing[a] * GK_BLOCK + i],
                rest->means[a], 1e-11);
  return rest;
}

/* With 41 variables some patterns go alone, and the store holds only some of the components. */
static void completed_rows_are_the_conditionals(void **state) {
  enum { ROWS = 101, K = 4 };
  gmmkl_context *ctx = *state;
  for (size_t d = 5; d <= 41; d += 36) {
    const gmmkl_model model = random_model(ctx, d, K, d, false);
    const sheet x = rows_with_gaps(ctx, &model, ROWS);
    const double *r = random_numbers(ctx, 3, GK_BLOCK);
    const size_t stride = gk_stride(d);
    gk_mixture m;
    gk_terms block;
    assert_ok(ctx, gk_prepare(ctx, &model, &m));
    assert_ok(ctx, gk_terms_new(ctx, &m, false, &x.data, &block));
    assert_ok(ctx, gk_load_terms(ctx, &block, 0));
    assert_ok(ctx, gk_find_terms(ctx, &block));
    assert_true(block.gaps->kept > 0 && (d == 5 || block.gaps->kept < K));
    for (size_t c = 0; c < K; c += K - 1) {
      double *sums = GK_NEW(ctx, double, stride * stride),
                            *want = GK_NEW(ctx, double, stride * stride);
      assert_ok(ctx, gk_gaps_expect(ctx, block.gaps, &m, block.precisions, c, r, sums));
      for (const gk_run *run = block.gaps->runs; run < block.gaps->runs + block.gaps->run_count;
           run++)
        for (size_t i = run->from; i < run->to; i++) {
          const gmmkl_model *rest = check_row(ctx, &block, c, run, i);
          for (size_t a = 0; a < run->count; a++)
            for (size_t b = 0; b <= a; b++)
              want[run->missing[a] * stride + run->missing[b]] +=
                  r[i] * covariance_at(rest, 0, a, b);
        }
      assert_all_near(sums, want, stride * stride, 1e-10);
    }
  }
}

static void every_set_inverts_a_panel(void **state) {
  enum { D = 7, CELLS = D * D };
  gmmkl_context *ctx = *state;
  const gmmkl_model model = random_model(ctx, 1, GK_PANEL, D, false);
  gk_mixture m;
  assert_ok(ctx, gk_prepare(ctx, &model, &m));
  const gk_kernel_set *set = NULL;
  for (size_t s = 0; (set = gk_kernel_set_at(s)); s++) {
    double a[CELLS * GK_PANEL], log_dets[GK_PANEL];
    for (size_t at = 0; at < CELLS * GK_PANEL; at++)
      a[at] = gk_covariance(&m, at % GK_PANEL)[at / GK_PANEL];
    assert_true(set->invert_panel(a, D, log_dets));
    assert_all_near(log_dets, m.log_dets, GK_PANEL, 1e-13);
    for (size_t at = 0; at < CELLS * GK_PANEL; at++) {
      const size_t c = at % GK_PANEL, i = at / GK_PANEL / D, j = at / GK_PANEL % D;
      long double sum = 0;
      for (size_t t = 0; t < D; t++)
        sum += covariance_at(&model, c, i, t) * a[(t * D + j) * GK_PANEL + c];
      assert_near(sum, i == j, 1e-13);
    }
    a[GK_PANEL - 1] = NAN;
    assert_false(set->invert_panel(a, D, log_dets));
  }
}

enum { MOST_COORDINATES = 21 };

typedef struct {
  double mass, first[MOST_COORDINATES], second[MOST_COORDINATES][MOST_COORDINATES];
} score_sums;

/* Over a grid of component c's values for the first and the last of three variables. */
static void add_grid(const gk_mixture *m, size_t c, double middle, score_sums *sums) {
  enum { SIDE = 161 };
  const size_t each = gk_score_size(3, m->diagonal);
  const gmmkl_model one = {
      1, 3, m->diagonal, (const double[]){1}, gk_mean(m, c), .covariances = gk_covariance(m, c)};
  for (size_t cell = 0; cell < (size_t)SIDE * SIDE; cell++) {
    const double x[] = {0.3 * (double)(cell % SIDE) - 24, middle,
                        0.3 * floor((double)cell / SIDE) - 24};
    double y[3 * GK_BLOCK] = {0}, u[MOST_COORDINATES];
    for (size_t i = 0; i < 3; i++)
      for (size_t j = m->diagonal ? i : 0; j <= i; j++)
        y[i * GK_BLOCK] +=
            gk_whitener(m, c)[m->diagonal ? i : 3 * i + j] * (x[j] - gk_mean(m, c)[j]);
    gk_write_score(m, y, 1 / sqrt(m->weights[c]), u);
    const double mass = m->weights[c] * exp((double)reference_log_density(&one, x));
    sums->mass += mass;
    for (size_t a = 0; a < each; a++) {
      sums->first[c * each + a] += mass * u[a];
      for (size_t b = 0; b < each; b++)
        sums->second[c * each + a][c * each + b] += mass * u[a] * u[b];
    }
  }
}

static void missing_information_is_the_variance_of_the_score(void **state) {
  gmmkl_context *ctx = *state;
  for (int diagonal = 0; diagonal < 2; diagonal++) {
    const gmmkl_model model = random_model(ctx, 1, 2, 3, diagonal);
    const size_t size = gk_coordinate_count(2, 3, diagonal);
    const sheet x = new_sheet(ctx, 1, 3);
    x.columns[0][0] = x.columns[2][0] = NAN;
    x.columns[1][0] = 0.4;
    const gk_rows rows = {.data = x.data, .weights = (const double[]){3}};
    double *information = GK_NEW(ctx, double, size * size), *scores = NULL;
    gk_mixture m;
    gk_scorer *scorer = NULL;
    assert_ok(ctx, gk_prepare(ctx, &model, &m));
    assert_ok(ctx, gk_scorer_new(ctx, &m, &rows, &scorer));
    assert_ok(ctx, gk_missing_information(ctx, scorer, information));
    assert_ok(ctx, gk_score_rows(ctx, scorer, 0, &scores));
    score_sums sums = {0};
    for (size_t c = 0; c < 2; c++) add_grid(&m, c, 0.4, &sums);
    for (size_t a = 0; a < size; a++) {
      assert_near(scores[a], sums.first[a] / sums.mass, 1e-8);
      for (size_t b = 0; b < size; b++)
        assert_near(information[a * size + b],
                    3 * (sums.second[a][b] / sums.mass - scores[a] * scores[b]), 1e-7);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(completed_rows_are_the_conditionals),
                                     TEST(every_set_inverts_a_panel),
                                     TEST(missing_information_is_the_variance_of_the_score)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
