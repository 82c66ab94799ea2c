#include "../evaluate.h"
#include "../results.h"

static void body(host_call *call) {
  const evaluation task = to_evaluation(call, GMMKL_JOB_DENSITY, NULL);
  call->out[0] = new_matrix(call, task.data.rows, task.model->k);
  const gmmkl_evaluation wanted = {.distances = mxGetPr(call->out[0])};
  host_check(call, gmmkl_evaluate(call->ctx, task.model, &task.data, task.options, &wanted));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {
      .body = body, .usage = "D = gmmmahal (a, X)", .required = 2, .variadic = true, .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
