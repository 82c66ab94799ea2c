#include "../evaluate.h"

static void body(host_call *call) { evaluate_tail(call, gmmkl_cdf); }

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {
      .body = body, .usage = "p = gmmcdf (a, x)", .required = 2, .variadic = true, .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
