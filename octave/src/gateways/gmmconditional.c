#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  const gmmkl_model *a = to_model(call, call->args[0], "a");
  const gmmkl_value variables = to_variables(call->args[1]);
  const gmmkl_value values = to_value(call->args[2]);
  const gmmkl_model *result = NULL;
  host_check(call, gmmkl_conditional(call->ctx, a, &variables, &values, &result));
  call->out[0] = from_model(result);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "m = gmmconditional (a, variables, values)",
                                       .required = 3,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
