#include "../arguments.h"
#include "../compare.h"
#include "../convert.h"

static void body(host_call *call) {
  const gmmkl_model *model = to_model(call, call->args[0], "model");
  const argument_list rest = name_arguments(call, 1, GMMKL_JOB_ENTROPY, NULL);
  gmmkl_estimate result;
  host_check(call,
             gmmkl_entropy(call->ctx, model, to_options(call, GMMKL_JOB_ENTROPY, &rest), &result));
  return_estimates(call, (gmmkl_estimates){1, &result});
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[h, info] = gmmentropy (model, ...)",
                                       .required = 1,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
