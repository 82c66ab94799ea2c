#include "../arguments.h"
#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  static const char *const positions[] = {"Method", "Prune", NULL};
  const gmmkl_model *a = to_model(call, call->args[0], "a");
  const gmmkl_value k = to_value(call->args[1]);
  const argument_list rest = name_arguments(call, 2, GMMKL_JOB_REDUCE, positions);
  const gmmkl_options *options = to_options(call, GMMKL_JOB_REDUCE, &rest);
  gmmkl_reduction result;
  host_check(call, gmmkl_reduce_by(call->ctx, a, &k, options, &result));
  call->out[0] = from_model(result.model);
  if (call->wanted > 1) call->out[1] = from_numbers(result.map, 1, a->k);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[m, map] = gmmreduce (a, k)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
