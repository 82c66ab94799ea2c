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

/* NULL past the last. */
const test_job *job_at(size_t index);

#endif
