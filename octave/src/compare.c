#include "compare.h"

#include "arguments.h"
#include "convert.h"

static mxArray *from_details(const host_call *call, const gmmkl_estimates *result) {
  const char *fields[] = {"method", "estimate", "se", "lower", "upper", "n", "note"};
  enum { FIELDS = sizeof fields / sizeof *fields, NOTE = FIELDS - 1 };
  mxArray *info = mxCreateStructMatrix(1, (mwSize)result->count, FIELDS, fields);
  for (size_t i = 0; i < result->count; i++) {
    const gmmkl_estimate *one = &result->estimates[i];
    const double figures[] = {one->estimate, one->se, one->lower, one->upper, one->n};
    mxSetFieldByNumber(info, (mwIndex)i, 0, mxCreateString(one->method));
    for (int j = 1; j < NOTE; j++)
      mxSetFieldByNumber(info, (mwIndex)i, j, mxCreateDoubleScalar(figures[j - 1]));
    mxSetFieldByNumber(info, (mwIndex)i, NOTE, mxCreateString(gmmkl_error_note(call->ctx)));
  }
  return info;
}

void return_estimates(host_call *call, gmmkl_estimates result) {
  call->out[0] = mxCreateDoubleMatrix(1, (mwSize)result.count, mxREAL);
  for (size_t i = 0; i < result.count; i++) mxGetPr(call->out[0])[i] = result.estimates[i].estimate;
  if (call->wanted > 1) call->out[1] = from_details(call, &result);
}

void compare_models(host_call *call, gmmkl_job job, comparison *compare) {
  static const char *const positions[] = {"Measure", "Method", "NumDraws", NULL};
  const gmmkl_model *a = to_model(call, call->args[0], "a");
  const gmmkl_model *b = to_model(call, call->args[1], "b");
  const argument_list rest = name_arguments(call, 2, job, positions + (job == GMMKL_JOB_KL));
  gmmkl_options *options = to_options(call, job, &rest);
  if (call->wanted > 1) host_check(call, gmmkl_set_number(call->ctx, options, "Details", 1));

  gmmkl_estimates result;
  host_check(call, compare(call->ctx, a, b, options, &result));
  return_estimates(call, result);
}
