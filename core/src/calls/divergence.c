/* Calls for divergences between two models, for entropy and for mutual information. */
#include "base/table.h"
#include "bridge/call.h"

#define TWO_MODELS                                                                                 \
  {"f", "a", GK_IN_MODEL}, { "g", "b", GK_IN_MODEL }

/* A table that R prints with the note on what its errors leave out. */
static gmmkl_status return_noted(gk_call *call, gmmkl_table table) {
  static const char *const classes[] = {"gmmkl_details", "data.frame"};
  GK_TRY(gk_return(call, NULL, gk_table_item(table)));
  GK_TRY(gk_return(call, "class", gk_words_item(classes, 2)));
  return gk_return(call, "note", gk_word_item(call, gmmkl_error_note(call->ctx)));
}

static gmmkl_status return_details(gk_call *call, gmmkl_estimates result) {
  static const char *const names[] = {"estimate", "se", "lower", "upper", "n"};
  enum { FIGURES = GK_COUNT(names) };
  const size_t rows = result.count;
  const char **words = GK_NEW(call->ctx, const char *, 2 * rows);
  double *cells = GK_NEW(call->ctx, double, FIGURES * rows);
  gmmkl_column *columns = GK_NEW(call->ctx, gmmkl_column, FIGURES + 2);
  GK_TRY(call->ctx->status);
  for (size_t i = 0; i < rows; i++) {
    const gmmkl_estimate *e = &result.estimates[i];
    const double figures[FIGURES] = {e->estimate, e->se, e->lower, e->upper, e->n};
    words[i] = e->method;
    words[rows + i] = gmmkl_error_note(call->ctx);
    for (size_t j = 0; j < FIGURES; j++) cells[j * rows + i] = figures[j];
  }
  columns[0] = (gmmkl_column){"method", .words = words};
  for (size_t j = 0; j < FIGURES; j++)
    columns[j + 1] = (gmmkl_column){names[j], .numbers = cells + j * rows};
  columns[FIGURES + 1] = (gmmkl_column){"note", .words = words + rows};
  if (!call->matlab) return return_noted(call, (gmmkl_table){rows, FIGURES + 1, columns});
  return gk_return(call, NULL,
                   (gmmkl_item){GMMKL_ITEM_ROWS, .table = {rows, FIGURES + 2, columns}});
}

/* The numbers. Their details are Octave's second output, and replace them in R if asked for. */
static gmmkl_status return_estimates(gk_call *call, gmmkl_estimates result) {
  if (!call->matlab && gk_given(call->options, GK_DETAILS) &&
      gk_option_number(call->options, GK_DETAILS) != 0)
    return return_details(call, result);
  double *numbers = GK_NEW(call->ctx, double, result.count);
  const char **methods = result.count > 1 ? GK_NEW(call->ctx, const char *, result.count) : NULL;
  GK_TRY(call->ctx->status);
  for (size_t i = 0; i < result.count; i++) {
    numbers[i] = result.estimates[i].estimate;
    if (methods) methods[i] = result.estimates[i].method;
  }
  gmmkl_item item = gk_row_item(numbers, result.count);
  item.names = methods;
  GK_TRY(gk_return(call, NULL, item));
  return call->wanted > 1 ? return_details(call, result) : GMMKL_OK;
}

typedef gmmkl_status estimator(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                               const gmmkl_options *options, gmmkl_estimates *result);

static gmmkl_status estimate(gk_call *call, estimator *function) {
  if (call->wanted > 1) GK_TRY(gmmkl_set_number(call->ctx, call->options, "Details", 1));
  gmmkl_estimates result;
  GK_TRY(function(call->ctx, call->in[0].model, call->in[1].model, call->options, &result));
  return return_estimates(call, result);
}

static gmmkl_status kl(gk_call *call) { return estimate(call, gmmkl_kl); }

const gmmkl_call gk_call_kl = {kl,
                               "[d, info] = gmmkl (a, b, ...)",
                               GMMKL_JOB_KL,
                               .required = 2,
                               .arguments = {TWO_MODELS},
                               .positions = {"Method", "NumDraws"}};

static gmmkl_status similarity(gk_call *call) { return estimate(call, gmmkl_similarity); }

const gmmkl_call gk_call_similarity = {
    similarity,    "[s, info] = gmmsim (a, b, ...)", GMMKL_JOB_KL,
    .required = 2, .arguments = {TWO_MODELS},        .positions = {"Method", "NumDraws"}};

static gmmkl_status divergence(gk_call *call) { return estimate(call, gmmkl_divergence); }

const gmmkl_call gk_call_divergence = {divergence,
                                       "[d, info] = gmmdiv (a, b, measure, ...)",
                                       GMMKL_JOB_DIVERGENCE,
                                       .required = 2,
                                       .arguments = {TWO_MODELS},
                                       .positions = {"Measure", "Method", "NumDraws"}};

static gmmkl_status explain(gk_call *call) {
  gmmkl_table table;
  GK_TRY(gmmkl_explain(call->ctx, call->in[0].model, call->in[1].model, call->options, &table));
  if (!call->matlab) return return_noted(call, table);
  gmmkl_item parts = gk_table_item(table);
  gk_add(call, &parts, "note", gk_word_item(call, gmmkl_error_note(call->ctx)));
  return gk_return(call, NULL, parts);
}

