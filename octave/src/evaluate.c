#include "evaluate.h"

#include "arguments.h"
#include "convert.h"
#include "results.h"

#include <strings.h>

evaluation to_evaluation(host_call *call, gmmkl_job job, const char *const *positions) {
  evaluation task = {.model = to_model(call, call->args[0], "a")};
  argument_list rest = name_arguments(call, 2, job, positions);
  task.data = to_data(call, call->args[1], "X", take_argument(&rest, "VariableNames"), task.model);
  task.options = to_options(call, job, &rest);
  return task;
}

void evaluate_density(host_call *call, bool logarithm) {
  const evaluation task = to_evaluation(call, GMMKL_JOB_DENSITY, NULL);
  call->out[0] = new_matrix(call, task.data.rows, 1);
  host_check(call, gmmkl_density(call->ctx, task.model, &task.data, task.options, logarithm,
                                 mxGetPr(call->out[0])));
}

static bool asks_upper_tail(const host_call *call) {
  if (call->count == 2) return false;
  const char *word = to_word(call->args[2]);
  if (call->count > 3 || !word || strcasecmp(word, "upper") != 0)
    host_fail(GMMKL_BAD_ARGUMENT, "only \"upper\" may follow the first two arguments");
  return true;
}

void evaluate_tail(host_call *call, tail_function *function) {
  const gmmkl_model *model = to_model(call, call->args[0], "a");
  const mxArray *array = call->args[1];
  const bool upper = asks_upper_tail(call), numeric = mxIsNumeric(array) || mxIsLogical(array);
  const gmmkl_value in = to_value(numeric ? host_apply("vec", array) : array);
  mxArray *out = new_matrix(call, in.count, 1);
  host_check(call, function(call->ctx, model, &in, upper, mxGetPr(out)));
  mxSetDimensions(out, mxGetDimensions(array), mxGetNumberOfDimensions(array));
  call->out[0] = out;
}
