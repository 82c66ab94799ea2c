#include "../convert.h"
#include "../results.h"
#include "../samples.h"

#include <string.h>

static void body(host_call *call) {
  const gmmkl_model *a = to_model(call, call->args[0], "a");
  argument_list rest = name_arguments(call, 2, GMMKL_JOB_CONFINT, (const char *[]){"Level", NULL});
  const gmmkl_data data =
      to_data(call, call->args[1], "X", take_argument(&rest, "VariableNames"), a);
  const mxArray *args[] = {call->args[0], take_argument(&rest, "Fit")};
  mxArray *recalled = NULL;
  host_feval("__gmm_fitted_with__", args[1] ? 2 : 1, args, 1, &recalled);
  rest.items[rest.count++] = (named_argument){"Fit", recalled};
  gmmkl_options *fit_options = take_pooled_options(call, &rest);
  const double *covariance = NULL;
  gmmkl_table table;
  host_check(call, gmmkl_intervals(call->ctx, a, &data, to_options(call, GMMKL_JOB_CONFINT, &rest),
                                   fit_options, &table, call->wanted > 1 ? &covariance : NULL));
  call->out[0] = from_table(&table);
  if (!covariance) return;
  call->out[1] = new_matrix(call, table.rows, table.rows);
  memcpy(mxGetPr(call->out[1]), covariance, table.rows * table.rows * sizeof(double));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[t, V] = gmmconfint (a, X, level, ...)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