const gmmkl_call gk_call_explain = {explain, "parts = gmmexplain (a, b, ...)", GMMKL_JOB_EXPLAIN,
                                    .required = 2, .arguments = {TWO_MODELS}};

static gmmkl_status kl_components(gk_call *call) {
  gk_argument *g = &call->in[1];
  if (!call->matlab && !g->given) GK_TRY(gk_read(call, GK_IN_MODEL, NULL, g));
  const gmmkl_model *f = call->in[0].model, *other = g->model ? g->model : f;
  double *out = NULL;
  GK_TRY(gk_return_array(call, NULL, gk_matrix_item(NULL, f->k, other->k, NULL), &out));
  return gmmkl_kl_components(call->ctx, f, other, out);
}

const gmmkl_call gk_call_kl_components = {
    kl_components, "K = gmmklcomponents (a, b)", GK_NO_OPTIONS,
    .required = 1, .arguments = {TWO_MODELS},    .positions = {"b"}};

static gmmkl_item parameters_item(gk_call *call, const gmmkl_model *numbers) {
  gmmkl_item item = gk_model_item(call, numbers);
  item.kind = GMMKL_ITEM_PARAMETERS;
  return item;
}

static gmmkl_status kl_gradient(gk_call *call) {
  gmmkl_gradient result;
  GK_TRY(
      gmmkl_kl_gradient(call->ctx, call->in[0].model, call->in[1].model, call->options, &result));
  GK_TRY(gk_return(call, NULL, parameters_item(call, &result.slope)));
  GK_TRY(gk_return(call, "kl", gk_number_item(call, result.kl)));
  return gk_return(call, "se", parameters_item(call, &result.se));
}

const gmmkl_call gk_call_kl_gradient = {
    kl_gradient,
    "[slope, d, se] = gmmklgradient (f, g, ...)",
    GMMKL_JOB_GRADIENT,
    .required = 2,
    .arguments = {{"f", "f", GK_IN_MODEL}, {"g", "g", GK_IN_MODEL}},
    .positions = {"Wrt"}};

static gmmkl_status entropy(gk_call *call) {
  gmmkl_estimate result;
  GK_TRY(gmmkl_entropy(call->ctx, call->in[0].model, call->options, &result));
  return return_estimates(call, (gmmkl_estimates){1, &result});
}

const gmmkl_call gk_call_entropy = {entropy, "[h, info] = gmmentropy (model, ...)",
                                    GMMKL_JOB_ENTROPY, .required = 1,
                                    .arguments = {{"model", "model", GK_IN_MODEL}}};

static gmmkl_status refuse_options(gk_call *call, const gk_option *ids, size_t count,
                                   const char *use) {
  for (size_t i = 0; i < count; i++)
    if (gk_given(call->options, ids[i]))
      return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "\"%s\" is for %s",
                     gk_option_name_in(call->ctx, GMMKL_JOB_MI, ids[i]), use);
  return GMMKL_OK;
}

static gmmkl_status mi_of_rows(gk_call *call) {
  const gk_argument *in = call->in;
  gmmkl_information *r = GK_NEW(call->ctx, gmmkl_information, 1);
  GK_TRY(refuse_options(call, (gk_option[]){GK_DRAWS, GK_TOL}, 2, "a model, not for rows"));
  GK_TRY(call->ctx->status);
  if (!call->matlab) in[0].data->label = "rows";
  GK_TRY(gmmkl_mi_data(call->ctx, in[0].data, &in[1].value, &in[2].value, call->options, r));
  const gmmkl_column columns[] = {
      {"estimate", .numbers = &r->estimate},
      {gk_spelled(call, "conf.low", "conf_low"), .numbers = &r->lower},
      {gk_spelled(call, "conf.high", "conf_high"), .numbers = &r->upper},
      {gk_spelled(call, "p.value", "p"), .numbers = &r->p_value}};
  gmmkl_table table;
  GK_TRY(gk_table_new(call->ctx, 1, columns, GK_COUNT(columns), &table));
  if (call->matlab) GK_TRY(gk_return(call, NULL, gk_number_item(call, r->estimate)));
  return gk_return(call, NULL, gk_table_item(table));
}

static gmmkl_status mi(gk_call *call) {
  const gk_argument *in = call->in;
  if (in[0].data) return mi_of_rows(call);
  GK_TRY(refuse_options(call, (gk_option[]){GK_WEIGHTS, GK_WEIGHT_TYPE, GK_LEVEL, GK_SERIAL}, 4,
                        "rows, not for a model"));
  call->options->job = GMMKL_JOB_ENTROPY;
  gmmkl_estimate result;
  GK_TRY(gmmkl_mi(call->ctx, in[0].model, &in[1].value, &in[2].value, call->options, &result));
  return return_estimates(call, (gmmkl_estimates){1, &result});
}

const gmmkl_call gk_call_mi = {mi,
                               "[i, info] = gmmmi (X, a, b, ...)",
                               GMMKL_JOB_MI,
                               .required = 2,
                               .arguments = {{"model", "X", GK_IN_SAMPLE_OR_MODEL},
                                             {"a", "a", GK_IN_VARIABLES},
                                             {"b", "b", GK_IN_VARIABLES}},
                               .positions = {"b"}};
