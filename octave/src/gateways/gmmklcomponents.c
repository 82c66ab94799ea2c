#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  if (call->count > 2) host_fail(GMMKL_BAD_ARGUMENT, "there are no options: give one model or two");
  const gmmkl_model *a = to_model(call, call->args[0], "a");
  const gmmkl_model *b = call->count > 1 ? to_model(call, call->args[1], "b") : a;
  call->out[0] = new_matrix(call, a->k, b->k);
  host_check(call, gmmkl_kl_components(call->ctx, a, b, mxGetPr(call->out[0])));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "K = gmmklcomponents (a, b)",
                                       .required = 1,
                                       .variadic = true,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
