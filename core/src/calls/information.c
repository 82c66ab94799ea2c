/* Calls for entropy and mutual information. */
#include "calls/estimates.h"

static gmmkl_status entropy(gk_call *call) {
  gmmkl_estimate result;
  GK_TRY(gmmkl_entropy(call->ctx, call->in[0].model, call->options, &result));
  return gk_return_estimates(call, (gmmkl_estimates){1, &result});
}

const gmmkl_call gk_call_entropy = {entropy, "[h, info] = gmmentropy (model, ...)",
                                    GMMKL_JOB_ENTROPY, .required = 1,
                                    .arguments = {{"model", "model", GK_IN_MODEL}}};

static gmmkl_status mi(gk_call *call) {
  const gk_argument *in = call->in;
  gmmkl_estimate result;
  GK_TRY(gmmkl_mi(call->ctx, in[0].model, &in[1].value, &in[2].value, call->options, &result));
  return gk_return_estimates(call, (gmmkl_estimates){1, &result});
}

const gmmkl_call gk_call_mi = {mi,
                               "[i, info] = gmmmi (model, a, b, ...)",
                               GMMKL_JOB_ENTROPY,
                               .required = 2,
                               .arguments = {{"model", "model", GK_IN_MODEL},
                                             {"a", "a", GK_IN_VARIABLES},
                                             {"b", "b", GK_IN_VARIABLES}},
                               .positions = {"b"}};
