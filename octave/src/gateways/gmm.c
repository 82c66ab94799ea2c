#include "../arguments.h"
#include "../convert.h"
#include "../results.h"

static bool is_true(host_call *call, const mxArray *array, const char *name) {
  const gmmkl_value value = to_value(array);
  const double flag = value.kind == GMMKL_NUMBERS && value.count == 1 ? value.numbers[0] : -1;
  if (array && flag != 0 && flag != 1)
    host_refuse(call, GMMKL_BAD_ARGUMENT, name, "true or false", describe(array));
  return flag == 1;
}

/* The third argument, unless an option takes its place. */
static void take_spread(const mxArray *sigma, argument_list *rest, gmmkl_model_parts *parts) {
  const mxArray *variances = take_argument(rest, "Variances"), *sd = take_argument(rest, "SD");
  const bool named = variances || sd;
  if ((variances && sd) || (named ? sigma && !mxIsEmpty(sigma) : !sigma))
    host_fail(GMMKL_BAD_ARGUMENT, "give exactly one of Sigma, \"Variances\" and \"SD\"");
  parts->spread = to_value(variances ? variances : sd ? sd : sigma);
  parts->spread_kind = variances ? GMMKL_VARIANCES : sd ? GMMKL_SD : GMMKL_SIGMA;
}

static void body(host_call *call) {
  const bool has_sigma = call->count == 3 || !mxIsChar(call->args[2]);
  argument_list rest = name_arguments(call, has_sigma ? 3 : 2, GMMKL_JOB_DENSITY, NULL);
  gmmkl_model_parts parts = {.weights = to_value(call->args[0]),
                             .means = to_value(call->args[1]),
                             .names = to_optional(take_argument(&rest, "VariableNames")),
                             .noise = to_optional(take_argument(&rest, "Noise")),
                             .noise_box = to_optional(take_argument(&rest, "NoiseBox")),
                             .normalize =
                                 is_true(call, take_argument(&rest, "Normalize"), "Normalize")};
  take_spread(has_sigma ? call->args[2] : NULL, &rest, &parts);
  refuse_other_arguments(
      &rest, "VariableNames\", \"Variances\", \"SD\", \"Normalize\", \"Noise\" and \"NoiseBox");
  call->out[0] = from_model(new_model(call, &parts));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {.body = body,
                                       .usage = "a = gmm (weights, mu, Sigma)",
                                       .required = 3,
                                       .variadic = true,
                                       .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
