#include "support/jobs.h"

#include <math.h>
#include <string.h>

#include "fit/em/scoring.h"
#include "support/check.h"

enum { PIECES = 3 };

static gmmkl_status fit_with(job_run *run, const gmmkl_data *data, const char *name,
                             const gmmkl_value *value) {
  gmmkl_options *options = NULL;
  const gmmkl_fit *fit = NULL;
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
  GK_TRY(gmmkl_set(run->ctx, options, name, value));
  if (strcmp(name, "start") == 0) GK_TRY(gmmkl_set_number(run->ctx, options, "nstart", 1));
  GK_TRY(gmmkl_fit_data(run->ctx, data, options, &fit));
  digest_fit(run, fit);
  return GMMKL_OK;
}

static gmmkl_status selection(job_run *run) {
  return fit_with(run, &run->in->x, "k", NUMBERS(1, 3));
}

static gmmkl_status gaps_and_weights(job_run *run) {
  return fit_with(run, &run->in->gappy, "weights", &run->in->membership);
}

static gmmkl_status given_starts(job_run *run) {
  GK_TRY(fit_with(run, &run->in->x, "start", &run->in->membership));
  return fit_with(run, &run->in->x, "start", &(gmmkl_value){GMMKL_MODEL, .model = &run->in->f});
}

static gmmkl_status groups_in_parts(job_run *run) {
  gmmkl_options *options = NULL;
  const gmmkl_fit *fits = NULL;
  gmmkl_packet parts[1];
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
  GK_TRY(gmmkl_set_word(run->ctx, options, "covariance", "diagonal"));
  const gmmkl_value *names = WORDS("odd", "even"), *membership = &run->in->membership;
  gmmkl_do_part(run->ctx, 0, 1);
  const gmmkl_status status =
      gmmkl_fit_groups(run->ctx, &run->in->x, membership, names, options, &fits);
  if (status != GMMKL_PART_DONE) return status;
  parts[0] = gmmkl_part_result(run->ctx);
  gmmkl_join_parts(run->ctx, parts, 1);
  GK_TRY(gmmkl_fit_groups(run->ctx, &run->in->x, membership, names, options, &fits));
  for (size_t i = 0; i < names->count; i++) digest_fit(run, fits + i);
  return GMMKL_OK;
}

static gmmkl_status em_in_parts(job_run *run) {
  gmmkl_options *options = NULL;
  gmmkl_statistics *sums = NULL, *more = NULL;
  const gmmkl_model *model = NULL;
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
  GK_TRY(gmmkl_accumulate(run->ctx, &run->in->f, &run->in->gappy, options, &sums));
  GK_TRY(gmmkl_accumulate(run->ctx, &run->in->f, &run->in->y, options, &more));
  GK_TRY(gmmkl_merge(run->ctx, sums, more));
  GK_TRY(gmmkl_update(run->ctx, sums, options, &model, NULL));
  digest_model(run, model);
  return GMMKL_OK;
}

static gmmkl_status stream(job_run *run) {
  gmmkl_options *options = NULL;
  gmmkl_stream *pieces = NULL;
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
  GK_TRY(gmmkl_stream_new(run->ctx, PIECES, options, &pieces));
  while (gmmkl_stream_request(pieces).count > 0)
    for (size_t piece = 0, count = gmmkl_stream_pieces(pieces); piece < count; piece++) {
      gmmkl_packet reply;
      const gmmkl_data *data = piece % 2 ? &run->in->y : &run->in->x;
      GK_TRY(gmmkl_answer(run->ctx, gmmkl_stream_request(pieces), piece, data, &reply));
      GK_TRY(gmmkl_stream_take(run->ctx, pieces, reply));
    }
  digest_fit(run, gmmkl_stream_fit(pieces));
  return GMMKL_OK;
}

static gmmkl_status one_gaussian(job_run *run) {
  return fit_with(run, &run->in->x, "k", NUMBERS(1));
}

/* Twelve clusters far apart, which brings in a larger k, shortlists and regrouping. */
static gmmkl_status many_components(job_run *run) {
  enum { K = 12, ROWS = 8 * K };
  double values[ROWS];
  for (size_t i = 0; i < ROWS; i++) values[i] = 20 * (double)(i % K) + sin((double)i);
  const gmmkl_data data = {.rows = ROWS, .d = 1, .columns = (const double *[]){values}};
  gmmkl_options *options = NULL;
  const gmmkl_fit *fit = NULL;
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &options));
  GK_TRY(gmmkl_set_word(run->ctx, options, "covariance", "E"));
  GK_TRY(gmmkl_set_number(run->ctx, options, "nstart", 1));
  GK_TRY(gmmkl_fit_data(run->ctx, &data, options, &fit));
  digest_fit(run, fit);
  return GMMKL_OK;
}

/* A public call comes here only on more rows than these jobs can afford. */
static gmmkl_status scoring(job_run *run) {
  gk_mixture m, step;
  const gk_rows rows = {.data = run->in->y, .complete = run->in->y.rows};
  GK_TRY(gk_prepare(run->ctx, &run->in->g, &m));
  GK_TRY(gk_prepare(run->ctx, &run->in->g, &step));
  gk_guide *guide = NULL;
  GK_TRY(gk_guide_new(run->ctx, &rows, &m, 1, &guide));
  GK_TRY(gk_scoring_step(run->ctx, guide, &m, step.weights));
  digest(run, step.weights, gk_parameter_count(&m));
  return GMMKL_OK;
}

const test_job fit_jobs[] = {JOB(selection),       JOB(gaps_and_weights),
                             JOB(given_starts),    JOB(groups_in_parts),
                             JOB(em_in_parts),     JOB(stream),
                             JOB(scoring),         JOB(one_gaussian),
                             JOB(many_components), {0}};
