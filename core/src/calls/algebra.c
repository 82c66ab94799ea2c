/* Calls that make one model from others. */
#include "bridge/call.h"

static gmmkl_status return_model(gk_call *call, const gmmkl_model *model) {
  return gk_return(call, NULL, gk_model_item(call, model));
}

static gmmkl_status return_scaled(gk_call *call, gmmkl_scaled_model scaled) {
  GK_TRY(return_model(call, scaled.model));
  return gk_return(call, "log_evidence", gk_number_item(call, scaled.log_evidence));
}

static gmmkl_status marginal(gk_call *call) {
  const gmmkl_model *result = NULL;
  GK_TRY(gmmkl_marginal(call->ctx, call->in[0].model, &call->in[1].value, &result));
  return return_model(call, result);
}

const gmmkl_call gk_call_marginal = {
    marginal, "m = gmmmarginal (a, variables)", GK_NO_OPTIONS, .required = 2,
    .arguments = {{"model", "a", GK_IN_MODEL}, {"variables", "variables", GK_IN_VARIABLES}}};

/* Octave may leave out the variables, and then the values stand in their place. */
static gmmkl_status conditional(gk_call *call) {
  enum { MODEL, VARIABLES, VALUES };
  gk_argument *in = call->in;
  if (call->matlab && !in[VALUES].given) {
    in[VALUES].object = in[VARIABLES].object;
    in[VARIABLES].value.kind = GMMKL_ABSENT;
    GK_TRY(gk_read(call, GK_IN_VALUE, NULL, &in[VALUES]));
  }
  const gmmkl_model *result = NULL;
  GK_TRY(gmmkl_conditional(call->ctx, in[MODEL].model, &in[VARIABLES].value, &in[VALUES].value,
                           &result));
  return return_model(call, result);
}

const gmmkl_call gk_call_conditional = {conditional,
                                        "m = gmmconditional (a, variables, values)",
                                        GK_NO_OPTIONS,
                                        .required = 2,
                                        .arguments = {{"model", "a", GK_IN_MODEL},
                                                      {"variables", "variables", GK_IN_VARIABLES},
                                                      {"given", "values", GK_IN_VALUE}},
                                        .positions = {"values"}};

static gmmkl_status moments(gk_call *call) {
  const gmmkl_model *result = NULL;
  GK_TRY(gmmkl_moments(call->ctx, call->in[0].model, &result));
  return return_model(call, result);
}

const gmmkl_call gk_call_moments = {moments, "m = gmmmoments (a)", GK_NO_OPTIONS, .required = 1,
                                    .arguments = {{"model", "a", GK_IN_MODEL}}};

static gmmkl_status affine(gk_call *call) {
  enum { MODEL, MATRIX, NOISE, ROWS, COLUMNS, SHIFT };
  const gk_argument *in = call->in;
  const gmmkl_linear_map map = {in[MATRIX].value, in[NOISE].value, in[ROWS].value,
                                in[COLUMNS].value};
  const gmmkl_model *result = NULL;
  GK_TRY(gmmkl_affine(call->ctx, in[MODEL].model, &map, &in[SHIFT].value, &result));
  return return_model(call, result);
}

const gmmkl_call gk_call_affine = {affine,
                                   "m = gmmaffine (a, A, b, noise, ...)",
                                   GK_NO_OPTIONS,
                                   .required = 2,
                                   .arguments = {{"model", "a", GK_IN_MODEL},
                                                 {"A", "A", GK_IN_VALUE},
                                                 {"noise", "Noise", GK_IN_VALUE},
                                                 {"rows", "VariableNames", GK_IN_VALUE},
                                                 {"columns", NULL, GK_IN_VALUE},
                                                 {"b", "b", GK_IN_VALUE}},
                                   .positions = {"b", "Noise"}};

static gmmkl_status observe(gk_call *call) {
  enum { MODEL, Z, MATRIX, NOISE, ROWS, COLUMNS };
  const gk_argument *in = call->in;
  const gmmkl_linear_map map = {in[MATRIX].value, in[NOISE].value, in[ROWS].value,
                                in[COLUMNS].value};
  gmmkl_scaled_model result;
  GK_TRY(gmmkl_observe(call->ctx, in[MODEL].model, &in[Z].value, &map, &result));
  return return_scaled(call, result);
}

const gmmkl_call gk_call_observe = {observe, "[m, logevidence] = gmmupdate (a, z, H, noise)",
                                    GK_NO_OPTIONS, .required = 4,
                                    .arguments = {{"model", "a", GK_IN_MODEL},
                                                  {"z", "z", GK_IN_VALUE},
                                                  {"H", "H", GK_IN_VALUE},
                                                  {"noise", "noise", GK_IN_VALUE},
                                                  {"rows", NULL, GK_IN_VALUE},
                                                  {"columns", NULL, GK_IN_VALUE}}};

static gmmkl_status mix(gk_call *call) {
  const gk_argument *in = call->in;
  const gmmkl_model *result = NULL;
  GK_TRY(gmmkl_mix(call->ctx, in[0].models, in[0].count, &in[1].value, &result));
  return return_model(call, result);
}

const gmmkl_call gk_call_mix = {
    mix,
    "m = gmmmix (models, weights)",
    GK_NO_OPTIONS,
    .required = 1,
    .arguments = {{"models", "models", GK_IN_MODELS}, {"weights", "weights", GK_IN_VALUE}},
    .positions = {"weights"}};

static gmmkl_status product(gk_call *call) {
  gmmkl_scaled_model result;
  GK_TRY(gmmkl_product(call->ctx, call->in[0].model, call->in[1].model, &result));
  return return_scaled(call, result);
}

const gmmkl_call gk_call_product = {
    product, "[m, logevidence] = gmmproduct (a, b)", GK_NO_OPTIONS, .required = 2,
    .arguments = {{"f", "a", GK_IN_MODEL}, {"g", "b", GK_IN_MODEL}}};

static gmmkl_status reduce(gk_call *call) {
  const gmmkl_model *model = call->in[0].model;
  gmmkl_reduction result;
  GK_TRY(gmmkl_reduce_by(call->ctx, model, &call->in[1].value, call->options, &result));
  GK_TRY(return_model(call, result.model));
  return gk_return(call, "map", gk_whole(gk_row_item(result.map, model->k)));
}

const gmmkl_call gk_call_reduce = {
    reduce,
    "[m, map] = gmmreduce (a, k, ...)",
    GMMKL_JOB_REDUCE,
    .required = 1,
    .arguments = {{"model", "a", GK_IN_MODEL}, {"k", "k", GK_IN_VALUE}},
    .positions = {"k", "Method", "Prune"}};
