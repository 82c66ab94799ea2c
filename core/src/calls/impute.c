/* The call that fills gaps. */
#include <string.h>

#include "bridge/call.h"

enum { MODEL, ROWS };

/* For R: the completed columns side by side, copy after copy, with their places in the data. */
static gmmkl_status return_columns(gk_call *call, const gmmkl_imputation *filled, size_t copies) {
  const size_t d = call->in[MODEL].model->d, rows = call->in[ROWS].data->rows;
  double *places = GK_NEW(call->ctx, double, d);
  GK_TRY(gk_return(call, NULL, gk_matrix_item(filled->values, rows, d * copies, NULL)));
  for (size_t j = 0; j < d; j++) places[j] = (double)(filled->columns[j] + 1);
  return gk_return(call, "columns", gk_row_item(places, d));
}

/* For Octave: the whole matrix, with a page for each copy. */
static gmmkl_status return_pages(gk_call *call, const gmmkl_imputation *filled, size_t copies) {
  const gmmkl_data *data = call->in[ROWS].data;
  const size_t d = call->in[MODEL].model->d, rows = data->rows, bytes = rows * sizeof(double);
  gmmkl_item shape = {GMMKL_ITEM_NUMBERS,
                      .value = call->reader->value(call->reader->user, call->in[ROWS].object)};
  shape.value.rank = 3;
  shape.value.dims[2] = copies;
  double *page = NULL;
  GK_TRY(gk_return_array(call, NULL, shape, &page));
  for (size_t copy = 0; rows > 0 && copy < copies; copy++, page += rows * data->d) {
    for (size_t j = 0; j < data->d; j++) memcpy(page + j * rows, data->columns[j], bytes);
    for (size_t j = 0; j < d; j++)
      memcpy(page + filled->columns[j] * rows, filled->values + (copy * d + j) * rows, bytes);
  }
  return GMMKL_OK;
}

/* For Octave: a table like the given one, or a cell array with one for each draw. */
static gmmkl_status return_tables(gk_call *call, const gmmkl_imputation *filled, size_t copies) {
  const size_t d = call->in[MODEL].model->d, rows = call->in[ROWS].data->rows;
  double *places = GK_NEW(call->ctx, double, d);
  GK_TRY(call->ctx->status);
  for (size_t j = 0; j < d; j++) places[j] = (double)(filled->columns[j] + 1);
  const gmmkl_object tables = call->reader->filled(
      call->reader->user, call->in[ROWS].object,
      gk_matrix_item(filled->values, rows, d * copies, NULL), gk_row_item(places, d));
  return gk_return(call, NULL, (gmmkl_item){GMMKL_ITEM_OBJECT, .object = tables});
}

static gmmkl_status impute(gk_call *call) {
  gmmkl_imputation filled;
  GK_TRY(
      gmmkl_impute(call->ctx, call->in[MODEL].model, call->in[ROWS].data, call->options, &filled));
  if (call->matlab && call->in[ROWS].columns)
    return return_tables(call, &filled, gk_max(1, filled.draws));
  return (call->matlab ? return_pages : return_columns)(call, &filled, gk_max(1, filled.draws));
}

const gmmkl_call gk_call_impute = {
    impute,
    "Y = gmmimpute (a, X, draws, ...)",
    GMMKL_JOB_IMPUTE,
    .required = 2,
    .arguments = {{"model", "a", GK_IN_MODEL}, {"x", "X", GK_IN_ROWS}},
    .positions = {"NumDraws"}};
