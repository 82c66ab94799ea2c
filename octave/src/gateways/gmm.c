#include "../arguments.h"
#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  argument_list rest = name_arguments(call, 3, GMMKL_JOB_DENSITY, NULL);
  const gmmkl_model_parts parts = {.weights = to_value(call->args[0]),
                                   .means = to_value(call->args[1]),
                                   .spread = to_value(call->args[2]),
                                   .spread_kind = GMMKL_SIGMA,
                                   .names = to_optional(take_argument(&rest, "VariableNames"))};
  refuse_other_arguments(&rest, "VariableNames");
  call->out[0] = from_model(new_model(call, &parts));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "a = gmm (weights, mu, Sigma)",
                                       .required = 3,
                                       .variadic = true,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
