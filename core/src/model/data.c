#include "model/data.h"

#include <math.h>

#include "base/memory.h"
#include "linalg/linalg.h"

gmmkl_status gk_view_columns(gmmkl_context *ctx, const double *numbers, size_t rows, size_t d,
                             gmmkl_data *data) {
  const double **columns = GK_NEW(ctx, const double *, d);
  for (size_t j = 0; columns && j < d; j++) columns[j] = numbers + j * rows;
  *data = (gmmkl_data){rows, d, .columns = columns};
  return ctx->status;
}

gmmkl_status gmmkl_data_new(gmmkl_context *ctx, const char *label, const gmmkl_value *matrix,
                            const gmmkl_value *names, const gmmkl_model *model, gmmkl_data *data) {
  gk_begin(ctx);
  *data = (gmmkl_data){.label = label};
  if (matrix->kind != GMMKL_NUMBERS || matrix->rank > 2)
    return gk_fail(ctx, GMMKL_BAD_DATA, "%s must be a vector or a matrix of numbers, not %s",
                   gk_data_name(data).text, gk_describe(matrix).text);
  const bool plain = matrix->rank < 2, point = model && model->d > 1;
  bool named =
      names && names->kind != GMMKL_ABSENT && (names->count > 0 || names->kind > GMMKL_WORDS);
  data->rows = plain ? 1 : matrix->dims[0];
  data->d = plain ? matrix->count : matrix->dims[1];
  /* Only MATLAB has no vectors but matrices; and a row with a name for each entry is a point. */
  const bool row_vector = ctx->host.spelling == GMMKL_SPELL_MATLAB && data->rows == 1 &&
                          !(named && names->count == data->d);
  if ((plain || row_vector) && !point) {
    data->rows = data->d;
    data->d = 1;
    named = named && !plain;
  }
  if (named && (names->kind != GMMKL_WORDS || names->count != data->d))
    return gk_fail(ctx, GMMKL_BAD_DATA,
                   "%s has %zu column%s, so its variable names must be as many strings, not %s",
                   gk_data_name(data).text, data->d, gk_plural(data->d), gk_describe(names).text);
  if (data->d > GMMKL_MAX_VARIABLES)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "%s has %zu variables; the limit is %d",
                   gk_data_name(data).text, data->d, GMMKL_MAX_VARIABLES);
  /* Hosts may give no address for an empty array. */
  static const double nothing = 0;
  GK_TRY(gk_view_columns(ctx, data->rows ? matrix->numbers : &nothing, data->rows, data->d, data));
  data->label = label;
  data->names = named ? names->words : NULL;
  return GMMKL_OK;
}

gmmkl_status gk_pick_columns(gmmkl_context *ctx, const gmmkl_data *data, const size_t *positions,
                             size_t count, gmmkl_data *result) {
  const double **columns = GK_NEW(ctx, const double *, count);
  const char **names = data->names ? GK_NEW(ctx, const char *, count) : NULL;
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) {
    const size_t j = positions ? positions[i] : i;
    const char *type = data->types && data->types[j] ? data->types[j] : NULL;
    if (!data->columns[j] && (type || data->rows > 0))
      return gk_fail(ctx, GMMKL_BAD_DATA,
                     "column %s of %s must hold numbers, but it is %s; drop it or convert it",
                     gk_variable(data->names, j).text, gk_data_name(data).text,
                     type ? type : "something else");
    columns[i] = data->columns[j];
    if (names) names[i] = data->names[j];
  }
  *result =
      (gmmkl_data){data->rows, count, columns, NULL, data->index, names, .label = data->label};
  return GMMKL_OK;
}

gmmkl_status gk_columns_for(gmmkl_context *ctx, gk_variables variables, const gmmkl_data *data,
                            gmmkl_data *result) {
  const size_t *positions = NULL;
  GK_TRY(gk_match_variables(ctx, variables, gk_columns_of(data), true, &positions));
  return gk_pick_columns(ctx, data, positions, variables.count, result);
}

void gk_load_column(const gmmkl_data *data, const double *column, size_t from, size_t count,
                    double *out) {
  if (data->index)
    for (size_t i = 0; i < count; i++) out[i] = column[data->index[from + i]];
  else
    gk_copy(out, column + from, count);
  for (size_t i = count; i < gk_padded(count); i++) out[i] = out[0];
}

void gk_load_block(const gmmkl_data *data, size_t from, size_t count, double *block) {
  for (size_t j = 0; j < data->d; j++)
    gk_load_column(data, data->columns[j], from, count, block + j * GK_BLOCK);
}

bool gk_surely_finite(const double *values, size_t count) {
  return isfinite(gk_dot(values, values, count));
}

gmmkl_status gk_refuse_infinite(gmmkl_context *ctx, const gmmkl_data *data, size_t row, size_t j) {
  return gk_fail(
      ctx, GMMKL_BAD_DATA,
      "%s has an infinite value in row %zu, column %s; drop the row, or mark the value as missing",
      gk_data_name(data).text, gk_position(data, row) + 1, gk_variable(data->names, j).text);
}
