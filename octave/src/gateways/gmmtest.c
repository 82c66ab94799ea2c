#include "../arguments.h"
#include "../convert.h"
#include "../results.h"
#include "../samples.h"

static mxArray *from_test(const gmmkl_test_result *test) {
  mxArray *stats = new_struct();
  put(stats, "measure", mxCreateString(test->measure));
  put_number(stats, "statistic", test->statistic);
  put_number(stats, "p", test->p_value);
  put_number(stats, "null_median", test->null_median);
  put(stats, "null", from_numbers(test->null, test->permutations, 1));
  put(stats, "x_fit", from_fit(test->x_fit));
  put(stats, "y_fit", from_fit(test->y_fit));
  return stats;
}

static void body(host_call *call) {
  static const char *const positions[] = {"K", NULL};
  argument_list rest = name_arguments(call, 2, GMMKL_JOB_TEST, positions);
  const mxArray *names = take_argument(&rest, "VariableNames");
  const gmmkl_data x = to_data(call, call->args[0], "X", names, NULL);
  const gmmkl_data y = to_data(call, call->args[1], "Y", names, NULL);
  const gmmkl_options *fit_options = take_pooled_options(call, &rest);
  const gmmkl_options *options = to_options(call, GMMKL_JOB_TEST, &rest);
  gmmkl_test_result test;
  host_check(call, gmmkl_test(call->ctx, &x, &y, options, fit_options, &test));
  call->out[0] = mxCreateDoubleScalar(test.p_value);
  if (call->wanted > 1) call->out[1] = from_test(&test);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[p, stats] = gmmtest (X, Y, k, ...)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
