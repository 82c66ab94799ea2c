/* Calls that build, check and store models. */
#include "bridge/call.h"

static gmmkl_status new_model(gk_call *call) {
  enum { WEIGHTS, MEANS, COVARIANCES, VARIANCES, SD, NAMES, NORMALIZE, NOISE, BOX };
  static const gmmkl_spread kinds[] = {GMMKL_COVARIANCES, GMMKL_VARIANCES, GMMKL_SD};
  const gk_argument *in = call->in;
  if (in[COVARIANCES].given + in[VARIANCES].given + in[SD].given != 1)
    return gk_fail(call->ctx, GMMKL_BAD_ARGUMENT, "give exactly one of %s, \"%s\" and \"%s\"",
                   gk_spelled(call, "\"covariances\"", "Sigma"), in[VARIANCES].label, in[SD].label);
  const size_t spread = in[SD].given ? SD : in[VARIANCES].given ? VARIANCES : COVARIANCES;
  const gmmkl_model_parts parts = {.weights = in[WEIGHTS].value,
                                   .means = in[MEANS].value,
                                   .spread = in[spread].value,
                                   .spread_kind = call->matlab && spread == COVARIANCES
                                                      ? GMMKL_SIGMA
                                                      : kinds[spread - COVARIANCES],
                                   .names = in[NAMES].value,
                                   .normalize = in[NORMALIZE].flag,
                                   .noise = in[NOISE].value,
                                   .noise_box = in[BOX].value};
  const gmmkl_model *model = NULL;
  GK_TRY(gmmkl_model_new(call->ctx, &parts, &model));
  return gk_return(call, NULL, gk_model_item(call, model));
}

const gmmkl_call gk_call_new_model = {new_model,
                                      "a = gmm (weights, mu, Sigma, ...)",
                                      GK_NO_OPTIONS,
                                      .required = 2,
                                      .arguments = {{"weights", "weights", GK_IN_VALUE},
                                                    {"means", "mu", GK_IN_VALUE},
                                                    {"covariances", "sigma", GK_IN_VALUE},
                                                    {"variances", "Variances", GK_IN_VALUE},
                                                    {"sd", "SD", GK_IN_VALUE},
                                                    {"names", "VariableNames", GK_IN_VALUE},
                                                    {"normalize", "Normalize", GK_IN_FLAG},
                                                    {"noise", "Noise", GK_IN_VALUE},
                                                    {"noise_box", "NoiseBox", GK_IN_VALUE}},
                                      .positions = {"sigma"}};

/* The model in its standard shapes, for the hosts' own code; as a fit, with its figures. */
static gmmkl_status checked(gk_call *call, gk_input_kind kind) {
  gk_argument *model = &call->in[0];
  model->label = call->in[1].word;
  GK_TRY(gk_read(call, kind, NULL, model));
  gmmkl_item item = gk_model_item(call, model->model);
  item.figures = model->figures;
  return gk_return(call, NULL, item);
}

#define LABELLED                                                                                   \
  {"model", "model", GK_IN_OBJECT}, { "label", "label", GK_IN_WORD }

static gmmkl_status check_model(gk_call *call) { return checked(call, GK_IN_MODEL); }

const gmmkl_call gk_call_check_model = {check_model, "m = __gmm_check__ (model, label)",
                                        GK_NO_OPTIONS, .required = 2, .arguments = {LABELLED}};

static gmmkl_status check_fit(gk_call *call) { return checked(call, GK_IN_FIT); }

const gmmkl_call gk_call_check_fit = {check_fit, NULL, GK_NO_OPTIONS, .required = 2,
                                      .arguments = {LABELLED}};

static gmmkl_status file_text(gk_call *call) {
  const char *text = NULL;
  GK_TRY(gmmkl_file_text(call->ctx, call->in[0].model, call->in[0].figures, &text));
  return gk_return(call, NULL, gk_word_item(call, text));
}

const gmmkl_call gk_call_file_text = {file_text, "text = __gmm_file_text__ (a)", GK_NO_OPTIONS,
                                      .required = 1, .arguments = {{"model", "a", GK_IN_FIT}}};

#define FROM_FILE                                                                                  \
  {"path", "path", GK_IN_WORD}, { "contents", "contents", GK_IN_OBJECT }

/* From a file's bytes to the number of them that come before the JSON. */
static gmmkl_status check_file_text(gk_call *call) {
  size_t length = 0, start = 0;
  const char *bytes = call->reader->bytes(call->reader->user, call->in[1].object, &length);
  GK_TRY(gmmkl_check_file_text(call->ctx, call->in[0].word, bytes, length, &start));
  return gk_return(call, NULL, gk_number_item(call, (double)start));
}

const gmmkl_call gk_call_check_file_text = {check_file_text,
                                            "skip = __gmm_check_text__ (path, bytes)",
                                            GK_NO_OPTIONS, .required = 2, .arguments = {FROM_FILE}};

static gmmkl_status read_file(gk_call *call) {
  const gmmkl_node document = gk_node_of(call, call->in[1].object);
  const gmmkl_model *model = NULL;
  gmmkl_figures *figures = GK_NEW(call->ctx, gmmkl_figures, 1);
  GK_TRY(call->ctx->status);
  GK_TRY(gmmkl_read_file(call->ctx, call->in[0].word, &document, &model, figures));
  gmmkl_item item = gk_model_item(call, model);
  item.figures = figures;
  return gk_return(call, NULL, item);
}

const gmmkl_call gk_call_read_file = {read_file, "a = __gmm_from_file__ (path, document)",
                                      GK_NO_OPTIONS, .required = 2, .arguments = {FROM_FILE}};
