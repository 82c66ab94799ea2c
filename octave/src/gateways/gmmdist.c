#include "../arguments.h"
#include "../convert.h"
#include "../results.h"
#include "../samples.h"

static gmmkl_matrix from_samples(host_call *call, argument_list *rest,
                                 const gmmkl_labels *samples) {
  const gmmkl_data x =
      to_data(call, call->args[0], "X", take_argument(rest, "VariableNames"), NULL);
  const gmmkl_options *fit_options = take_pooled_options(call, rest);
  const gmmkl_options *options = to_options(call, GMMKL_JOB_DIST, rest);
  gmmkl_matrix matrix;
  host_check(call, gmmkl_dist_data(call->ctx, &x, samples, options, fit_options, &matrix));
  return matrix;
}

static gmmkl_matrix from_models(host_call *call, argument_list *rest) {
  if (call->wanted > 1) host_fail(GMMKL_BAD_ARGUMENT, "a second output needs the option \"By\"");
  const model_list x = to_models(call, call->args[0], "models");
  const mxArray *against = take_argument(rest, "Against");
  const model_list y = against ? to_models(call, against, "Against") : (model_list){0};
  const gmmkl_options *options = to_options(call, GMMKL_JOB_DIST, rest);
  gmmkl_matrix matrix;
  host_check(call, gmmkl_dist(call->ctx, x.models, x.count, y.models, y.count, options, &matrix));
  return matrix;
}

static void body(host_call *call) {
  static const char *const positions[] = {"Measure", "Method", "NumDraws", NULL};
  argument_list rest = name_arguments(call, 1, GMMKL_JOB_DIST, positions);
  mxArray *distinct = NULL;
  const gmmkl_labels *samples = take_labels(&rest, "By", &distinct);
  const gmmkl_matrix matrix =
      samples ? from_samples(call, &rest, samples) : from_models(call, &rest);
  call->out[0] = from_numbers(matrix.values, matrix.rows, matrix.columns);
  if (call->wanted > 1) call->out[1] = distinct;
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "D = gmmdist (models, ...)",
                                       .required = 1,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
