/* The call that fills gaps. */
#include <string.h>

#include "calls/inference.h"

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

/* 0 if the model lacks it. */
static double figure(const gk_call *call, const char *r_name, const char *matlab_name) {
  const gmmkl_value value = gk_value_of(
      call, gk_field(call, call->in[MODEL].object, gk_spelled(call, r_name, matlab_name)));
  return value.kind == GMMKL_NUMBERS && value.count == 1 ? value.numbers[0] : 0;
}

static gmmkl_status fill(gk_call *call, gmmkl_imputation *filled) {
  const gmmkl_model *model = call->in[MODEL].model;
  const gmmkl_data *data = call->in[ROWS].data;
  const double n = figure(call, "n", "NumObservations"),
               missing = figure(call, "missing", "NumMissing");
  if (!(n > 0)) return gmmkl_impute(call->ctx, model, data, call->options, filled);
  const gmmkl_fit fit = {
      *model, .n = n, .missing = missing > 0 && missing < 1e18 ? (size_t)missing : 0,
      .loglik = figure(call, "loglik", "NegativeLogLikelihood") * (call->matlab ? -1 : 1)};
  GK_TRY(gk_recall_options(call));
  return gmmkl_impute_by_fit(call->ctx, &fit, data, call->options, call->fit_options, filled);
}

static gmmkl_status impute(gk_call *call) {
  static const double yes = 1;
  if (call->matlab && call->wanted > 1)
    call->options->given[GK_GAP_COVARIANCES] = (gmmkl_value){GMMKL_NUMBERS, 1, .numbers = &yes};
  gmmkl_imputation filled;
  GK_TRY(fill(call, &filled));
  GK_TRY((!call->matlab            ? return_columns
          : call->in[ROWS].columns ? return_tables
                                   : return_pages)(call, &filled, gk_max(1, filled.draws)));
  if (gk_option_number(call->options, GK_GAP_COVARIANCES) == 0) return GMMKL_OK;
  const size_t d = call->in[MODEL].model->d, rows = call->in[ROWS].data->rows;
  const gmmkl_value pages = {GMMKL_NUMBERS, d * d * rows, filled.covariances, 3,
                             .dims = {d, d, rows}};
  return gk_return(call, "covariances", (gmmkl_item){GMMKL_ITEM_NUMBERS, .value = pages});
}

const gmmkl_call gk_call_impute = {
    impute,
    "[Y, C] = gmmimpute (a, X, draws, ...)",
    GMMKL_JOB_IMPUTE,
    .required = 2,
    .arguments = {{"model", "a", GK_IN_MODEL}, {"x", "X", GK_IN_ROWS}},
    .positions = {"NumDraws"},
    .fits = true};
