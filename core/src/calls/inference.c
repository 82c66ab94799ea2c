/* Calls for adaptation, clusters and standard errors. */
#include <string.h>

#include "calls/inference.h"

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
  gk_text *names = GK_NEW(call->ctx, gk_text, count);
  GK_TRY(call->ctx->status);
  gmmkl_item list = GK_LIST;
  for (size_t i = 0; i < count; i++) {
    names[i] = gk_print("%zu", i + 1);
    gk_add(call, &list, names[i].text, adapted_item(call, &found[i]));
  }
  return gk_return(call, NULL, list);
}

const gmmkl_call gk_call_clusters = {clusters, "models = gmmclusters (X, k, ...)", GMMKL_JOB_FIT,
                                     .required = 1, .arguments = {{"x", "X", GK_IN_ROWS}}};

/* A fit stores a list of words as one, with spaces. */
static gmmkl_status split_words(gmmkl_context *ctx, gmmkl_value *value) {
  const size_t length = strlen(value->words[0]);
  char *text = gk_clone(ctx, value->words[0], length + 1, 1);
  const char **words = GK_NEW(ctx, const char *, length);
  GK_TRY(ctx->status);
  size_t count = 0;
  for (size_t i = 0; i < length; i++)
    if (text[i] == ' ')
      text[i] = '\0';
    else if (i == 0 || !text[i - 1])
      words[count++] = text + i;
  *value = (gmmkl_value){count ? GMMKL_WORDS : GMMKL_ABSENT, count, .words = words};
  return GMMKL_OK;
}

gmmkl_status gk_recall_options(gk_call *call) {
  static const gk_option stored[] = {GK_PRIOR, GK_RIDGE, GK_FIXED, GK_WEIGHT_TYPE};
  for (size_t i = 0; i < GK_COUNT(stored); i++) {
    if (gk_given(call->fit_options, stored[i])) continue;
    const char *name = gk_option_name(call->ctx, stored[i]);
    gmmkl_value value = gk_value_of(call, gk_field(call, call->in[MODEL].object, name));
    if (value.kind == GMMKL_WORDS && value.count == 1) GK_TRY(split_words(call->ctx, &value));
    GK_TRY(gmmkl_set(call->ctx, call->fit_options, name, &value));
  }
  return GMMKL_OK;
}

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
