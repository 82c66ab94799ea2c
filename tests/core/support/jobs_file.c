#include "support/jobs.h"

#include "support/check.h"

const test_job file_jobs[] = {{0}};
