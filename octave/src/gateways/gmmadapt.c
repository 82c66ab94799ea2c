#include "../convert.h"
#include "../results.h"
#include "../samples.h"

static mxArray *from_adapted(const gmmkl_adapted *adapted) {
  mxArray *result = from_model(&adapted->model);
  mxDestroyArray(mxGetField(result, 0, "NumObservations"));
  mxSetField(result, 0, "NumObservations", mxCreateDoubleScalar(adapted->n));
  return result;
}

static void body(host_call *call) {
  const gmmkl_model *a = to_model(call, call->args[0], "a");
  argument_list rest =
      name_arguments(call, 2, GMMKL_JOB_ADAPT, (const char *[]){"Relevance", NULL});
  const mxArray *labels = take_argument(&rest, "By");
  const gmmkl_data data =
      to_data(call, call->args[1], "X", take_argument(&rest, "VariableNames"), a);
  if (!labels && call->wanted > 1)
    host_fail(GMMKL_BAD_ARGUMENT, "a second output needs the option \"By\"");
  mxArray *groups = NULL;
  const gmmkl_labels by = labels ? to_labels(labels, "By", &groups) : (gmmkl_labels){0};
  const gmmkl_adapted *results = NULL;
  host_check(call, gmmkl_adapt(call->ctx, a, &data, labels ? &by : NULL,
                               to_options(call, GMMKL_JOB_ADAPT, &rest), &results));
  call->out[0] = labels ? mxCreateCellMatrix((mwSize)by.names.count, 1) : from_adapted(results);
  for (size_t i = 0; i < by.names.count; i++)
    mxSetCell(call->out[0], (mwIndex)i, from_adapted(&results[i]));
  if (call->wanted > 1) call->out[1] = groups;
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "b = gmmadapt (a, X, relevance, ...)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
