#include "../arguments.h"
#include "../convert.h"
#include "../results.h"
#include "../samples.h"

static mxArray *from_any_fit(const gmmkl_fit *fit) {
  return fit ? from_fit(fit) : mxCreateDoubleMatrix(0, 0, mxREAL);
}

/* `groups` is NULL for two samples. */
static mxArray *from_test(const gmmkl_test_result *test, mxArray *groups) {
  mxArray *stats = new_struct();
  put(stats, "measure", mxCreateString(test->measure));
  put_number(stats, "statistic", test->statistic);
  put_number(stats, "p", test->p_value);
  put_number(stats, "null_median", test->null_median);
  put(stats, "null", from_numbers(test->null, test->permutations, 1));
  if (test->aspects.rows > 0) put(stats, "aspects", from_table(&test->aspects));
  if (groups) {
    mxArray *fits = mxCreateCellMatrix((mwSize)test->groups, 1);
    for (size_t g = 0; g < test->groups; g++)
      mxSetCell(fits, (mwIndex)g, from_any_fit(test->fits[g]));
    put(stats, "groups", groups);
    put(stats, "fits", fits);
  } else {
    put(stats, "x_fit", from_any_fit(test->x_fit));
    put(stats, "y_fit", from_any_fit(test->y_fit));
  }
  return stats;
}

static void body(host_call *call) {
  static const char *const positions[] = {"K", "NumPermutations", NULL};
  const mxArray *second = call->args[1];
  if (has_option(call, "By"))
    host_fail(GMMKL_BAD_ARGUMENT, "a test takes \"Group\" and \"Subject\", not \"By\"");
  /* With groups, Y is [] or left out. */
  const bool grouped = has_option(call, "Group"),
             no_y = grouped && (mxIsChar(second) || mxGetM(second) == 1),
             two = !grouped || !(no_y || mxIsEmpty(second));
  argument_list rest = name_arguments(call, no_y ? 1 : 2, GMMKL_JOB_TEST, positions);
  const mxArray *names = take_argument(&rest, "VariableNames");
  const gmmkl_data x = to_data(call, call->args[0], "X", names, NULL),
                   y = two ? to_data(call, second, "Y", names, NULL) : x;
  mxArray *distinct = NULL;
  const gmmkl_labels *groups = take_labels(&rest, "Group", &distinct),
                     *subjects = take_labels(&rest, "Subject", NULL);
  const gmmkl_options *fit_options = take_pooled_options(call, &rest);
  const gmmkl_options *options = to_options(call, GMMKL_JOB_TEST, &rest);
  gmmkl_test_result test;
  host_check(call, gmmkl_test_study(call->ctx, &x, two ? &y : NULL, groups, subjects, options,
                                    fit_options, &test));
  call->out[0] = mxCreateDoubleScalar(test.p_value);
  if (call->wanted > 1) call->out[1] = from_test(&test, distinct);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[p, stats] = gmmtest (X, Y, k, ...)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
