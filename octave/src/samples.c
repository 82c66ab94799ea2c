#include "samples.h"

#include "convert.h"

#include <strings.h>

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

static bool is_option_of(gmmkl_job job, const char *name) {
  gmmkl_option_info option;
  for (size_t i = 0; gmmkl_option_at(job, i, &option); i++)
    if (option.matlab_name && strcasecmp(name, option.matlab_name) == 0) return true;
  return false;
}

/* Every long job has the options that a fit shares with a test. */
static bool is_lifted(const char *name) {
  return is_option_of(GMMKL_JOB_FIT, name) && !is_option_of(GMMKL_JOB_TEST, name);
}

/* The pairs in "Fit" come first, so that those lifted from the call itself replace them. */
gmmkl_options *take_pooled_options(host_call *call, argument_list *rest) {
  const mxArray *given = take_argument(rest, "Fit");
  if (given && !mxIsCell(given))
    host_refuse(call, GMMKL_BAD_ARGUMENT, "Fit", "a cell array of names and values",
                describe(given));
  const size_t inner = given ? mxGetNumberOfElements(given) : 0;
  const mxArray **args = (const mxArray **)mxCalloc(inner + 2 * rest->count + 1, sizeof(mxArray *));
  size_t count = 0;
  for (; count < inner; count++) args[count] = mxGetCell(given, (mwIndex)count);
  /* By themselves first, so that a name without a value is refused by its name. */
  name_fit_arguments(count, args);
  for (const named_argument *item = rest->items; item < rest->items + rest->count; item++) {
    const char *name = item->name;
    const mxArray *value = name && is_lifted(name) ? take_argument(rest, name) : NULL;
    if (!value) continue;
    args[count++] = mxCreateString(name);
    args[count++] = value;
  }
  argument_list pairs = name_fit_arguments(count, args);
  const mxArray *weights = take_argument(&pairs, "Weights");
  gmmkl_options *options = to_options(call, GMMKL_JOB_FIT, &pairs);
  const gmmkl_value value =
      is_two_vectors(call, weights) ? join_weights(call, weights) : to_optional(weights);
  host_check(call, gmmkl_set(call->ctx, options, "Weights", &value));
  return options;
}

bool has_option(const host_call *call, const char *name) {
  for (size_t i = 1; i < call->count; i++) {
    const char *word = to_word(call->args[i]);
    if (word && strcasecmp(word, name) == 0) return true;
  }
  return false;
}

gmmkl_labels to_labels(const mxArray *labels, const char *argument, mxArray **distinct) {
  enum { MEMBERSHIP, NAMES, DISTINCT, OUTPUTS };
  mxArray *out[OUTPUTS];
  host_feval("__gmm_groups__", 2, (const mxArray *[]){labels, mxCreateString(argument)}, OUTPUTS,
             out);
  if (distinct) *distinct = out[DISTINCT];
  return (gmmkl_labels){argument, to_value(out[MEMBERSHIP]), to_value(out[NAMES])};
}

const gmmkl_labels *take_labels(argument_list *rest, const char *name, mxArray **distinct) {
  const mxArray *given = take_argument(rest, name);
  if (!given) return NULL;
  gmmkl_labels *labels = mxMalloc(sizeof *labels);
  *labels = to_labels(given, name, distinct);
  return labels;
}
