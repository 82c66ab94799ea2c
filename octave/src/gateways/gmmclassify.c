#include "../arguments.h"
#include "../convert.h"
#include "../results.h"

/* The groups' numbers of rows, or an absent value unless every model has one. */
static gmmkl_value group_sizes(const mxArray *fits, size_t count) {
  double *sizes = mxCalloc(count + 1, sizeof *sizes);
  for (size_t i = 0; i < count; i++) {
    const mxArray *fit = mxIsCell(fits) ? mxGetCell(fits, (mwIndex)i) : fits;
    const mwIndex index = mxIsCell(fits) ? 0 : (mwIndex)i;
    const gmmkl_value size =
        to_value(mxIsStruct(fit) ? mxGetField(fit, index, "NumObservations") : NULL);
    if (size.kind != GMMKL_NUMBERS || size.count != 1) return to_value(NULL);
    sizes[i] = size.numbers[0];
  }
  return (gmmkl_value){GMMKL_NUMBERS, count, .numbers = sizes};
}

static void body(host_call *call) {
  const model_list fits = to_models(call, call->args[0], "fits");
  argument_list rest = name_arguments(call, 2, GMMKL_JOB_DENSITY, NULL);
  const gmmkl_data data =
      to_data(call, call->args[1], "X", take_argument(&rest, "VariableNames"), fits.models[0]);
  const mxArray *given = take_argument(&rest, "Priors");
  const gmmkl_value priors = given ? to_value(given) : group_sizes(call->args[0], fits.count);
  const gmmkl_options *options = to_options(call, GMMKL_JOB_DENSITY, &rest);
  call->out[0] = new_matrix(call, data.rows, 1);
  if (call->wanted > 1) call->out[1] = new_matrix(call, data.rows, fits.count);
  double *posterior = call->wanted > 1 ? mxGetPr(call->out[1]) : NULL;
  host_check(call, gmmkl_discriminate(call->ctx, fits.models, fits.count, &priors, &data, options,
                                      posterior, mxGetPr(call->out[0])));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "[labels, P] = gmmclassify (fits, X)",
                                       .required = 2,
                                       .variadic = true,
                                       .outputs = 2};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
