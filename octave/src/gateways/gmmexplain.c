#include "../arguments.h"
#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  const gmmkl_model *a = to_model(call, call->args[0], "a");
  const gmmkl_model *b = to_model(call, call->args[1], "b");
  const argument_list rest = name_arguments(call, 2, GMMKL_JOB_EXPLAIN, NULL);
  const gmmkl_options *options = to_options(call, GMMKL_JOB_EXPLAIN, &rest);
  gmmkl_table parts;
  host_check(call, gmmkl_explain(call->ctx, a, b, options, &parts));
  call->out[0] = from_table(&parts);
  put(call->out[0], "note", mxCreateString(gmmkl_error_note(call->ctx)));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "parts = gmmexplain (a, b, ...)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
