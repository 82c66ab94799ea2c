#include "../arguments.h"
#include "../chunks.h"
#include "../convert.h"
#include "../results.h"

static void fit_groups(host_call *call, const gmmkl_data *data, const mxArray *by,
                       const gmmkl_options *options) {
  enum { MEMBERSHIP, NAMES, GROUPS, OUTPUTS };
  mxArray *out[OUTPUTS];
  host_feval("__gmm_groups__", 1, &by, OUTPUTS, out);
  const gmmkl_value membership = to_value(out[MEMBERSHIP]), names = to_value(out[NAMES]);
  const gmmkl_fit *fits = NULL;
  host_check(call, gmmkl_fit_groups(call->ctx, data, &membership, &names, options, &fits));
  call->out[0] = mxCreateCellMatrix((mwSize)names.count, 1);
  for (size_t i = 0; i < names.count; i++) mxSetCell(call->out[0], (mwIndex)i, from_fit(&fits[i]));
  if (call->wanted > 1) call->out[1] = out[GROUPS];
}

static void fit(host_call *call, const mxArray *by, const mxArray *names,
                const gmmkl_options *options) {
  const gmmkl_fit *result = NULL;
  if (is_chunks(call->args[0])) {
    if (by)
      host_fail(GMMKL_BAD_ARGUMENT, "\"By\" needs data in memory; fit each group's pieces in turn");
    result = fit_chunks(call, call->args[0], names, options);
  } else {
    const gmmkl_data data = to_data(call, call->args[0], "X", names, NULL);
    if (by)
      fit_groups(call, &data, by, options);
    else
      host_check(call, gmmkl_fit_data(call->ctx, &data, options, &result));
  }
  if (result) call->out[0] = from_fit(result);
}

static void body(host_call *call) {
  argument_list rest = name_fit_arguments(call->count - 1, call->args + 1);
  const mxArray *by = take_argument(&rest, "By"), *names = take_argument(&rest, "VariableNames");
  if (!by && call->wanted > 1)
    host_fail(GMMKL_BAD_ARGUMENT, "a second output needs the option \"By\"");
  fit(call, by, names, to_options(call, GMMKL_JOB_FIT, &rest));

  const mxArray *shown[] = {call->out[0], find_argument(&rest, "Display")};
  host_end_progress(call);
  /* Passing an array to Octave may move its numbers out, so the result is what comes back. */
  if (shown[1]) host_feval("__gmm_display__", 2, shown, 1, call->out);
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "a = gmmfit (X, k, ...)",
                                       .required = 1,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
