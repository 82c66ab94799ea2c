/* A mixture times a Gaussian likelihood, or times another mixture.
 *
 * For z = H x + N(0, G G') and a component of covariance L L', [G, H L; 0, L] is a factor of the
 * covariance of (z, x). Rotations make it triangular, and then x is conditioned on z. Times a
 * Gaussian density is the case H = I. */
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"
#include "model/algebra/conditional.h"
#include "model/algebra/derived.h"
#include "model/algebra/linear_map.h"
#include "model/algebra/merge.h"
#include "model/variables.h"

typedef struct {
  size_t p;
  const double *z, *matrix, *noise_factor; /* a NULL matrix is I */
  double *joint, *residual;                /* scratch */
} measurement;

static gmmkl_status add_scratch(gmmkl_context *ctx, size_t d, measurement *seen) {
  seen->joint = GK_NEW(ctx, double, (seen->p + d) * (seen->p + d));
  seen->residual = GK_NEW(ctx, double, seen->p);
  return ctx->status;
}

static void stack_factors(const gk_mixture *m, size_t c, measurement *seen) {
  const size_t p = seen->p, d = m->d, all = p + d;
  gk_zero(seen->joint, all * all);
  for (size_t i = 0; i < d; i++)
    for (size_t j = 0; j <= i; j++)
      seen->joint[(p + i) * all + p + j] = gk_entry(m, gk_factor(m, c), i, j);
  for (size_t i = 0; i < p; i++) {
    double *row = seen->joint + i * all;
    gk_copy(row, seen->noise_factor + i * p, i + 1);
    if (seen->matrix)
      gk_times_transposed(m, gk_factor(m, c), seen->matrix + i * d, row + p);
    else
      gk_copy(row + p, row + p * all + p, d);
    seen->residual[i] = seen->z[i] - (seen->matrix ? gk_dot(seen->matrix + i * d, gk_mean(m, c), d)
                                                   : gk_mean(m, c)[i]);
  }
}

/* Updates component c of `m` into component `at` of `result`, whose weight holds a logarithm. */
static gmmkl_status update(gmmkl_context *ctx, const gk_mixture *m, size_t c, measurement *seen,
                           gk_mixture *result, size_t at) {
  const size_t all = seen->p + m->d;
  stack_factors(m, c, seen);
  for (size_t i = 0; i < seen->p; i++) {
    /* From the last column back, which keeps L triangular. */
    double *row = seen->joint + i * all;
    for (size_t j = all; j-- > seen->p;)
      if (row[j] != 0) gk_rotate_away(row + i, all, row + j, all, all - i);
    GK_TRY(gk_poll(ctx, 10 * (double)(all * m->d)));
  }
  return gk_condition(ctx, seen->joint, seen->p, seen->residual, gk_mean(m, c), result, at);
}

/* Keeps the rows of the map whose value was measured, in place. */
static gmmkl_status measure(gmmkl_context *ctx, gk_linear_map *map, size_t d, const double *z,
                            measurement *seen) {
  double *values = GK_NEW(ctx, double, map->p), *noise = map->noise;
  GK_TRY(ctx->status);
  size_t p = 0;
  for (size_t i = 0; i < map->p; i++) {
    if (isnan(z[i])) continue;
    for (size_t j = 0; j < map->p; j++)
      if (!isnan(z[j])) *noise++ = map->noise[i * map->p + j];
    gk_copy(map->matrix + p * d, map->matrix + i * d, d);
    values[p++] = z[i];
  }
  if (!gk_cholesky(ctx, map->noise, p, map->noise))
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"noise\" must be positive definite; for variables that are known exactly, "
                   "take a conditional");
  *seen = (measurement){p, values, map->matrix, .noise_factor = map->noise};
  return add_scratch(ctx, d, seen);
}

