#include "support/jobs.h"

#include "support/check.h"

const test_job compare_jobs[] = {{0}};
