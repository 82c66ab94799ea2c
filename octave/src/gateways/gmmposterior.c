#include "../evaluate.h"
#include "../results.h"

static void body(host_call *call) {
  const evaluation task = to_evaluation(call);
  call->out[0] = new_matrix(call, task.data.rows, task.model->k);
  if (call->wanted > 1) call->out[1] = new_matrix(call, task.data.rows, 1);
  double *labels = call->wanted > 1 ? mxGetPr(call->out[1]) : NULL;
  host_check(call, gmmkl_posterior(call->ctx, task.model, &task.data, task.options,
                                   mxGetPr(call->out[0]), labels));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[P, labels] = gmmposterior (a, X)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
