#include "../arguments.h"
#include "../convert.h"
#include "../results.h"
#include "../samples.h"

static void body(host_call *call) {
  static const char *const positions[] = {"K", "NumBootstraps", NULL};
  argument_list rest = name_arguments(call, 1, GMMKL_JOB_LRT, positions);
  const gmmkl_data x =
      to_data(call, call->args[0], "X", take_argument(&rest, "VariableNames"), NULL);
  const gmmkl_options *fit_options = take_pooled_options(call, &rest);
  const gmmkl_options *options = to_options(call, GMMKL_JOB_LRT, &rest);
  gmmkl_table table;
  host_check(call, gmmkl_lrt(call->ctx, &x, options, fit_options, &table));
  call->out[0] = from_table(&table);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "steps = gmmlrt (X, k, ...)",
                                       .required = 1,
                                       .variadic = true,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
