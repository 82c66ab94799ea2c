/* No bit of any result depends on the number of threads. */
#include "support/check.h"
#include "support/jobs.h"

static uint64_t digest_of(const test_job *job, const job_inputs *in, double threads) {
  job_run run = {gmmkl_context_new(NULL), in, .threads = threads};
  assert_ok(run.ctx, job->run(&run));
  gmmkl_context_free(run.ctx);
  return run.digest;
}

static void check_jobs(const job_inputs *in) {
  const test_job *job = NULL;
  for (size_t j = 0; (job = job_at(j)); j++) {
    const uint64_t serial = digest_of(job, in, 1);
    assert_true(serial != 0);
    for (int threads = 2; threads <= 3; threads++)
      if (digest_of(job, in, threads) != serial) fail_msg("%s, on %d threads", job->name, threads);
  }
}

static void many_rows(void **state) {
  const job_inputs in = make_job_inputs(*state, 20011, 3);
  check_jobs(&in);
}

static void wide_rows(void **state) {
  const job_inputs in = make_job_inputs(*state, 2503, 9);
  check_jobs(&in);
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(many_rows), TEST(wide_rows)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
