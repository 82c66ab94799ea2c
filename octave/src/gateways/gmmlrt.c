#include "../arguments.h"
#include "../convert.h"
#include "../results.h"
#include "../samples.h"

static void body(host_call *call) {
  static const char *const positions[] = {"K", "NumBootstraps", NULL};
  argument_list rest = name_arguments(call, 1, GMMKL_JOB_LRT, positions);
  const gmmkl_data x =
      to_data(call, call->args[0], "X", take_argument(&rest, "VariableNames"), NULL);
  gmmkl_options *options = NULL;
  gmmkl_option_info own;
  host_check(call, gmmkl_options_new(call->ctx, GMMKL_JOB_LRT, &options));
  for (size_t i = 0; gmmkl_option_at(GMMKL_JOB_LRT, i, &own); i++) {
    const gmmkl_value value = to_optional(take_argument(&rest, own.matlab_name));
    host_check(call, gmmkl_set(call->ctx, options, own.matlab_name, &value));
  }
  gmmkl_table table;
  host_check(call, gmmkl_lrt(call->ctx, &x, options, take_all_fit_options(call, &rest), &table));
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
