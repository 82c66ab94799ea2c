/* The parallel loop, and sharing tasks in parts. */
#include "base/packet.h"
#include "base/parallel.h"
#include "base/quota.h"
#include "base/share.h"
#include "support/check.h"

enum { TASKS = 23 };

static gmmkl_status count_visit(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  ((size_t *)shared)[task] += slot < 3 ? 1 : 100;
  return gk_poll(ctx, 1);
}

static gmmkl_status fail_from_five(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot, (void)shared;
  return task < 5 ? GMMKL_OK : gk_fail(ctx, GMMKL_BAD_DATA, "task %zu.", task);
}

static void each_task_runs_once_and_the_lowest_failure_is_told(void **state) {
  gmmkl_context *ctx = *state;
  for (size_t round = 0; round < 30; round++) {
    size_t visits[TASKS] = {0};
    gk_begin(ctx);
    ctx->threads = gk_thread_count(ctx, 1 + round % 3);
    assert_ok(ctx, gk_parallel(ctx, NULL, TASKS, count_visit, visits));
    for (size_t i = 0; i < TASKS; i++) assert_int_equal(visits[i], 1);
    assert_refused(ctx, gk_parallel(ctx, NULL, TASKS, fail_from_five, NULL), GMMKL_BAD_DATA,
                   "k 5.");
  }
}

static gmmkl_status never_finish(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)task, (void)slot, (void)shared;
  for (;;) GK_TRY(gk_poll(ctx, 1e3));
}

static bool third_poll(void *user) { return ++*(size_t *)user >= 3; }

static void an_interrupt_stops_every_thread(void **state) {
  gmmkl_context *ctx = *state;
  size_t polls = 0;
  ctx->host = (gmmkl_host){.user = &polls, .interrupted = third_poll};
  ctx->threads = gk_thread_count(ctx, 3);
  assert_int_equal(gk_parallel(ctx, NULL, TASKS, never_finish, NULL), GMMKL_INTERRUPTED);
  assert_int_equal(polls, 3);
}

static void the_host_caps_the_threads(void **state) {
  gmmkl_context *ctx = *state;
  ctx->host.max_threads = 1;
  assert_int_equal(gk_thread_count(ctx, 3), 1);
  assert_int_equal(gmmkl_default_threads(ctx), 1);
}

static void write_task(gk_writer *out, const void *source) {
  const size_t task = *(const size_t *)source;
  gk_put_size(out, task);
  gk_put_text(out, task % 2 ? "\xC3\xA9" : "");
}

static gmmkl_status pack_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared,
                              gmmkl_packet *result) {
  (void)slot, (void)shared;
  return gk_pack(ctx, write_task, &task, result);
}

static gmmkl_status share(gmmkl_context *ctx, const gmmkl_packet **results) {
  gk_begin(ctx);
  ctx->threads = gk_thread_count(ctx, 2);
  return gk_share(ctx, NULL, TASKS, pack_task, NULL, results);
}

static gmmkl_packet *do_parts(gmmkl_context *ctx, size_t count) {
  gmmkl_packet *parts = GK_NEW(ctx, gmmkl_packet, count);
  const gmmkl_packet *results = NULL;
  for (size_t part = 0; part < count; part++) {
    gmmkl_do_part(ctx, part, count);
    assert_int_equal(share(ctx, &results), GMMKL_PART_DONE);
    parts[part] = gmmkl_part_result(ctx);
  }
  return parts;
}

static void any_number_of_parts_joins_to_the_whole(void **state) {
  gmmkl_context *ctx = *state;
  const size_t counts[] = {0, 1, 2, 7, TASKS + 2};
  for (size_t i = 0; i < GK_COUNT(counts); i++) {
    const gmmkl_packet *results = NULL;
    if (counts[i] > 0) gmmkl_join_parts(ctx, do_parts(ctx, counts[i]), counts[i]);
    assert_ok(ctx, share(ctx, &results));
    for (size_t task = 0; task < TASKS; task++) {
      gk_reader in = {ctx, results[task]};
      assert_int_equal(gk_get_size(&in, TASKS), task);
      assert_string_equal(gk_get_text(&in), task % 2 ? "\xC3\xA9" : "");
      assert_int_equal(in.rest.count, 0);
    }
  }
}

static void swapped_or_short_parts_are_refused(void **state) {
  gmmkl_context *ctx = *state;
  const gmmkl_packet *parts = do_parts(ctx, 2), *results = NULL;
  gmmkl_join_parts(ctx, (gmmkl_packet[]){parts[1], parts[0]}, 2);
  assert_refused(ctx, share(ctx, &results), GMMKL_MISMATCH, "another request");
  for (size_t length = 0; length < parts[1].count; length++) {
    gmmkl_join_parts(ctx, (gmmkl_packet[]){parts[0], {length, parts[1].numbers}}, 2);
    assert_refused(ctx, share(ctx, &results), GMMKL_MISMATCH, "damaged");
  }
}

static void a_containers_quota_is_found(void **state) {
  (void)state;
  assert_int_equal(gk_cpu_quota(CASES "/cgroups/nested"), 3);
  assert_int_equal(gk_cpu_quota(CASES "/cgroups/version-1"), 1);
  assert_true(gk_cpu_quota(CASES "/cgroups") == SIZE_MAX);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(each_task_runs_once_and_the_lowest_failure_is_told),
      TEST(an_interrupt_stops_every_thread),
      TEST(the_host_caps_the_threads),
      TEST(a_containers_quota_is_found),
      TEST(any_number_of_parts_joins_to_the_whole),
      TEST(swapped_or_short_parts_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
