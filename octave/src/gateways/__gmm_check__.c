#include "../convert.h"
#include "../results.h"

/* Checks a model for a function written in Octave, and gives it with a Sigma per component. */
static void body(host_call *call) {
  const char *label = to_word(call->args[1]);
  call->out[0] = from_model(to_model(call, call->args[0], label ? label : "a"));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {
      .body = body, .usage = "m = __gmm_check__ (model, label)", .required = 2, .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
