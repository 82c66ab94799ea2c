#include "support/pairs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/models.h"

gmmkl_options *options_of(gmmkl_context *ctx, gmmkl_job job, request ask) {
  gmmkl_options *options = NULL;
  assert_ok(ctx, gmmkl_options_new(ctx, job, &options));
  if (ask.measure) assert_ok(ctx, gmmkl_set_word(ctx, options, "measure", ask.measure));
  if (ask.method) assert_ok(ctx, gmmkl_set_word(ctx, options, "method", ask.method));
  const char *const names[] = {"seed", "tol", "n", "threads"};
  const double numbers[] = {ask.seed, ask.tol, ask.n, ask.threads};
  for (size_t i = 0; i < GK_COUNT(names); i++)
    if (numbers[i] != 0) assert_ok(ctx, gmmkl_set_number(ctx, options, names[i], numbers[i]));
  if (job == GMMKL_JOB_KL || job == GMMKL_JOB_DIVERGENCE)
    assert_ok(ctx, gmmkl_set_number(ctx, options, "details", 1));
  return options;
}

gmmkl_estimate compare(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                       request ask) {
  gmmkl_estimates result;
  assert_ok(ctx, gmmkl_divergence(ctx, f, g, options_of(ctx, GMMKL_JOB_DIVERGENCE, ask), &result));
  assert_int_equal(result.count, 1);
  return result.estimates[0];
}

const char *only_warning(gmmkl_context *ctx, const char *kind) {
  assert_int_equal(gmmkl_warning_count(ctx), 1);
  const gmmkl_warning warning = gmmkl_warning_at(ctx, 0);
  assert_string_equal(warning.kind, kind);
  ctx->warning_count = 0;
  return warning.text;
}

static long double line_log_density(const gmmkl_model *m, long double x) {
  long double sum = -INFINITY;
  for (size_t c = 0; c < m->k; c++) {
    const long double variance = m->covariances[c], gap = x - m->means[c];
    const long double term =
        logl(m->weights[c] / sqrtl(8 * atanl(1) * variance)) - gap * gap / (2 * variance);
    sum = fmaxl(sum, term) + log1pl(expl(-fabsl(sum - term)));
  }
  return sum;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

line_integrals integrate_line(const gmmkl_model *f, const gmmkl_model *g) {
  enum { MARKS = 240 };
  const size_t count = (f->k + g->k) * MARKS;
  double *marks = test_calloc(count, sizeof(double));
  for (size_t i = 0; i < count; i++) {
    const gmmkl_model *m = i / MARKS < f->k ? f : g;
    const size_t c = i / MARKS - (i / MARKS < f->k ? 0 : f->k);
    marks[i] = m->means[c] + sqrt(m->covariances[c]) * (0.1 * (double)(i % MARKS) - 12);
  }
  qsort(marks, count, sizeof(double), ascending);
  long double kl = 0, js = 0, affinity = 0, l2 = 0;
  for (size_t i = 1; i < count; i++)
    for (int node = -1; node <= 1; node++) {
      const long double half = ((long double)marks[i] - marks[i - 1]) / 2;
      const long double x = marks[i - 1] + half * (1 + node * sqrtl(0.6L));
      const long double weight = half * (node == 0 ? 8 : 5) / 9;
      const long double a = line_log_density(f, x), b = line_log_density(g, x);
      const long double p = expl(a), q = expl(b);
      const long double mid = fmaxl(a, b) + log1pl(expl(-fabsl(a - b))) - logl(2);
      kl += weight * (p * (a - b - 1) + q);
      js += weight * (p * (a - mid) + q * (b - mid)) / 2;
      affinity += weight * expl((a + b) / 2);
      l2 += weight * (p - q) * (p - q);
    }
  test_free(marks);
  return (line_integrals){(double)kl, (double)js, (double)affinity, (double)sqrtl(l2)};
}

typedef struct {
  gmmkl_model model;
  double *weights, *means, *covariances;
} draft;

static draft draft_new(gmmkl_context *ctx, size_t k, size_t d, bool diagonal) {
  double *numbers = GK_NEW(ctx, double, k * (1 + d + (diagonal ? d : d * d)));
  assert_non_null(numbers);
  double *means = numbers + k, *covariances = means + k * d;
  return (draft){
      {k, d, diagonal, numbers, means, .covariances = covariances}, numbers, means, covariances};
}

gmmkl_model product_of(gmmkl_context *ctx, const gmmkl_model *a, const gmmkl_model *b) {
  const size_t d = a->d + b->d;
  const draft out = draft_new(ctx, a->k * b->k, d, true);
  for (size_t c = 0; c < out.model.k; c++) {
    out.weights[c] = a->weights[c / b->k] * b->weights[c % b->k];
    for (size_t j = 0; j < d; j++) {
      const gmmkl_model *from = j < a->d ? a : b;
      const size_t at = j < a->d ? c / b->k * a->d + j : c % b->k * b->d + j - a->d;
      out.means[c * d + j] = from->means[at];
      out.covariances[c * d + j] = from->covariances[at];
    }
  }
  return out.model;
}

/* Entry (i, j) of map S map', where S is the padded covariance. */
static double mapped_entry(const gmmkl_model *model, size_t c, const double *map, size_t d,
                           size_t i, size_t j) {
  double sum = 0;
  for (size_t m = 0; m < model->d; m++)
    for (size_t n = 0; n < model->d; n++)
      sum += map[i * d + m] * covariance_at(model, c, m, n) * map[j * d + n];
  for (size_t m = model->d; m < d; m++) sum += map[i * d + m] * map[j * d + m];
  return sum;
}

gmmkl_model mapped(gmmkl_context *ctx, const gmmkl_model *model, size_t d, uint64_t seed) {
  double *map = random_numbers(ctx, seed, (d + 1) * d);
  for (size_t j = 0; j < d; j++) map[j * d + j] += 3 * sqrt((double)d);
  const draft out = draft_new(ctx, model->k, d, false);
  memcpy(out.weights, model->weights, model->k * sizeof(double));
  for (size_t c = 0; c < model->k; c++)
    for (size_t i = 0; i < d; i++) {
      out.means[c * d + i] = map[d * d + i];
      for (size_t m = 0; m < model->d; m++)
        out.means[c * d + i] += map[i * d + m] * model->means[c * model->d + m];
      for (size_t j = 0; j < d; j++)
        out.covariances[(c * d + i) * d + j] = mapped_entry(model, c, map, d, i, j);
    }
  return out.model;
}

gmmkl_model as_full(gmmkl_context *ctx, const gmmkl_model *model) {
  const size_t d = model->d;
  draft out = draft_new(ctx, model->k, d, false);
  for (size_t i = 0; i < model->k * d * d; i++)
    out.covariances[i] = covariance_at(model, i / (d * d), i / d % d, i % d);
  out.model.weights = model->weights;
  out.model.means = model->means;
  return out.model;
}

gmmkl_model in_reverse_order(gmmkl_context *ctx, const gmmkl_model *model) {
  const size_t d = model->d, cells = model->diagonal ? d : d * d;
  const draft out = draft_new(ctx, model->k, d, model->diagonal);
  for (size_t c = 0, from = model->k - 1; c < model->k; c++, from--) {
    out.weights[c] = model->weights[from];
    memcpy(out.means + c * d, model->means + from * d, d * sizeof(double));
    memcpy(out.covariances + c * cells, model->covariances + from * cells, cells * sizeof(double));
  }
  return out.model;
}
