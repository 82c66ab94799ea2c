#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  if (call->count > 2)
    host_fail(GMMKL_BAD_ARGUMENT, "too many arguments; give the models in one cell array");
  const model_list list = to_models(call, call->args[0], "models");
  const gmmkl_value weights = to_optional(call->count > 1 ? call->args[1] : NULL);
  const gmmkl_model *result = NULL;
  host_check(call, gmmkl_mix(call->ctx, list.models, list.count, &weights, &result));
  call->out[0] = from_model(result);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "m = gmmmix (models, weights)",
                                       .required = 1,
                                       .variadic = true,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
