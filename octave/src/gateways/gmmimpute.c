#include "../evaluate.h"
#include "../results.h"

#include <string.h>

static void body(host_call *call) {
  static const char *const positions[] = {"NumDraws", NULL};
  const evaluation task = to_evaluation(call, GMMKL_JOB_IMPUTE, positions);
  gmmkl_imputation filled;
  host_check(call, gmmkl_impute(call->ctx, task.model, &task.data, task.options, &filled));
  const size_t rows = task.data.rows, width = task.data.d, d = task.model->d;
  const size_t copies = filled.draws ? filled.draws : 1, bytes = rows * sizeof(double);
  mxArray *out = new_matrix(call, rows * width, copies);
  for (size_t copy = 0; rows > 0 && copy < copies; copy++) {
    double *page = mxGetPr(out) + copy * rows * width;
    for (size_t j = 0; j < width; j++) memcpy(page + j * rows, task.data.columns[j], bytes);
    for (size_t j = 0; j < d; j++)
      memcpy(page + filled.columns[j] * rows, filled.values + (copy * d + j) * rows, bytes);
  }
  const mwSize dims[] = {(mwSize)mxGetM(call->args[1]), (mwSize)mxGetN(call->args[1]),
                         (mwSize)copies};
  mxSetDimensions(out, dims, copies > 1 ? 3 : 2);
  call->out[0] = out;
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "Y = gmmimpute (a, X, draws)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
