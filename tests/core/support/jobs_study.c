#include "support/jobs.h"

#include "support/check.h"

static gmmkl_status permutation_test(job_run *run) {
  gmmkl_options *options = NULL, *fit_options = NULL;
  gmmkl_test_result result;
  GK_TRY(options_for(run, GMMKL_JOB_TEST, &options));
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &fit_options));
  GK_TRY(gmmkl_set_number(run->ctx, options, "B", 2));
  GK_TRY(gmmkl_test(run->ctx, &run->in->x, &run->in->y, options, fit_options, &result));
  digest(run, result.null, result.permutations);
  digest_fit(run, result.x_fit);
  return GMMKL_OK;
}

const test_job study_jobs[] = {JOB(permutation_test), {0}};
