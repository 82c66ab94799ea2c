/* A job's options with the core's defaults, so that tests can hold the help to them. */
#include "../convert.h"
#include "../results.h"

static gmmkl_job to_job(const mxArray *array) {
  const char *word = to_word(array);
  const gmmkl_job job = gmmkl_job_named(word ? word : "");
  if (job == GMMKL_JOB_COUNT) host_fail(GMMKL_BAD_ARGUMENT, "unknown job");
  return job;
}

static mxArray *from_default(const gmmkl_value *value) {
  if (value->kind == GMMKL_WORDS) return mxCreateString(value->words[0]);
  return from_numbers(value->numbers, 1, value->count);
}

static void body(host_call *call) {
  const gmmkl_job job = to_job(call->args[0]);
  call->out[0] = new_struct();
  gmmkl_option_info option;
  for (size_t i = 0; gmmkl_option_at(job, i, &option); i++)
    if (option.matlab_name) put(call->out[0], option.matlab_name, from_default(&option.fallback));
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static const host_gateway gateway = {
      .body = body, .usage = "defaults = __gmm_defaults__ (job)", .required = 1, .outputs = 1};
  host_run(&gateway, nlhs, plhs, nrhs, prhs);
}
