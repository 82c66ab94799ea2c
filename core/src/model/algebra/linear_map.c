#include "model/algebra/linear_map.h"

#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/variables.h"

gmmkl_status gk_require_finite(gmmkl_context *ctx, const char *name, const gmmkl_value *value,
                               bool gaps) {
  for (size_t i = 0; i < value->count; i++)
    if (gaps ? isinf(value->numbers[i]) : !isfinite(value->numbers[i]))
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" must be finite, but element %zu is %s", name,
                     i + 1, gk_number(value->numbers[i]).text);
  return GMMKL_OK;
}

/* 0 if the value is no matrix of d columns. */
static size_t count_rows(const gmmkl_value *matrix, size_t d) {
  if (matrix->kind != GMMKL_NUMBERS || matrix->rank > 2) return 0;
  if (matrix->count == 1) return d;
  if (matrix->rank == 2) return matrix->dims[1] == d ? matrix->dims[0] : 0;
  return d == 1 || matrix->count == d ? matrix->count / d : 0;
}

static gmmkl_status read_matrix(gmmkl_context *ctx, const gmmkl_model *model, const char *name,
                                const gmmkl_linear_map *given, gk_linear_map *map) {
  const gmmkl_value *matrix = &given->matrix, *names = &given->column_names;
  const size_t d = model->d, p = map->p = count_rows(matrix, d), *columns = NULL;
  if (p == 0)
    return gk_fail(ctx, matrix->kind == GMMKL_NUMBERS ? GMMKL_MISMATCH : GMMKL_BAD_ARGUMENT,
                   "\"%s\" must be a matrix with %zu column%s, one per variable, not %s", name, d,
                   gk_plural(d), gk_describe(matrix).text);
  GK_TRY(gk_check_shape(ctx, 1, p, false));
  GK_TRY(gk_require_finite(ctx, name, matrix, false));
  if (model->names && names->kind == GMMKL_WORDS && names->count == d)
    GK_TRY(gk_match_variables(ctx, gk_variables_of(model),
                              (gk_variables){d, names->words, .label = name}, false, &columns));
  map->matrix = GK_NEW(ctx, double, p * d);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < p; i++) {
    double *row = map->matrix + i * d;
    if (matrix->count == 1)
      row[i] = matrix->numbers[0];
    else
      for (size_t j = 0; j < d; j++) row[j] = matrix->numbers[(columns ? columns[j] : j) * p + i];
  }
  return GMMKL_OK;
}

/* The tolerance is that of a model's covariances: single precision's rounding. */
static gmmkl_status read_covariances(gmmkl_context *ctx, const double *given, size_t p,
                                     double *noise) {
  for (size_t i = 0; i < p; i++)
    for (size_t j = 0; j < i; j++) {
      const double below = given[j * p + i], above = given[i * p + j];
      if (fabs(below - above) > 1e-6 * sqrt(noise[i * p + i]) * sqrt(noise[j * p + j]))
        return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                       "\"noise\" must be symmetric, but has %s at row %zu, column %zu and %s "
                       "opposite",
                       gk_number(below).text, i + 1, j + 1, gk_number(above).text);
      noise[i * p + j] = noise[j * p + i] = 0.5 * below + 0.5 * above;
    }
  return GMMKL_OK;
}

static gmmkl_status read_noise(gmmkl_context *ctx, const gmmkl_value *given, gk_linear_map *map) {
  const size_t p = map->p;
  map->noise = GK_NEW(ctx, double, p * p);
  if (given->kind == GMMKL_ABSENT || !map->noise) return ctx->status;
  const bool square = given->rank == 2 && given->dims[0] == p && given->dims[1] == p;
  const bool vector = given->rank < 2 || given->dims[0] == given->count || given->dims[0] == 1;
  if (given->kind != GMMKL_NUMBERS ||
      !(square || given->count == 1 || (vector && given->count == p)))
    return gk_fail(
        ctx, GMMKL_BAD_ARGUMENT, "\"noise\" must be %s, not %s",
        p == 1 ? "one variance"
               : gk_print("a %zu x %zu covariance matrix, %zu variances or one", p, p, p).text,
        gk_describe(given).text);
  GK_TRY(gk_require_finite(ctx, "noise", given, false));
  for (size_t i = 0, step = square ? p + 1 : given->count > 1; i < p; i++) {
    const double variance = map->noise[i * p + i] = given->numbers[i * step];
    if (variance < 0)
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"noise\" has the negative variance %s",
                     gk_number(variance).text);
  }
  return square ? read_covariances(ctx, given->numbers, p, map->noise) : GMMKL_OK;
}

gmmkl_status gk_read_map(gmmkl_context *ctx, const gmmkl_model *model, const char *name,
                         const gmmkl_linear_map *given, gk_linear_map *map) {
  GK_TRY(read_matrix(ctx, model, name, given, map));
  return read_noise(ctx, &given->noise, map);
}
