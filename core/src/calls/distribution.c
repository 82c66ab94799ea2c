/* Calls for draws, tails and cuts. */
#include "bridge/call.h"

static gmmkl_status sample(gk_call *call) {
  enum { MODEL, COUNT, LABELS };
  gk_argument *in = call->in;
  const gmmkl_model *model = in[MODEL].model;
  if (!call->matlab) GK_TRY(gk_read(call, GK_IN_FLAG, NULL, &in[LABELS]));
  size_t rows = 1;
  if (in[COUNT].given || !call->matlab)
    GK_TRY(gmmkl_sample_size(call->ctx, model, &in[COUNT].value, &rows));
  double *draws = NULL, *labels = NULL;
  GK_TRY(gk_return_array(call, NULL, gk_matrix_item(NULL, rows, model->d, model->names), &draws));
  if (in[LABELS].flag || call->wanted > 1)
    GK_TRY(gk_return_array(call, "component", gk_whole(gk_column_item(NULL, rows)), &labels));
  return gmmkl_sample(call->ctx, model, rows, call->options, draws, labels);
}

const gmmkl_call gk_call_sample = {sample,
                                   "[X, labels] = gmmrnd (a, n, ...)",
                                   GMMKL_JOB_SAMPLE,
                                   .required = 1,
                                   .arguments = {{"model", "a", GK_IN_MODEL},
                                                 {"n", "n", GK_IN_VALUE},
                                                 {"labels", NULL, GK_IN_OBJECT}},
                                   .positions = {"n"}};

typedef gmmkl_status tail_function(gmmkl_context *ctx, const gmmkl_model *model,
                                   const gmmkl_value *in, bool upper, double *out);

/* The result has the shape and names of the input, as pnorm()'s has. */
static gmmkl_status elementwise(gk_call *call, tail_function *function) {
  enum { MODEL, AT, TAIL };
  gk_argument *at = &call->in[AT], *tail = &call->in[TAIL];
  if (!call->matlab || tail->given)
    GK_TRY(gk_read(call, call->matlab ? GK_IN_WORD : GK_IN_FLAG, NULL, tail));
  if (tail->word && !gk_same_ignoring_case(tail->word, "upper"))
    return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT,
                   "only \"upper\" may follow the first two arguments");
  if (at->value.numbers) at->value.kind = GMMKL_NUMBERS; /* of any number of dimensions */
  gmmkl_item shape = gk_row_item(NULL, at->value.count);
  shape.object = at->object;
  if (!at->object) shape.value.rank = call->matlab ? 2 : 0;
  double *out = NULL;
  GK_TRY(gk_return_array(call, NULL, shape, &out));
  return function(call->ctx, call->in[MODEL].model, &at->value,
                  call->matlab ? tail->given : !tail->flag, out);
}

#define TAIL_ARGUMENTS                                                                             \
  {"model", "a", GK_IN_MODEL}, {"q", "x", GK_IN_VALUE}, { "lower.tail", "tail", GK_IN_OBJECT }

static gmmkl_status cdf(gk_call *call) { return elementwise(call, gmmkl_cdf); }

const gmmkl_call gk_call_cdf = {
    cdf,           "p = gmmcdf (a, x, \"upper\")", GK_NO_OPTIONS,
    .required = 2, .arguments = {TAIL_ARGUMENTS},  .positions = {"tail"}};

static gmmkl_status quantile(gk_call *call) { return elementwise(call, gmmkl_quantile); }

const gmmkl_call gk_call_quantile = {
    quantile,      "x = gmminv (a, p, \"upper\")", GK_NO_OPTIONS,
    .required = 2, .arguments = {TAIL_ARGUMENTS},  .positions = {"tail"}};

static gmmkl_status cuts(gk_call *call) {
  gmmkl_table table;
  GK_TRY(gmmkl_cuts(call->ctx, call->in[0].model, &table));
  double *pairs = NULL;
  GK_TRY(gk_return(call, NULL, gk_row_item(table.columns[0].numbers, table.rows)));
  GK_TRY(gk_return_array(call, "pairs", gk_matrix_item(NULL, 2, table.rows, NULL), &pairs));
  for (size_t i = 0; i < 2 * table.rows; i++) pairs[i] = table.columns[1 + i % 2].numbers[i / 2];
  return GMMKL_OK;
}

const gmmkl_call gk_call_cuts = {cuts, "[x, pairs] = gmmcuts (a)", GK_NO_OPTIONS, .required = 1,
                                 .arguments = {{"model", "a", GK_IN_MODEL}}};
