/* The distribution of A x + b + N(0, Q). With S = L L' and Q = G G', a covariance becomes the
 * products of the rows of [A L, G], which are symmetric and cannot lose their sign. */
#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "linalg/linalg.h"
#include "model/algebra/derived.h"
#include "model/algebra/linear_map.h"
#include "model/algebra/merge.h"

/* What rounding leaves of 0 in a matrix of unit scale, per row. */
static const double ROUNDING = 16 * DBL_EPSILON;

/* Writes G into the last p columns of `wide`, from the eigenvectors of the correlations. A noise
 * that was computed in single precision may have an eigenvalue as low as -1e-6. */
static gmmkl_status factor_noise(gmmkl_context *ctx, const gk_linear_map *map, size_t d,
                                 double *wide) {
  const size_t p = map->p;
  double *vectors = GK_NEW(ctx, double, p * (p + 2));
  GK_TRY(ctx->status);
  double *values = vectors + p * p, *sds = values + p;
  bool valid = true;
  for (size_t i = 0; i < p; i++) sds[i] = sqrt(map->noise[i * p + i]);
  for (size_t i = 0; i < p * p; i++) {
    vectors[i] = map->noise[i] == 0 ? 0 : map->noise[i] / sds[i / p] / sds[i % p];
    valid = valid && fabs(vectors[i]) < 2;
  }
  if (valid) GK_TRY(gk_eigen(ctx, vectors, p, values));
  if (!valid || values[0] < -1e-6)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"noise\" must be positive semidefinite, but has a negative eigenvalue");
  for (size_t j = 0; j < p; j++) {
    const double root = values[j] > ROUNDING * (double)p ? sqrt(values[j]) : 0;
    for (size_t i = 0; i < p; i++) wide[i * (d + p) + d + j] = sds[i] * root * vectors[j * p + i];
  }
  return GMMKL_OK;
}

static void scale_to_one(double *numbers, size_t count, size_t step) {
  double largest = 0;
  for (size_t i = 0; i < count; i++) largest = fmax(largest, fabs(numbers[i * step]));
  for (size_t i = 0; largest > 0 && i < count; i++) numbers[i * step] /= largest;
}

/* The result is regular if the rows of [A, G] are independent. Its covariances cannot tell, since
 * those of a filter may be regular and yet singular to rounding. */
static gmmkl_status require_regular(gmmkl_context *ctx, const gk_linear_map *map, size_t d,
                                    const double *wide) {
  const size_t p = map->p, width = d + p;
  double *rows = gk_clone(ctx, wide, p * width, sizeof(double));
  GK_TRY(ctx->status);
  for (size_t i = 0; i < p; i++) {
    gk_copy(rows + i * width, map->matrix + i * d, d);
    scale_to_one(rows + i * width, width, 1);
  }
  for (size_t j = 0; j < width; j++) scale_to_one(rows + j, p, width);
  for (size_t i = 0; i < p; i++) {
    double *row = rows + i * width;
    const double length = sqrt(gk_project_out(rows, i, width, row));
    if (!(length > ROUNDING * (double)width))
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                     "the result is singular: row %zu of \"A\" is %s; drop the row, or give it "
                     "\"noise\" of its own",
                     i + 1, i ? "0 or a combination of earlier rows" : "0");
    for (size_t j = 0; j < width; j++) row[j] /= length;
    GK_TRY(gk_poll(ctx, 4 * (double)(i * width)));
  }
  return GMMKL_OK;
}

static gmmkl_status map_component(gmmkl_context *ctx, const gk_mixture *m, size_t c,
                                  const gk_linear_map *map, const gmmkl_value *shift, double *wide,
                                  gk_mixture *mapped) {
  const size_t p = map->p, d = m->d, width = d + p;
  double *covariance = gk_covariance(mapped, c);
  mapped->weights[c] = m->weights[c];
  for (size_t i = 0; i < p; i++) {
    const double *row = map->matrix + i * d;
    const double b = shift->kind == GMMKL_ABSENT ? 0 : shift->numbers[i % shift->count];
    gk_mean(mapped, c)[i] = gk_dot(row, gk_mean(m, c), d) + b;
    gk_times_transposed(m, gk_factor(m, c), row, wide + i * width);
    for (size_t j = 0; j <= i; j++)
      covariance[i * p + j] = covariance[j * p + i] =
          gk_dot(wide + i * width, wide + j * width, width);
    GK_TRY(gk_poll(ctx, (double)(m->cells + 2 * i * width)));
  }
  return gk_factorise_derived(ctx, mapped, c);
}

/* Variables that are only rescaled keep their names. */
static gmmkl_status name_result(gmmkl_context *ctx, const gmmkl_model *model,
                                const gk_linear_map *map, const gmmkl_value *given,
                                const char *const **names) {
  const size_t p = map->p;
  bool diagonal = p == model->d;
  for (size_t i = 0; diagonal && i < p * p; i++) diagonal = map->matrix[i] == 0 || i % (p + 1) == 0;
  *names = diagonal ? model->names : NULL;
  if (given->kind == GMMKL_ABSENT) return GMMKL_OK;
  if (given->kind != GMMKL_WORDS || given->count != p)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"A\" has %zu row%s, so the variable names must be as many strings, not %s", p,
                   gk_plural(p), gk_describe(given).text);
  *names = given->words;
  return GMMKL_OK;
}

static gmmkl_status check_shift(gmmkl_context *ctx, const gmmkl_value *shift, size_t p) {
  if (shift->kind == GMMKL_ABSENT) return GMMKL_OK;
  if (shift->kind != GMMKL_NUMBERS || (shift->count != 1 && shift->count != p))
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"b\" must be one number, or one for each of the %zu row%s of \"A\", not %s", p,
                   gk_plural(p), gk_describe(shift).text);
  return gk_require_finite(ctx, "b", shift, false);
}

gmmkl_status gmmkl_affine(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_linear_map *map,
                          const gmmkl_value *shift, const gmmkl_model **result) {
  gk_begin(ctx);
  gk_mixture m, mapped;
  gk_linear_map read;
  const char *const *names = NULL;
  GK_TRY(gk_prepare(ctx, model, &m));
  GK_TRY(gk_read_map(ctx, model, "A", map, &read));
  GK_TRY(check_shift(ctx, shift, read.p));
  GK_TRY(name_result(ctx, model, &read, &map->row_names, &names));
  GK_TRY(gk_mixture_new(ctx, m.k, read.p, false, &mapped));
  double *wide = GK_NEW(ctx, double, read.p *(m.d + read.p));
  GK_TRY(factor_noise(ctx, &read, m.d, wide));
  GK_TRY(require_regular(ctx, &read, m.d, wide));
  for (size_t c = 0; c < m.k; c++) GK_TRY(map_component(ctx, &m, c, &read, shift, wide, &mapped));
  if (!gk_means_are_finite(&mapped))
    return gk_fail(ctx, GMMKL_BAD_MODEL,
                   "a mean of the result is beyond the range of numbers; rescale the model");
  return gk_hand_over(ctx, &mapped, names, model->collapsed, result);
}
