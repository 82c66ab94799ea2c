/* The generator, and draws from a mixture. Bounds are about five standard errors wide. */
#include <math.h>
#include <stdlib.h>

#include "support/check.h"
#include "support/models.h"

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Kolmogorov's statistic passes 2.5 once in 100,000 samples. */
static void assert_uniform(double *u, size_t count) {
  qsort(u, count, sizeof(double), ascending);
  double distance = 0;
  for (size_t i = 0; i < count; i++)
    distance = fmax(distance, fabs(u[i] - ((double)i + 0.5) / (double)count));
  assert_near(distance * sqrt((double)count), 0, 2.5);
}

static void the_generator_is_splitmix64(void **state) {
  (void)state;
  gk_random random = {1234567};
  assert_true(gk_random_bits(&random) == UINT64_C(6457827717110365317));
  assert_true(gk_random_bits(&random) == UINT64_C(3203168211198807973));
}

static void neighbouring_streams_are_unrelated(void **state) {
  enum { COUNT = 20000 };
  for (size_t way = 0; way < 3; way++) {
    double *differences = GK_NEW(*state, double, COUNT);
    for (uint64_t i = 0; i < COUNT; i++) {
      gk_random one = gk_random_stream(i, i / 100);
      gk_random other = gk_random_stream(i + (way == 0), i / 100 + (way == 1));
      const double first = gk_uniform(&one);
      differences[i] = fmod(1 + first - gk_uniform(way == 2 ? &one : &other), 1);
    }
    assert_uniform(differences, COUNT);
  }
}

static void draws_are_normal_into_the_tails(void **state) {
  enum { ROWS = 200003 };
  const double one[] = {1}, zero[] = {0};
  const gmmkl_model standard = {1, 1, true, one, zero, .covariances = one};
  const double *z = random_data(*state, 1, &standard, ROWS).columns[0];
  double *u = GK_NEW(*state, double, ROWS), beyond = 0, lagged = 0;
  for (size_t i = 0; i < ROWS; i++) {
    u[i] = erfc(z[i] / sqrt(2)) / 2;
    beyond += fabs(z[i]) > 3.5;
    lagged += z[i] * z[(i + 192) % ROWS];
  }
  assert_uniform(u, ROWS);
  assert_near(beyond, ROWS * erfc(3.5 / sqrt(2)), 5 * sqrt(ROWS * erfc(3.5 / sqrt(2))));
  assert_near(lagged, 0, 5 * sqrt(ROWS));
}

static void check_component(const gmmkl_model *model, size_t c, const double *x,
                            const double *labels, size_t rows) {
  for (size_t i = 0; i < model->d; i++)
    for (size_t j = 0; j <= i; j++) {
      const double *mean = model->means + c * model->d;
      double count = 0, first = 0, second = 0;
      for (size_t row = 0; row < rows; row++) {
        if (labels[row] != (double)(c + 1)) continue;
        count++;
        first += x[i * rows + row] - mean[i];
        second += (x[i * rows + row] - mean[i]) * (x[j * rows + row] - mean[j]);
      }
      const double expected = model->weights[c] * (double)rows;
      const double own = covariance_at(model, c, i, i), other = covariance_at(model, c, j, j);
      assert_near(count, expected, 5 * sqrt(expected));
      assert_near(first, 0, 5 * sqrt(count * own));
      assert_near(second, count * covariance_at(model, c, i, j), 5 * sqrt(2 * count * own * other));
    }
}

static void each_label_has_its_components_moments(void **state) {
  enum { ROWS = 20011, D = 5 };
  gmmkl_context *ctx = *state;
  for (int diagonal = 0; diagonal < 2; diagonal++) {
    gmmkl_model model = random_model(ctx, 2, 6, D, diagonal);
    model.weights = (double[]){0, 0.6, 0, 0.39, 0.01, 0};
    double *x = GK_NEW(ctx, double, (size_t)ROWS * D), *labels = GK_NEW(ctx, double, ROWS);
    assert_ok(ctx, gmmkl_sample(ctx, &model, ROWS, NULL, x, labels));
    for (size_t c = 0; c < model.k; c++) check_component(&model, c, x, labels, ROWS);
  }
}

static void the_seed_decides(void **state) {
  const gmmkl_model model = random_model(*state, 3, 2, 1, true);
  const double *first = random_data(*state, 7, &model, 5).columns[0];
  assert_all_near(random_data(*state, 7, &model, 5).columns[0], first, 5, 0);
  assert_true(random_data(*state, 8, &model, 5).columns[0][0] != first[0]);
}

static void the_number_of_draws_is_checked(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_model model = random_model(ctx, 4, 2, 3, true);
  size_t rows = 9;
  assert_ok(ctx, gmmkl_sample_size(ctx, &model, NUMBERS(0), &rows));
  assert_int_equal(rows, 0);
  assert_ok(ctx, gmmkl_sample(ctx, &model, 0, NULL, NULL, NULL));
  assert_refused(ctx, gmmkl_sample_size(ctx, &model, NUMBERS(-1), &rows), GMMKL_BAD_ARGUMENT, "-1");
  assert_refused(ctx, gmmkl_sample_size(ctx, &model, NUMBERS(5e8), &rows), GMMKL_TOO_LARGE, "x 3");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_generator_is_splitmix64),
      TEST(neighbouring_streams_are_unrelated),
      TEST(draws_are_normal_into_the_tails),
      TEST(each_label_has_its_components_moments),
      TEST(the_seed_decides),
      TEST(the_number_of_draws_is_checked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
