#include "support/jobs.h"

#include "support/check.h"

static gmmkl_status algebra(job_run *run) {
  gmmkl_context *ctx = run->ctx;
  const gmmkl_model_parts parts = {NULL,           *NUMBERS(0.5, 0.5), *NUMBERS(0, 1),
                                   *NUMBERS(1, 2), GMMKL_SD,           .collapsed = *NUMBERS(0, 1)};
  const gmmkl_model *results[5];
  GK_TRY(gmmkl_model_new(ctx, &parts, results));
  GK_TRY(gmmkl_marginal(ctx, &run->in->g, WORDS("a"), results + 1));
  GK_TRY(gmmkl_conditional(ctx, &run->in->g, WORDS("a"), NUMBERS(1), results + 2));
  GK_TRY(gmmkl_reduce(ctx, &run->in->g, NUMBERS(2), results + 3));
  GK_TRY(gmmkl_moments(ctx, &run->in->g, results + 4));
  for (size_t i = 0; i < GK_COUNT(results); i++) digest_model(run, results[i]);
  const gmmkl_value x = {GMMKL_NUMBERS, run->in->x.rows, .numbers = run->in->x.columns[0]};
  const gmmkl_value p = {GMMKL_NUMBERS, x.count, .numbers = run->in->out};
  GK_TRY(gmmkl_cdf(ctx, &run->in->line, &x, false, run->in->out));
  GK_TRY(gmmkl_quantile(ctx, &run->in->line, &p, false, run->in->out + x.count));
  digest(run, run->in->out, 2 * x.count);
  return GMMKL_OK;
}

static gmmkl_status sample_and_evaluate(job_run *run) {
  const job_inputs *in = run->in;
  gmmkl_options *options = NULL;
  gmmkl_data data;
  GK_TRY(options_for(run, GMMKL_JOB_SAMPLE, &options));
  GK_TRY(gmmkl_sample(run->ctx, &in->f, in->draws, options, in->out, NULL));
  const gmmkl_value matrix = {GMMKL_NUMBERS, in->draws * in->f.d, in->out, 2,
                              .dims = {in->draws, in->f.d}};
  GK_TRY(gmmkl_data_new(run->ctx, "x", &matrix, NULL, &in->f, &data));
  GK_TRY(options_for(run, GMMKL_JOB_DENSITY, &options));
  GK_TRY(gmmkl_density(run->ctx, &in->g, &data, options, true, in->out + matrix.count));
  digest(run, in->out, matrix.count + in->draws);
  GK_TRY(gmmkl_posterior(run->ctx, &in->f, &in->gappy, options, in->out, NULL));
  digest(run, in->out, K * in->gappy.rows);
  return GMMKL_OK;
}

const test_job model_jobs[] = {JOB(algebra), JOB(sample_and_evaluate), {0}};
