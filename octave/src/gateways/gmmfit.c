#include "../arguments.h"
#include "../chunks.h"
#include "../convert.h"
#include "../results.h"

#include <strings.h>

typedef struct {
  const mxArray *by, *names;
  const char *display;
  const gmmkl_options *options;
} request;

/* Converts a fit, and prints what the option "Display" asks for. */
static mxArray *present(host_call *call, const request *asked, const gmmkl_fit *fit) {
  const bool each = asked->display && strcasecmp(asked->display, "iter") == 0;
  const bool last = asked->display && strcasecmp(asked->display, "off") != 0;
  host_end_progress(call);
  for (size_t i = 0; each && i <= fit->iterations; i++)
    mexPrintf("iteration %zu, log-likelihood %.10g\n", i, fit->trace[i]);
  if (last) mexPrintf("%zu iterations, log-likelihood %.10g\n", fit->iterations, fit->loglik);
  return from_fit(fit);
}

static void fit_groups(host_call *call, const request *asked) {
  enum { MEMBERSHIP, NAMES, GROUPS, OUTPUTS };
  if (is_chunks(call->args[0]))
    host_fail(GMMKL_BAD_ARGUMENT, "\"By\" needs data in memory; fit each group's pieces in turn");
  const gmmkl_data data = to_data(call, call->args[0], "X", asked->names, NULL);
  mxArray *out[OUTPUTS];
  host_feval("__gmm_groups__", 1, &asked->by, OUTPUTS, out);
  const gmmkl_value membership = to_value(out[MEMBERSHIP]), names = to_value(out[NAMES]);
  const gmmkl_fit *fits = NULL;
  host_check(call, gmmkl_fit_groups(call->ctx, &data, &membership, &names, asked->options, &fits));
  call->out[0] = mxCreateCellMatrix((mwSize)names.count, 1);
  for (size_t i = 0; i < names.count; i++)
    mxSetCell(call->out[0], (mwIndex)i, present(call, asked, &fits[i]));
  if (call->wanted > 1) call->out[1] = out[GROUPS];
}

static const gmmkl_fit *fit_one(host_call *call, const request *asked) {
  if (call->wanted > 1) host_fail(GMMKL_BAD_ARGUMENT, "a second output needs the option \"By\"");
  if (is_chunks(call->args[0]))
    return fit_chunks(call, call->args[0], asked->names, asked->options);
  const gmmkl_data data = to_data(call, call->args[0], "X", asked->names, NULL);
  const gmmkl_fit *fit = NULL;
  host_check(call, gmmkl_fit_data(call->ctx, &data, asked->options, &fit));
  return fit;
}

static void body(host_call *call) {
  argument_list rest = name_fit_arguments(call->count - 1, call->args + 1);
  request asked = {.display = to_word(find_argument(&rest, "Display"))};
  asked.by = take_argument(&rest, "By");
  asked.names = take_argument(&rest, "VariableNames");
  asked.options = to_options(call, GMMKL_JOB_FIT, &rest);
  if (asked.by)
    fit_groups(call, &asked);
  else
    call->out[0] = present(call, &asked, fit_one(call, &asked));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "a = gmmfit (X, k, ...)",
                                       .required = 1,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
