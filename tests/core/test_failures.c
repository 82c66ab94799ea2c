/* Every job ends with a clean status and no leak, whichever allocation fails and whichever poll
 * meets an interrupt. The linker sends the core's malloc, calloc, free and polls through here. */
#include <stdatomic.h>

#include "support/check.h"
#include "support/jobs.h"

static atomic_size_t allocations, live;
static size_t failing; /* counts from 1 */

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void *__real_calloc(size_t count, size_t size);
void __real_free(void *memory);

void *__wrap_calloc(size_t count, size_t size) {
  if (++allocations == failing) return NULL;
  live++;
  return __real_calloc(count, size);
}

void *__wrap_malloc(size_t size) { return __wrap_calloc(1, size); }

void __wrap_free(void *memory) {
  live -= memory != NULL;
  __real_free(memory);
}

/* Small jobs would never do enough work to look for an interrupt. */
gmmkl_status __wrap_gk_poll(gmmkl_context *ctx, double operations) {
  (void)operations;
  return gk_poll_now(ctx);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

typedef struct {
  size_t allocation, poll; /* which one fails, from 1; or 0 */
} fault;

typedef struct {
  gmmkl_status status;
  size_t allocations, polls, interrupt_at;
} outcome;

static bool interrupted(void *user) {
  outcome *seen = user;
  return ++seen->polls == seen->interrupt_at;
}

static outcome attempt(const test_job *job, const job_inputs *in, double threads, fault at) {
  outcome seen = {GMMKL_NO_MEMORY, .interrupt_at = at.poll};
  const size_t before = live;
  allocations = 0;
  failing = at.allocation;
  gmmkl_context *ctx = gmmkl_context_new(&(gmmkl_host){.user = &seen, .interrupted = interrupted});
  if (ctx) seen.status = job->run(&(job_run){ctx, in, .threads = threads});
  failing = 0;
  seen.allocations = allocations;
  /* With threads, the counts vary, so a late fault may never come. */
  gmmkl_status want = GMMKL_OK;
  if (at.allocation && at.allocation <= seen.allocations) want = GMMKL_NO_MEMORY;
  if (at.poll && at.poll <= seen.polls) want = GMMKL_INTERRUPTED;
  if (seen.status != want)
    print_error("%s, at allocation %zu and poll %zu\n", job->name, at.allocation, at.poll);
  const char *text = want == GMMKL_NO_MEMORY ? "memory" : "interrupted";
  if (ctx) assert_refused(ctx, seen.status, want, want == GMMKL_OK ? "" : text);
  gmmkl_context_free(ctx);
  assert_int_equal(live, before);
  return seen;
}

/* Jobs that repeat one fit many times are sampled, at a stride that keeps step with no loop. */
static size_t stride(size_t count, size_t step) {
  return count > 1000 ? (count / (step > 1 ? 20 : 200)) | 1U : step;
}

static void fail_each_in_turn(gmmkl_context *ctx, double threads, size_t step) {
  const job_inputs in = make_job_inputs(ctx, 45, 2);
  const test_job *job = NULL;
  for (size_t j = 0; (job = job_at(j)); j++) {
    /* Where the C library is linked statically, its first use keeps blocks that would pass for
     * leaks. */
    gmmkl_context *first = gmmkl_context_new(NULL);
    assert_ok(first, job->run(&(job_run){first, &in, .threads = threads}));
    gmmkl_context_free(first);
    const outcome whole = attempt(job, &in, threads, (fault){0, 0});
    assert_true(whole.allocations > 1 && whole.polls > 0);
    for (size_t i = 1; i <= whole.allocations; i += stride(whole.allocations, step))
      attempt(job, &in, threads, (fault){i, 0});
    for (size_t i = 1; i <= whole.polls; i += stride(whole.polls, step))
      attempt(job, &in, threads, (fault){0, i});
  }
}

static void each_allocation_and_poll_on_one_thread(void **state) {
  fail_each_in_turn(*state, 1, 1);
}

static void some_of_them_on_two_threads(void **state) { fail_each_in_turn(*state, 2, 37); }

int main(void) {
  const struct CMUnitTest tests[] = {TEST(each_allocation_and_poll_on_one_thread),
                                     TEST(some_of_them_on_two_threads)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
