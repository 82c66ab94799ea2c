/* A job's options with the core's defaults, so that tests can hold the help to them. */
#include "../convert.h"
#include "../results.h"

#include <string.h>

static gmmkl_job to_job(const mxArray *array) {
  static const char *const names[] = {[GMMKL_JOB_FIT] = "fit",
                                      [GMMKL_JOB_KL] = "kl",
                                      [GMMKL_JOB_DIVERGENCE] = "divergence",
                                      [GMMKL_JOB_DIST] = "dist",
                                      [GMMKL_JOB_TEST] = "test",
                                      [GMMKL_JOB_EXPLAIN] = "explain",
                                      [GMMKL_JOB_DENSITY] = "density",
                                      [GMMKL_JOB_SAMPLE] = "sample"};
  const char *word = to_word(array);
  for (size_t job = 0; word && job < sizeof names / sizeof *names; job++)
    if (strcmp(word, names[job]) == 0) return (gmmkl_job)job;
  host_fail(GMMKL_BAD_ARGUMENT, "unknown job");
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
