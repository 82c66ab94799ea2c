/* The call that fills gaps. */
#include "bridge/call.h"

enum { MODEL, ROWS };

/* The completed columns side by side, copy after copy, with their places in the data. R puts them
 * there itself. Octave gets a table like the given one, or a cell array with one for each draw. */
static gmmkl_status return_columns(gk_call *call, const gmmkl_imputation *filled, size_t copies) {
  const size_t d = call->in[MODEL].model->d, rows = call->in[ROWS].data->rows;
  double *numbers = GK_NEW(call->ctx, double, d);
  GK_TRY(call->ctx->status);
  for (size_t j = 0; j < d; j++) numbers[j] = (double)(filled->columns[j] + 1);
  const gmmkl_item values = gk_matrix_item(filled->values, rows, d * copies, NULL),
                   places = gk_row_item(numbers, d);
  if (!call->matlab) {
    GK_TRY(gk_return(call, NULL, values));
    return gk_return(call, "columns", places);
  }
  const gmmkl_object tables =
      call->reader->filled(call->reader->user, call->in[ROWS].object, values, places);
  return gk_return(call, NULL, (gmmkl_item){GMMKL_ITEM_OBJECT, .object = tables});
}

/* For Octave: the whole matrix, with a page for each copy. */
static gmmkl_status return_pages(gk_call *call, const gmmkl_imputation *filled, size_t copies) {
  const gmmkl_data *data = call->in[ROWS].data;
  const size_t d = call->in[MODEL].model->d, rows = data->rows;
  gmmkl_item shape = {GMMKL_ITEM_NUMBERS,
                      .value = call->reader->value(call->reader->user, call->in[ROWS].object)};
  shape.value.rank = 3;
  shape.value.dims[2] = copies;
  double *page = NULL;
  GK_TRY(gk_return_array(call, NULL, shape, &page));
  for (size_t copy = 0; rows > 0 && copy < copies; copy++, page += rows * data->d) {
    for (size_t j = 0; j < data->d; j++) gk_copy(page + j * rows, data->columns[j], rows);
    for (size_t j = 0; j < d; j++)
      gk_copy(page + filled->columns[j] * rows, filled->values + (copy * d + j) * rows, rows);
  }
  return GMMKL_OK;
}

static gmmkl_status fill(gk_call *call, gmmkl_imputation *filled) {
  const gmmkl_model *model = call->in[MODEL].model;
  const gmmkl_data *data = call->in[ROWS].data;
  const gmmkl_object stored = call->in[MODEL].object;
  const double n = gk_field_number(call, stored, gk_spelled(call, "n", "NumObservations")),
               missing = gk_field_number(call, stored, gk_spelled(call, "missing", "NumMissing")),
               loglik = gk_field_number(call, stored,
                                        gk_spelled(call, "loglik", "NegativeLogLikelihood"));
  if (!(n > 0)) return gmmkl_impute(call->ctx, model, data, call->options, filled);
  const gmmkl_fit fit = {*model, .n = n,
                         .missing = missing > 0 && missing < 1e18 ? (size_t)missing : 0,
                         .loglik = call->matlab ? -loglik : loglik};
  GK_TRY(gk_recall_options(call));
  return gmmkl_impute_by_fit(call->ctx, &fit, data, call->options, call->fit_options, filled);
}

static gmmkl_status impute(gk_call *call) {
  static const double yes = 1;
  if (call->matlab && call->wanted > 1)
    call->options->given[GK_GAP_COVARIANCES] = (gmmkl_value){GMMKL_NUMBERS, 1, .numbers = &yes};
  gmmkl_imputation filled;
  GK_TRY(fill(call, &filled));
  const bool pages = call->matlab && !call->in[ROWS].columns;
  GK_TRY((pages ? return_pages : return_columns)(call, &filled, gk_max(1, filled.draws)));
  if (gk_option_number(call->options, GK_GAP_COVARIANCES) == 0) return GMMKL_OK;
  const size_t d = call->in[MODEL].model->d, rows = call->in[ROWS].data->rows;
  const gmmkl_value spreads = {GMMKL_NUMBERS, d * d * rows, filled.covariances, 3,
                               .dims = {d, d, rows}};
  return gk_return(call, "covariances", (gmmkl_item){GMMKL_ITEM_NUMBERS, .value = spreads});
}

const gmmkl_call gk_call_impute = {
    impute,
    "[Y, C] = gmmimpute (a, X, draws, ...)",
    GMMKL_JOB_IMPUTE,
    .required = 2,
    .arguments = {{"model", "a", GK_IN_MODEL}, {"x", "X", GK_IN_ROWS}},
    .positions = {"NumDraws"},
    .fits = true};
