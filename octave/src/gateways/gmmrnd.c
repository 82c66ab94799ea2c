#include "../arguments.h"
#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  const gmmkl_model *a = to_model(call, call->args[0], "a");
  const gmmkl_value n = to_value(call->count > 1 ? call->args[1] : mxCreateDoubleScalar(1));
  const argument_list rest = name_arguments(call, 2, GMMKL_JOB_SAMPLE, NULL);
  const gmmkl_options *options = to_options(call, GMMKL_JOB_SAMPLE, &rest);
  size_t rows = 0;
  host_check(call, gmmkl_sample_size(call->ctx, a, &n, &rows));
  call->out[0] = new_matrix(call, rows, a->d);
  if (call->wanted > 1) call->out[1] = new_matrix(call, rows, 1);
  double *labels = call->wanted > 1 ? mxGetPr(call->out[1]) : NULL;
  host_check(call, gmmkl_sample(call->ctx, a, rows, options, mxGetPr(call->out[0]), labels));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[X, labels] = gmmrnd (a, n)",
                                       .required = 1,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
