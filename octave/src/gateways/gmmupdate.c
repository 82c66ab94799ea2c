#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  const gmmkl_model *a = to_model(call, call->args[0], "a");
  const gmmkl_value z = to_value(call->args[1]);
  const gmmkl_linear_map map = {to_value(call->args[2]), .noise = to_value(call->args[3])};
  gmmkl_scaled_model result;
  host_check(call, gmmkl_observe(call->ctx, a, &z, &map, &result));
  call->out[0] = from_model(result.model);
  if (call->wanted > 1) call->out[1] = mxCreateDoubleScalar(result.log_evidence);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[m, logevidence] = gmmupdate (a, z, H, noise)",
                                       .required = 4,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
