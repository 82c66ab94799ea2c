#include "samples.h"

#include "convert.h"

static bool is_two_vectors(const host_call *call, const mxArray *weights) {
  return weights && mxIsCell(weights) && mxGetNumberOfElements(weights) == 2 && call->count > 1 &&
         !mxIsChar(call->args[1]);
}

/* An empty vector stands for ones. */
static gmmkl_value join_weights(host_call *call, const mxArray *weights) {
  static const char *const labels[] = {"X", "Y"};
  double *joined = NULL;
  size_t count = 0;
  for (size_t side = 0; side < 2; side++) {
    const mxArray *sample = call->args[side], *own = mxGetCell(weights, (mwIndex)side);
    const size_t rows = mxGetM(sample) == 1 ? mxGetN(sample) : mxGetM(sample);
    const gmmkl_value value = to_optional(own);
    if (value.kind != GMMKL_ABSENT && (value.kind != GMMKL_NUMBERS || value.count != rows))
      host_refuse(call, GMMKL_BAD_ARGUMENT, host_format("Weights{%zu}", side + 1),
                  host_format("a number for each of the %zu rows of \"%s\"", rows, labels[side]),
                  describe(own));
    joined = mxRealloc(joined, (count + rows + 1) * sizeof *joined);
    for (size_t i = 0; i < rows; i++) joined[count++] = value.count ? value.numbers[i] : 1;
  }
  return (gmmkl_value){.kind = GMMKL_NUMBERS, .count = count, .numbers = joined};
}

gmmkl_options *take_pooled_options(host_call *call, argument_list *rest) {
  static const char *const lifted[] = {"K", "WeightType"};
  const mxArray *given = take_argument(rest, "Fit");
  if (given && !mxIsCell(given))
    host_refuse(call, GMMKL_BAD_ARGUMENT, "Fit", "a cell array of names and values",
                describe(given));
  const size_t count = given ? mxGetNumberOfElements(given) : 0;
  const mxArray **args = (const mxArray **)mxCalloc(count + 1, sizeof(mxArray *));
  for (size_t i = 0; i < count; i++) args[i] = mxGetCell(given, (mwIndex)i);
  argument_list pairs = name_fit_arguments(count, args);
  const mxArray *inner = take_argument(&pairs, "Weights"), *outer = take_argument(rest, "Weights"),
                *weights = outer ? outer : inner;
  gmmkl_options *options = to_options(call, GMMKL_JOB_FIT, &pairs);
  gmmkl_value value =
      is_two_vectors(call, weights) ? join_weights(call, weights) : to_optional(weights);
  host_check(call, gmmkl_set(call->ctx, options, "Weights", &value));
  for (size_t i = 0; i < sizeof lifted / sizeof *lifted; i++) {
    value = to_optional(take_argument(rest, lifted[i]));
    if (value.kind != GMMKL_ABSENT)
      host_check(call, gmmkl_set(call->ctx, options, lifted[i], &value));
  }
  return options;
}

gmmkl_labels to_labels(const mxArray *labels, const char *argument, mxArray **distinct) {
  enum { MEMBERSHIP, NAMES, DISTINCT, OUTPUTS };
  mxArray *out[OUTPUTS];
  host_feval("__gmm_groups__", 2, (const mxArray *[]){labels, mxCreateString(argument)}, OUTPUTS,
             out);
  if (distinct) *distinct = out[DISTINCT];
  return (gmmkl_labels){argument, to_value(out[MEMBERSHIP]), to_value(out[NAMES])};
}
