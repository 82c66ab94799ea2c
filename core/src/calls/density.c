/* Calls that evaluate models at rows. */
#include "bridge/call.h"

enum { MODEL, ROWS, THIRD };

#define AT_ROWS                                                                                    \
  {"model", "a", GK_IN_MODEL}, { "x", "X", GK_IN_ROWS }

static gmmkl_item per_row(const gk_call *call) {
  return gk_column_item(NULL, call->in[ROWS].data->rows);
}

static gmmkl_item by_row(const gk_call *call, size_t columns) {
  return gk_matrix_item(NULL, call->in[ROWS].data->rows, columns, NULL);
}

static gmmkl_status any_density(gk_call *call, bool logarithm) {
  double *out = NULL;
  GK_TRY(gk_return_array(call, NULL, per_row(call), &out));
  return gmmkl_density(call->ctx, call->in[MODEL].model, call->in[ROWS].data, call->options,
                       logarithm, out);
}

static gmmkl_status density(gk_call *call) {
  if (!call->matlab) GK_TRY(gk_read(call, GK_IN_FLAG, NULL, &call->in[THIRD]));
  return any_density(call, call->in[THIRD].flag);
}

const gmmkl_call gk_call_density = {density, "y = gmmpdf (a, X, ...)", GMMKL_JOB_DENSITY,
                                    .required = 2,
                                    .arguments = {AT_ROWS, {"log", NULL, GK_IN_OBJECT}}};

static gmmkl_status log_density(gk_call *call) { return any_density(call, true); }

const gmmkl_call gk_call_log_density = {log_density, "y = gmmlogpdf (a, X, ...)", GMMKL_JOB_DENSITY,
                                        .required = 2, .arguments = {AT_ROWS}};

static gmmkl_status evaluate(gk_call *call, const gmmkl_evaluation *out) {
  return gmmkl_evaluate(call->ctx, call->in[MODEL].model, call->in[ROWS].data, call->options, out);
}

static gmmkl_status posterior(gk_call *call) {
  gmmkl_evaluation out = {0};
  const size_t classes = gmmkl_class_count(call->in[MODEL].model);
  GK_TRY(gk_return_array(call, NULL, by_row(call, classes), &out.posterior));
  if (call->wanted > 1) GK_TRY(gk_return_array(call, NULL, per_row(call), &out.labels));
  if (call->wanted > 2) {
    GK_TRY(gk_return_array(call, NULL, gk_row_item(NULL, 1), &out.loglik));
    GK_TRY(gk_return_array(call, NULL, per_row(call), &out.log_density));
  }
  return evaluate(call, &out);
}

const gmmkl_call gk_call_posterior = {posterior,
                                      "[P, labels, loglik, logpdf] = gmmposterior (a, X, ...)",
                                      GMMKL_JOB_DENSITY, .required = 2, .arguments = {AT_ROWS}};

static gmmkl_status classify(gk_call *call) {
  gmmkl_evaluation out = {0};
  GK_TRY(gk_return_array(call, NULL, gk_whole(per_row(call)), &out.labels));
  return evaluate(call, &out);
}

const gmmkl_call gk_call_classify = {classify, NULL, GMMKL_JOB_DENSITY, .required = 2,
                                     .arguments = {AT_ROWS}};

static gmmkl_status distances(gk_call *call) {
  gmmkl_evaluation out = {0};
  GK_TRY(gk_return_array(call, NULL, by_row(call, call->in[MODEL].model->k), &out.distances));
  return evaluate(call, &out);
}

const gmmkl_call gk_call_distances = {distances, "D = gmmmahal (a, X, ...)", GMMKL_JOB_DENSITY,
                                      .required = 2, .arguments = {AT_ROWS}};

static gmmkl_status outlier_p(gk_call *call) {
  double *out = NULL;
  GK_TRY(gk_return_array(call, NULL, per_row(call), &out));
  return gmmkl_outlier_p(call->ctx, call->in[MODEL].model, call->in[ROWS].data, call->options, out);
}

const gmmkl_call gk_call_outlier_p = {outlier_p, "p = gmmoutlier (a, X, ...)", GMMKL_JOB_OUTLIER,
                                      .required = 2, .arguments = {AT_ROWS}};
