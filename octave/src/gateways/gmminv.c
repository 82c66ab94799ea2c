#include "../evaluate.h"

static void body(host_call *call) { evaluate_tail(call, gmmkl_quantile); }

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {
      .body = body, .usage = "x = gmminv (a, p)", .required = 2, .variadic = true, .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
