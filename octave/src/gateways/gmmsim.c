#include "../compare.h"

static void body(host_call *call) { compare_models(call, GMMKL_JOB_KL, gmmkl_similarity); }

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[s, info] = gmmsim (a, b, ...)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
