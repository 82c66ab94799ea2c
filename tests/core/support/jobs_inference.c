#include "support/jobs.h"

#include "support/check.h"

static gmmkl_status adaptation(job_run *run) {
  gmmkl_options *options = NULL;
  const gmmkl_adapted *results = NULL;
  const gmmkl_labels by = {"by", run->in->membership, *WORDS("odd", "even")};
  const gmmkl_value *all = WORDS("weights", "means", "covariances");
  GK_TRY(options_for(run, GMMKL_JOB_ADAPT, &options));
  GK_TRY(gmmkl_set(run->ctx, options, "update", all));
  GK_TRY(gmmkl_adapt(run->ctx, &run->in->f, &run->in->gappy, &by, options, &results));
  for (size_t i = 0; i < by.names.count; i++) digest_model(run, &results[i].model);
  GK_TRY(gmmkl_set_number(run->ctx, options, "memory", 100));
  GK_TRY(gmmkl_adapt(run->ctx, &run->in->f, &run->in->gappy, NULL, options, &results));
  digest_model(run, &results->model);
  return GMMKL_OK;
}

/* Each row takes a pass of its own, so a few stand for all. */
static gmmkl_status standard_errors(job_run *run) {
  gmmkl_options *options = NULL;
  gmmkl_table table;
  const double *covariance = NULL;
  gmmkl_data few = run->in->gappy;
  few.rows = gk_min(few.rows, 12);
  GK_TRY(options_for(run, GMMKL_JOB_CONFINT, &options));
  GK_TRY(gmmkl_intervals(run->ctx, &run->in->diagonal, &few, options, NULL, &table, &covariance));
  digest_table(run, &table);
  digest(run, covariance, table.rows * table.rows);
  return GMMKL_OK;
}

/* With floors so high that they bind. */
static gmmkl_status tied_covariances(job_run *run) {
  static const char *const codes[] = {"VEI", "VEE", "EVE", "EVV"};
  for (size_t i = 0; i < GK_COUNT(codes); i++) {
    gmmkl_options *options = NULL;
    const gmmkl_fit *fit = NULL;
    GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
    GK_TRY(
        gmmkl_set(run->ctx, options, "start", &(gmmkl_value){GMMKL_MODEL, .model = &run->in->f}));
    GK_TRY(gmmkl_set_word(run->ctx, options, "covariance", codes[i]));
    GK_TRY(gmmkl_set_number(run->ctx, options, "nstart", 1));
    GK_TRY(gmmkl_set_number(run->ctx, options, "max_iter", 2));
    GK_TRY(gmmkl_set_number(run->ctx, options, "resolution", 4));
    GK_TRY(gmmkl_fit_data(run->ctx, &run->in->x, options, &fit));
    digest_fit(run, fit);
  }
  return GMMKL_OK;
}

/* Three variables are the fewest that can have a factor. */
static gmmkl_status labelled_factors(job_run *run) {
  const job_inputs *in = run->in;
  const double *const columns[] = {in->gappy.columns[0], in->gappy.columns[1], in->y.columns[0]};
  const gmmkl_data wide = {in->x.rows, GK_COUNT(columns), .columns = columns};
  for (size_t labelled = 0; labelled < 2; labelled++) {
    gmmkl_options *options = NULL;
    const gmmkl_fit *fit = NULL;
    GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
    GK_TRY(gmmkl_set_word(run->ctx, options, "covariance", "factor"));
    GK_TRY(gmmkl_set_number(run->ctx, options, "nstart", 1));
    if (labelled) GK_TRY(gmmkl_set(run->ctx, options, "labels", &in->membership));
    GK_TRY(gmmkl_fit_data(run->ctx, &wide, options, &fit));
    digest_fit(run, fit);
  }
  return GMMKL_OK;
}

static gmmkl_status joined_components(job_run *run) {
  gmmkl_data few = run->in->gappy;
  few.rows = gk_min(few.rows, 500);
  for (size_t given = 0; given < 2; given++) {
    gmmkl_options *options = NULL;
    const gmmkl_adapted *clusters = NULL;
    size_t count = 0;
    GK_TRY(gmmkl_options_new(run->ctx, GMMKL_JOB_FIT, &options));
    GK_TRY(gmmkl_set_number(run->ctx, options, "threads", run->threads));
    GK_TRY(gmmkl_set_number(run->ctx, options, "seed", 1));
    GK_TRY(gmmkl_set_number(run->ctx, options, "max_iter", 4));
    GK_TRY(gmmkl_set_word(run->ctx, options, "covariance", "spherical"));
    if (given) GK_TRY(gmmkl_set_number(run->ctx, options, "k", 1));
    GK_TRY(gmmkl_clusters(run->ctx, &few, options, &count, &clusters));
    for (size_t i = 0; i < count; i++) digest_model(run, &clusters[i].model);
  }
  return GMMKL_OK;
}

static gmmkl_status completions(job_run *run) {
  const gmmkl_data *data = &run->in->gappy;
  gmmkl_options *options = NULL;
  const gmmkl_fit *fit = NULL;
  gmmkl_imputation filled;
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
  GK_TRY(gmmkl_set_number(run->ctx, options, "k", 1));
  GK_TRY(gmmkl_fit_data(run->ctx, data, options, &fit));
  GK_TRY(options_for(run, GMMKL_JOB_IMPUTE, &options));
  GK_TRY(gmmkl_set_number(run->ctx, options, "draws", 2));
  GK_TRY(gmmkl_impute_by_fit(run->ctx, fit, data, options, NULL, &filled));
  digest(run, filled.values, 2 * data->rows * data->d);
  GK_TRY(options_for(run, GMMKL_JOB_IMPUTE, &options));
  GK_TRY(gmmkl_set_number(run->ctx, options, "covariances", 1));
  GK_TRY(gmmkl_impute(run->ctx, &run->in->f, data, options, &filled));
  digest(run, filled.covariances, data->rows * data->d * data->d);
  return GMMKL_OK;
}

static gmmkl_status test_of_k(job_run *run) {
  gmmkl_options *options = NULL, *fit_options = NULL;
  gmmkl_table table;
  GK_TRY(options_for(run, GMMKL_JOB_LRT, &options));
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &fit_options));
  GK_TRY(gmmkl_set_number(run->ctx, options, "B", 2));
  GK_TRY(gmmkl_set_number(run->ctx, fit_options, "k", 1));
  GK_TRY(gmmkl_lrt(run->ctx, &run->in->gappy, options, fit_options, &table));
  digest_table(run, &table);
  return GMMKL_OK;
}

const test_job inference_jobs[] = {
    JOB(adaptation),        JOB(standard_errors), JOB(tied_covariances), JOB(labelled_factors),
    JOB(joined_components), JOB(completions),     JOB(test_of_k),        {0}};
