#include "../arguments.h"
#include "../convert.h"
#include "../results.h"

static mxArray *from_parameters(const gmmkl_model *numbers) {
  static const char *const fields[] = {"ComponentProportion", "mu", "Sigma"};
  const mxArray *model = from_model(numbers);
  mxArray *result = new_struct();
  for (size_t i = 0; i < 3; i++)
    put(result, fields[i], mxDuplicateArray(mxGetField(model, 0, fields[i])));
  return result;
}

static void body(host_call *call) {
  const gmmkl_model *f = to_model(call, call->args[0], "f");
  const gmmkl_model *g = to_model(call, call->args[1], "g");
  const argument_list rest =
      name_arguments(call, 2, GMMKL_JOB_GRADIENT, (const char *[]){"Wrt", NULL});
  gmmkl_gradient result;
  host_check(call, gmmkl_kl_gradient(call->ctx, f, g, to_options(call, GMMKL_JOB_GRADIENT, &rest),
                                     &result));
  call->out[0] = from_parameters(&result.slope);
  if (call->wanted > 1) call->out[1] = mxCreateDoubleScalar(result.kl);
  if (call->wanted > 2) call->out[2] = from_parameters(&result.se);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[slope, d, se] = gmmklgradient (f, g, ...)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 3};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
