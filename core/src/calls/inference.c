/* Calls for adaptation, clusters and standard errors. */
#include "bridge/call.h"

enum { MODEL, ROWS, BY, JOINT = BY };

static gmmkl_item adapted_item(gk_call *call, const gmmkl_adapted *adapted) {
  gmmkl_item item = gk_model_item(call, &adapted->model);
  gmmkl_figures *figures = GK_NEW(call->ctx, gmmkl_figures, 1);
  if (!figures) return item;
  gmmkl_figures_of(NULL, call->ctx->host.spelling, figures);
  gmmkl_figure *size = figures->each;
  while (strcmp(size->name, gk_spelled(call, "n", "NumObservations")) != 0) size++;
  *size = (gmmkl_figure){size->name, GMMKL_FIGURE_NUMBER, .number = adapted->n};
  item.figures = figures;
  return item;
}

static gmmkl_status adapt(gk_call *call) {
  const gk_argument *in = call->in;
  const gmmkl_labels *by = in[BY].labels;
  const gmmkl_adapted *results = NULL;
  GK_TRY(gmmkl_adapt(call->ctx, in[MODEL].model, in[ROWS].data, by, call->options, &results));
  if (!by) return gk_return(call, NULL, adapted_item(call, results));
  gmmkl_item list = GK_LIST;
  for (size_t i = 0; i < by->names.count; i++)
    gk_add(call, &list, by->names.words[i], adapted_item(call, &results[i]));
  GK_TRY(gk_return(call, NULL, list));
  return gk_return(call, NULL, gk_distinct_item(&in[BY]));
}

const gmmkl_call gk_call_adapt = {
    adapt,
    "[b, groups] = gmmadapt (a, X, relevance, ...)",
    GMMKL_JOB_ADAPT,
    .required = 2,
    .arguments = {{"model", "a", GK_IN_MODEL}, {"x", "X", GK_IN_ROWS}, {"by", "By", GK_IN_LABELS}},
    .positions = {"Relevance"}};

static gmmkl_status clusters(gk_call *call) {
  const gmmkl_adapted *found = NULL;
  size_t count = 0;
  if (!call->in[0].data)
    return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT,
                   "clusters need data in memory; give a sample of the rows");
  GK_TRY(gmmkl_clusters(call->ctx, call->in[0].data, call->options, &count, &found));
  gmmkl_item list = GK_LIST;
  for (size_t i = 0; i < count; i++)
    gk_add(call, &list, gk_keep_text(call->ctx, gk_print("%zu", i + 1).text),
           adapted_item(call, &found[i]));
  return gk_return(call, NULL, list);
}

const gmmkl_call gk_call_clusters = {clusters, "models = gmmclusters (X, k, ...)", GMMKL_JOB_FIT,
                                     .required = 1, .arguments = {{"x", "X", GK_IN_ROWS}}};

static gmmkl_status intervals(gk_call *call) {
  const gk_argument *in = call->in;
  const bool joint = in[JOINT].flag || call->wanted > 1;
  const double *covariance = NULL;
  gmmkl_table table;
  GK_TRY(gk_recall_options(call));
  GK_TRY(gmmkl_intervals(call->ctx, in[MODEL].model, in[ROWS].data, call->options,
                         call->fit_options, &table, joint ? &covariance : NULL));
  if (!in[JOINT].flag) GK_TRY(gk_return(call, NULL, gk_table_item(table)));
  if (!joint) return GMMKL_OK;
  return gk_return(call, NULL, gk_matrix_item(covariance, table.rows, table.rows, NULL));
}

const gmmkl_call gk_call_intervals = {intervals,
                                      "[t, V] = gmmconfint (a, X, level, ...)",
                                      GMMKL_JOB_CONFINT,
                                      .required = 2,
                                      .arguments = {{"object", "a", GK_IN_MODEL},
                                                    {"data", "X", GK_IN_ROWS},
                                                    {"joint", NULL, GK_IN_FLAG}},
                                      .positions = {"Level"},
                                      .fits = true};
