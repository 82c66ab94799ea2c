#include "../arguments.h"
#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  const gmmkl_model *a = to_model(call, call->args[0], "a"), *result = NULL;
  size_t named = 2;
  while (named < 4 && named < call->count && !mxIsChar(call->args[named])) named++;
  argument_list rest = name_arguments(call, named, GMMKL_JOB_COUNT, NULL);
  const mxArray *shift = named > 2 ? call->args[2] : NULL;
  const mxArray *noise = named > 3 ? call->args[3] : take_argument(&rest, "Noise");
  const gmmkl_value b = to_optional(shift);
  const gmmkl_linear_map map = {to_value(call->args[1]), to_optional(noise),
                                .row_names = to_optional(take_argument(&rest, "VariableNames"))};
  refuse_other_arguments(&rest, named > 3 ? "VariableNames" : "Noise\" and \"VariableNames");
  host_check(call, gmmkl_affine(call->ctx, a, &map, &b, &result));
  call->out[0] = from_model(result);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "m = gmmaffine (a, A, b, noise)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
