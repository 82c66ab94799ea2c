#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  const gmmkl_model *a = to_model(call, call->args[0], "a"),
                    *b = to_model(call, call->args[1], "b");
  gmmkl_scaled_model result;
  host_check(call, gmmkl_product(call->ctx, a, b, &result));
  call->out[0] = from_model(result.model);
  if (call->wanted > 1) call->out[1] = mxCreateDoubleScalar(result.log_evidence);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {
      .body = body, .usage = "[m, logevidence] = gmmproduct (a, b)", .required = 2, .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
