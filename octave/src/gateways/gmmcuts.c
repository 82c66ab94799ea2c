#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  gmmkl_table cuts;
  host_check(call, gmmkl_cuts(call->ctx, to_model(call, call->args[0], "a"), &cuts));
  call->out[0] = from_numbers(cuts.columns[0].numbers, 1, cuts.rows);
  if (call->wanted < 2) return;
  call->out[1] = mxCreateDoubleMatrix(2, (mwSize)cuts.rows, mxREAL);
  for (size_t i = 0; i < 2 * cuts.rows; i++)
    mxGetPr(call->out[1])[i] = cuts.columns[1 + i % 2].numbers[i / 2];
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {
      .body = body, .usage = "[x, pairs] = gmmcuts (a)", .required = 1, .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
