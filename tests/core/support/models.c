#include "support/models.h"

#include <math.h>

#include "support/check.h"

static const long double TWO_PI = 6.283185307179586476925286766559L;

double random_normal(gk_random *random) {
  const double radius = sqrt(-2 * log(gk_uniform(random)));
  return radius * cos((double)TWO_PI * gk_uniform(random));
}

double *random_numbers(gmmkl_context *ctx, uint64_t seed, size_t count) {
  gk_random random = gk_random_stream(seed, 0);
  double *numbers = GK_NEW(ctx, double, count);
  assert_non_null(numbers);
  for (size_t i = 0; i < count; i++) numbers[i] = random_normal(&random);
  return numbers;
}

/* a a' / d + I / 2, for a random a. */
static void fill_covariance(const double *a, size_t d, double *covariance) {
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j < d; j++) {
      double sum = 0;
      for (size_t m = 0; m < d; m++) sum += a[i * d + m] * a[j * d + m];
      covariance[i * d + j] = sum / (double)d + (i == j ? 0.5 : 0);
    }
}

gmmkl_model random_model(gmmkl_context *ctx, uint64_t seed, size_t k, size_t d, bool diagonal) {
  const size_t side = diagonal ? 1 : d, count = diagonal ? k * d : k, cells = side * side;
  double *weights = random_numbers(ctx, gk_child_seed(seed, 1), k), sum = 0;
  double *means = random_numbers(ctx, gk_child_seed(seed, 2), k * d);
  const double *roots = random_numbers(ctx, gk_child_seed(seed, 3), count * cells);
  double *covariances = GK_NEW(ctx, double, count * cells);
  assert_non_null(covariances);
  for (size_t c = 0; c < k; c++) sum += weights[c] = 0.5 + fabs(weights[c]);
  for (size_t c = 0; c < k; c++) weights[c] /= sum;
  for (size_t i = 0; i < k * d; i++) means[i] *= 3 / sqrt((double)d);
  for (size_t i = 0; i < count; i++)
    fill_covariance(roots + i * cells, side, covariances + i * cells);
  return (gmmkl_model){k, d, diagonal, weights, means, .covariances = covariances};
}

gmmkl_data random_data(gmmkl_context *ctx, uint64_t seed, const gmmkl_model *model, size_t rows) {
  gmmkl_options *options = NULL;
  assert_ok(ctx, gmmkl_options_new(ctx, GMMKL_JOB_SAMPLE, &options));
  assert_ok(ctx,
            gmmkl_set_number(ctx, options, ctx->host.spelling ? "Seed" : "seed", (double)seed));
  double *numbers = GK_NEW(ctx, double, rows * model->d);
  const double **columns = GK_NEW(ctx, const double *, model->d);
  assert_non_null(columns);
  assert_ok(ctx, gmmkl_sample(ctx, model, rows, options, numbers, NULL));
  for (size_t j = 0; j < model->d; j++) columns[j] = numbers + j * rows;
  return (gmmkl_data){rows, model->d, columns, .label = "x"};
}

double covariance_at(const gmmkl_model *model, size_t c, size_t i, size_t j) {
  if (!model->diagonal) return model->covariances[(c * model->d + i) * model->d + j];
  return i == j ? model->covariances[c * model->d + i] : 0;
}

/* Gaussian elimination on the covariance, with the residual as one more column. */
static long double log_component(const gmmkl_model *model, size_t c, const double *point) {
  const size_t d = model->d, width = d + 1;
  long double *a = test_calloc(d * width, sizeof *a), result = 0;
  for (size_t i = 0; i < d; i++) {
    for (size_t j = 0; j < d; j++) a[i * width + j] = covariance_at(model, c, i, j);
    a[i * width + d] = (long double)point[i] - model->means[c * d + i];
  }
  for (size_t i = 0; i < d; i++) {
    const long double *row = a + i * width;
    result -= (logl(TWO_PI * row[i]) + row[d] * row[d] / row[i]) / 2;
    for (size_t below = i + 1; below < d; below++)
      for (size_t j = below; j < width; j++) a[below * width + j] -= row[below] / row[i] * row[j];
  }
  test_free(a);
  return result;
}

long double reference_log_density(const gmmkl_model *model, const double *point) {
  long double sum = -INFINITY;
  for (size_t c = 0; c < model->k; c++) {
    if (model->weights[c] == 0) continue;
    const long double term = logl(model->weights[c]) + log_component(model, c, point);
    sum = fmaxl(sum, term) + log1pl(expl(-fabsl(sum - term)));
  }
  return sum;
}
