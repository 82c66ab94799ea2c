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

static gmmkl_status filter_step(job_run *run) {
  gmmkl_context *ctx = run->ctx;
  const gmmkl_model *both[] = {&run->in->f, &run->in->diagonal}, *m = NULL;
  const gmmkl_linear_map map = {*NUMBERS(2), .noise = *NUMBERS(1)};
  const gmmkl_value z = {GMMKL_NUMBERS, both[0]->d, .numbers = both[0]->means};
  gmmkl_scaled_model scaled[3];
  GK_TRY(gmmkl_mix(ctx, both, 2, NUMBERS(1, 1e-30), &m));
  GK_TRY(gmmkl_affine(ctx, m, &map, NUMBERS(1), &m));
  GK_TRY(gmmkl_observe(ctx, m, &z, &map, scaled));
  GK_TRY(gmmkl_product(ctx, both[0], both[1], scaled + 1));
  GK_TRY(gmmkl_product(ctx, both[1], both[1], scaled + 2));
  GK_TRY(gmmkl_reduce(ctx, scaled[0].model, NUMBERS(1), &scaled[0].model));
  for (size_t i = 0; i < GK_COUNT(scaled); i++) digest_model(run, scaled[i].model);
  return GMMKL_OK;
}

static gmmkl_status reduce_by_kl(job_run *run) {
  const gmmkl_model three = {3,
                             1,
                             true,
                             (double[]){0.3, 0.3, 0.4},
                             (double[]){0, 1, 9},
                             .covariances = (double[]){1, 1, 1}};
  gmmkl_options *options = NULL;
  gmmkl_reduction reduced;
  GK_TRY(options_for(run, GMMKL_JOB_REDUCE, &options));
  GK_TRY(gmmkl_set_word(run->ctx, options, "method", "kl"));
  GK_TRY(gmmkl_reduce_by(run->ctx, &three, NUMBERS(2), options, &reduced));
  digest_model(run, reduced.model);
  digest(run, reduced.map, three.k);
  GK_TRY(gmmkl_set_number(run->ctx, options, "within", 2));
  GK_TRY(gmmkl_reduce_by(run->ctx, &three, NUMBERS(3), options, &reduced));
  digest_model(run, reduced.model);
  return GMMKL_OK;
}

static gmmkl_status impute_and_judge(job_run *run) {
  const job_inputs *in = run->in;
  gmmkl_options *options = NULL;
  gmmkl_imputation filled;
  gmmkl_table cuts;
  GK_TRY(options_for(run, GMMKL_JOB_IMPUTE, &options));
  for (size_t draws = 0; draws < 2; draws++) {
    GK_TRY(gmmkl_set_number(run->ctx, options, "draws", (double)draws));
    GK_TRY(gmmkl_impute(run->ctx, &in->f, &in->gappy, options, &filled));
    digest(run, filled.values, in->gappy.rows * in->f.d);
  }
  GK_TRY(options_for(run, GMMKL_JOB_DENSITY, &options));
  GK_TRY(gmmkl_evaluate(run->ctx, &in->f, &in->gappy, options,
                        &(gmmkl_evaluation){.distances = in->out}));
  digest(run, in->out, K * in->gappy.rows);
  /* One Gaussian has two rays, where two have a thousand, each with its poll. */
  gmmkl_model noisy = in->f;
  double *box = GK_NEW(run->ctx, double, 2 * noisy.d);
  for (size_t j = 0; box && j < noisy.d; j++) box[noisy.d + j] = 1;
  GK_TRY(run->ctx->status);
  noisy.k = 1;
  noisy.weights = (double[]){1};
  noisy.noise = 0.1;
  noisy.noise_box = box;
  GK_TRY(options_for(run, GMMKL_JOB_OUTLIER, &options));
  GK_TRY(gmmkl_outlier_p(run->ctx, &noisy, &in->gappy, options, in->out));
  digest(run, in->out, in->gappy.rows);
  GK_TRY(gmmkl_cuts(run->ctx, &in->line, &cuts));
  digest_table(run, &cuts);
  return GMMKL_OK;
}

const test_job model_jobs[] = {JOB(algebra),      JOB(sample_and_evaluate), JOB(filter_step),
                               JOB(reduce_by_kl), JOB(impute_and_judge),    {0}};
