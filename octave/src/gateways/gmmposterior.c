#include "../evaluate.h"
#include "../results.h"

static void body(host_call *call) {
  const evaluation task = to_evaluation(call, GMMKL_JOB_DENSITY, NULL);
  call->out[0] = new_matrix(call, task.data.rows, gmmkl_class_count(task.model));
  gmmkl_evaluation wanted = {.posterior = mxGetPr(call->out[0])};
  if (call->wanted > 1) {
    call->out[1] = new_matrix(call, task.data.rows, 1);
    wanted.labels = mxGetPr(call->out[1]);
  }
  if (call->wanted > 2) {
    mxArray *log_density = new_matrix(call, task.data.rows, 1);
    call->out[2] = mxCreateDoubleScalar(0);
    if (call->wanted > 3) call->out[3] = log_density;
    wanted.log_density = mxGetPr(log_density);
    wanted.loglik = mxGetPr(call->out[2]);
  }
  host_check(call, gmmkl_evaluate(call->ctx, task.model, &task.data, task.options, &wanted));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[P, labels, loglik, logpdf] = gmmposterior (a, X)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 4};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
