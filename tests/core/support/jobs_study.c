#include "support/jobs.h"

#include "base/options.h"
#include "support/check.h"

/* The options of a job with B resamples, and those of its fits. */
static gmmkl_status both_options(job_run *run, gmmkl_job job, gmmkl_options *options[2]) {
  GK_TRY(options_for(run, job, &options[0]));
  GK_TRY(options_for(run, GMMKL_JOB_FIT, &options[1]));
  options[0]->given[GK_DRAWS] = (gmmkl_value){0};
  return job == GMMKL_JOB_DIST ? GMMKL_OK : gmmkl_set_number(run->ctx, options[0], "B", 2);
}

static gmmkl_status test_by(job_run *run, const char *measure, const gmmkl_data *x) {
  gmmkl_options *options[2];
  gmmkl_test_result result;
  GK_TRY(both_options(run, GMMKL_JOB_TEST, options));
  const gmmkl_value word = {.kind = GMMKL_WORDS, .count = 1, .words = &measure};
  GK_TRY(gmmkl_set(run->ctx, options[0], "measure", &word));
  GK_TRY(gmmkl_test(run->ctx, x, &run->in->y, options[0], options[1], &result));
  digest(run, result.null, result.permutations);
  digest_fit(run, result.x_fit);
  return GMMKL_OK;
}

static gmmkl_status score_test(job_run *run) { return test_by(run, "score", &run->in->gappy); }
static gmmkl_status refitting_test(job_run *run) { return test_by(run, "jeffreys", &run->in->x); }

/* Deals the rows of x to `count` labels in turn. */
static gmmkl_status label_in_turn(job_run *run, size_t count, gmmkl_labels *labels) {
  static const char *const names[] = {"a", "b", "c", "d"};
  const size_t rows = run->in->x.rows;
  double *membership = GK_NEW(run->ctx, double, rows);
  GK_TRY(run->ctx->status);
  for (size_t i = 0; i < rows; i++) membership[i] = (double)(1 + i % count);
  *labels = (gmmkl_labels){"by",
                           {.kind = GMMKL_NUMBERS, .count = rows, .numbers = membership},
                           {.kind = GMMKL_WORDS, .count = count, .words = names}};
  return GMMKL_OK;
}

static gmmkl_status test_of_subjects(job_run *run) {
  gmmkl_options *options[2];
  gmmkl_labels groups, subjects;
  gmmkl_test_result result;
  GK_TRY(both_options(run, GMMKL_JOB_TEST, options));
  GK_TRY(label_in_turn(run, 2, &groups));
  GK_TRY(label_in_turn(run, 4, &subjects));
  GK_TRY(gmmkl_test_study(run->ctx, &run->in->x, NULL, &groups, &subjects, options[0], options[1],
                          &result));
  digest_table(run, &result.aspects);
  return GMMKL_OK;
}

static gmmkl_status matrix_from_data(job_run *run) {
  gmmkl_options *options[2];
  gmmkl_labels samples;
  gmmkl_matrix matrix;
  GK_TRY(both_options(run, GMMKL_JOB_DIST, options));
  GK_TRY(label_in_turn(run, 2, &samples));
  GK_TRY(gmmkl_dist_data(run->ctx, &run->in->x, &samples, options[0], options[1], &matrix));
  digest(run, matrix.values, matrix.rows * matrix.columns);
  return GMMKL_OK;
}

static gmmkl_status test_of_k(job_run *run) {
  gmmkl_options *options[2];
  gmmkl_table table;
  GK_TRY(both_options(run, GMMKL_JOB_LRT, options));
  GK_TRY(gmmkl_set_number(run->ctx, options[1], "k", 1));
  GK_TRY(gmmkl_lrt(run->ctx, &run->in->gappy, options[0], options[1], &table));
  digest_table(run, &table);
  return GMMKL_OK;
}

const test_job study_jobs[] = {JOB(score_test),       JOB(refitting_test), JOB(test_of_subjects),
                               JOB(matrix_from_data), JOB(test_of_k),      {0}};
