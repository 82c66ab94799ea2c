#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  const gmmkl_model *result = NULL;
  host_check(call, gmmkl_moments(call->ctx, to_model(call, call->args[0], "a"), &result));
  call->out[0] = from_model(result);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {
      .body = body, .usage = "m = gmmmoments (a)", .required = 1, .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
