#include "support/jobs.h"

#include "support/check.h"

const test_job inference_jobs[] = {{0}};
