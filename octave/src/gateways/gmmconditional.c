#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  if (call->count > 3)
    host_fail(GMMKL_BAD_ARGUMENT, "too many arguments; give the variables and the values as lists");
  const gmmkl_model *a = to_model(call, call->args[0], "a");
  const gmmkl_value variables = call->count > 2 ? to_variables(call->args[1]) : to_value(NULL);
  const gmmkl_value values = to_value(call->args[call->count - 1]);
  const gmmkl_model *result = NULL;
  host_check(call, gmmkl_conditional(call->ctx, a, &variables, &values, &result));
  call->out[0] = from_model(result);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "m = gmmconditional (a, variables, values)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