gmmkl_status gmmkl_observe(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *z,
                           const gmmkl_linear_map *map, gmmkl_scaled_model *result) {
  gk_begin(ctx);
  gk_mixture m, after;
  gk_linear_map read;
  measurement seen = {0};
  GK_TRY(gk_prepare(ctx, model, &m));
  GK_TRY(gk_read_map(ctx, model, "H", map, &read));
  if (z->kind != GMMKL_NUMBERS || z->count != read.p)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"z\" must be %zu number%s, one per row of \"H\", not %s", read.p,
                   gk_plural(read.p), gk_describe(z).text);
  GK_TRY(gk_require_finite(ctx, "z", z, true));
  GK_TRY(gk_mixture_new(ctx, m.k, m.d, false, &after));
  GK_TRY(measure(ctx, &read, m.d, z->numbers, &seen));
  for (size_t c = 0; c < m.k; c++) {
    after.weights[c] = log(m.weights[c]);
    GK_TRY(update(ctx, &m, c, &seen, &after, c));
  }
  if (!gk_weigh_by_logs(&after, &result->log_evidence))
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"z\" lies too far from the model's means");
  return gk_hand_over(ctx, &after, model->names, model->collapsed, &result->model);
}

/* Each variable starts from the narrower of the two Gaussians, which loses no digit of it. */
static gmmkl_status multiply_diagonal(gmmkl_context *ctx, const gk_mixture *f, size_t a,
                                      const gk_mixture *g, size_t b, gk_mixture *result,
                                      size_t at) {
  for (size_t j = 0; j < f->d; j++) {
    const double means[] = {gk_mean(f, a)[j], gk_mean(g, b)[j]};
    const double variances[] = {gk_covariance(f, a)[j], gk_covariance(g, b)[j]};
    const size_t narrow = variances[1] < variances[0], wide = 1 - narrow;
    const double sum = variances[0] + variances[1], gap = means[wide] - means[narrow];
    gk_mean(result, at)[j] = means[narrow] + gap * (variances[narrow] / sum);
    gk_covariance(result, at)[j] = variances[narrow] * (variances[wide] / sum);
    result->weights[at] -= 0.5 * (gap * (gap / sum) + log(sum) + GK_LOG_2PI);
  }
  return gk_factorise_derived(ctx, result, at);
}

static gmmkl_status multiply(gmmkl_context *ctx, const gk_mixture *f, gk_mixture g,
                             gk_mixture *result) {
  measurement seen = {.p = f->d};
  const bool diagonal = result->diagonal;
  GK_TRY(gk_with_storage(ctx, &g, diagonal, &g));
  if (!diagonal) GK_TRY(add_scratch(ctx, f->d, &seen));
  for (size_t at = 0; at < result->k; at++) {
    const size_t a = at % f->k, b = at / f->k;
    result->weights[at] = log(f->weights[a]) + log(g.weights[b]);
    seen.z = gk_mean(&g, b);
    seen.noise_factor = gk_factor(&g, b);
    GK_TRY(diagonal ? multiply_diagonal(ctx, f, a, &g, b, result, at)
                    : update(ctx, f, a, &seen, result, at));
  }
  return GMMKL_OK;
}

gmmkl_status gmmkl_product(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                           gmmkl_scaled_model *result) {
  gk_begin(ctx);
  gk_mixture first, second, both;
  gmmkl_model aligned;
  GK_TRY(gk_mixture_new(ctx, gk_times(f->k, g->k), f->d, f->diagonal && g->diagonal, &both));
  GK_TRY(gk_prepare(ctx, f, &first));
  GK_TRY(gk_align(ctx, gk_variables_of(f), g, &aligned));
  GK_TRY(gk_prepare(ctx, &aligned, &second));
  GK_TRY(multiply(ctx, &first, second, &both));
  if (!gk_weigh_by_logs(&both, &result->log_evidence))
    return gk_fail(ctx, GMMKL_BAD_MODEL, "the models lie too far apart to be multiplied");
  bool *collapsed = f->collapsed || g->collapsed ? GK_NEW(ctx, bool, both.k) : NULL;
  for (size_t at = 0; collapsed && at < both.k; at++)
    collapsed[at] =
        (f->collapsed && f->collapsed[at % f->k]) || (g->collapsed && g->collapsed[at / f->k]);
  return gk_hand_over(ctx, &both, f->names ? f->names : g->names, collapsed, &result->model);
}
