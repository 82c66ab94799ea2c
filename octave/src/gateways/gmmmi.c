#include "../arguments.h"
#include "../compare.h"
#include "../convert.h"

static void body(host_call *call) {
  const gmmkl_model *model = to_model(call, call->args[0], "model");
  /* Options come in pairs, so the count tells a variable's name from an option's. */
  const bool has_b = call->count % 2 == 1;
  const gmmkl_value a = to_variables(call->args[1]);
  const gmmkl_value b =
      has_b && !mxIsEmpty(call->args[2]) ? to_variables(call->args[2]) : to_value(NULL);
  const argument_list rest = name_arguments(call, has_b ? 3 : 2, GMMKL_JOB_ENTROPY, NULL);
  gmmkl_estimate result;
  host_check(call, gmmkl_mi(call->ctx, model, &a, &b, to_options(call, GMMKL_JOB_ENTROPY, &rest),
                            &result));
  return_estimates(call, (gmmkl_estimates){1, &result});
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[i, info] = gmmmi (model, a, b, ...)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
