#include "support/jobs.h"

#include "support/check.h"

/* A comparison refits hundreds of times, so it gets few rows whatever the inputs have. */
static gmmkl_status comparison(job_run *run) {
  gmmkl_options *options = NULL, *fit_options = NULL;
  gmmkl_data x = run->in->gappy, y = run->in->y;
  x.rows = gk_min(x.rows, 60);
  y.rows = gk_min(y.rows, 50);
  gmmkl_comparison result;
  GK_TRY(options_for(run, GMMKL_JOB_COMPARE, &options));
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &fit_options));
  GK_TRY(gmmkl_set_number(run->ctx, options, "B", 2));
  GK_TRY(gmmkl_compare(run->ctx, &x, &y, options, fit_options, &result));
  digest_table(run, &result.estimates);
  digest_table(run, &result.components);
  digest_table(run, &result.variables);
  digest_model(run, &result.fits[1]);
  return GMMKL_OK;
}

const test_job compare_jobs[] = {JOB(comparison), {0}};
