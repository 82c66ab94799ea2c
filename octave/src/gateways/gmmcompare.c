#include "../arguments.h"
#include "../convert.h"
#include "../results.h"
#include "../samples.h"

static mxArray *from_comparison(const gmmkl_comparison *result) {
  const size_t d = result->variables.rows;
  mxArray *out = new_struct();
  put(out, "estimates", from_table(&result->estimates));
  put_number(out, "p", result->p_value);
  put(out, "x_fit", from_model(&result->fits[0]));
  put(out, "y_fit", from_model(&result->fits[1]));
  put(out, "components", from_table(&result->components));
  put(out, "variables", from_table(&result->variables));
  put_number(out, "level", result->level);
  put_number(out, "permutations", (double)result->permutations);
  put(out, "n", from_numbers(result->sizes, 1, 2));
  put(out, "x_points", from_numbers(result->points[0], result->point_counts[0], d));
  put(out, "y_points", from_numbers(result->points[1], result->point_counts[1], d));
  return out;
}

static void body(host_call *call) {
  static const char *const positions[] = {"K", "Level", NULL};
  argument_list rest = name_arguments(call, 2, GMMKL_JOB_COMPARE, positions);
  const mxArray *names = take_argument(&rest, "VariableNames");
  const gmmkl_data x = to_data(call, call->args[0], "X", names, NULL);
  const gmmkl_data y = to_data(call, call->args[1], "Y", names, NULL);
  const gmmkl_options *fit_options = take_pooled_options(call, &rest);
  const gmmkl_options *options = to_options(call, GMMKL_JOB_COMPARE, &rest);
  gmmkl_comparison result;
  host_check(call, gmmkl_compare(call->ctx, &x, &y, options, fit_options, &result));
  host_end_progress(call);
  if (call->wanted > 0) call->out[0] = from_comparison(&result);
  if (call->wanted == 1) return;
  mxArray *report = host_apply("__gmm_report__", from_comparison(&result));
  if (call->wanted > 1)
    call->out[1] = report;
  else
    mexPrintf("%s", to_word(report));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[result, report] = gmmcompare (X, Y, k, ...)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
