/* A small use of every public call, for tests that must hold for them all. */
#ifndef TEST_JOBS_H
#define TEST_JOBS_H

#include "gmmkl.h"

typedef struct {
  gmmkl_model f, g, diagonal, line; /* the last two have diagonal covariances */
  gmmkl_data x, y, gappy;
  gmmkl_value membership;
  size_t draws;
  double *out; /* room for what a call writes to its caller's memory */
} job_inputs;

typedef struct {
  gmmkl_context *ctx;
  const job_inputs *in;
  double threads;
  uint64_t digest; /* of every number in the result */
} job_run;

/* A job makes no assertion, and returns the first failure of a call. */
typedef struct {
  const char *name;
  gmmkl_status (*run)(job_run *run);
} test_job;

job_inputs make_job_inputs(gmmkl_context *ctx, size_t rows, size_t d);

/* What the topics' files share. K is the number of components of `f`, and of fits. */
enum { K = 2 };
// clang-format off
#define JOB(function) {#function, function}
// clang-format on
extern const test_job compare_jobs[], divergence_jobs[], file_jobs[], fit_jobs[], inference_jobs[],
    model_jobs[], picture_jobs[];

void digest(job_run *run, const double *numbers, size_t count);
void digest_model(job_run *run, const gmmkl_model *m);
void digest_table(job_run *run, const gmmkl_table *table);
void digest_fit(job_run *run, const gmmkl_fit *fit);

/* With the run's threads, a seed, and little effort. */
gmmkl_status options_for(job_run *run, gmmkl_job job, gmmkl_options **options);

/* NULL past the last. */
const test_job *job_at(size_t index);

#endif
