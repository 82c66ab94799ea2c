#include "../arguments.h"
#include "../convert.h"
#include "../results.h"

static void body(host_call *call) {
  static const char *const positions[] = {"Measure", "Method", "NumDraws", NULL};
  const model_list x = to_models(call, call->args[0], "models");
  argument_list rest = name_arguments(call, 1, GMMKL_JOB_DIST, positions);
  const mxArray *against = take_argument(&rest, "Against");
  const model_list y = against ? to_models(call, against, "Against") : (model_list){0};
  const gmmkl_options *options = to_options(call, GMMKL_JOB_DIST, &rest);
  gmmkl_matrix matrix;
  host_check(call, gmmkl_dist(call->ctx, x.models, x.count, y.models, y.count, options, &matrix));
  call->out[0] = from_numbers(matrix.values, matrix.rows, matrix.columns);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "D = gmmdist (models, ...)",
                                       .required = 1,
                                       .variadic = true,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
