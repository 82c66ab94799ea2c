/* The one parallel loop. */
#ifndef GK_PARALLEL_H
#define GK_PARALLEL_H

#include "base/context.h"

/* `ctx` is the task's own, for memory, polls and failures. No two running tasks have the same
 * `slot`, so it can pick scratch space. What a task leaves allocated passes to the loop's caller.
 */
typedef gmmkl_status (*gk_task)(gmmkl_context *ctx, size_t task, size_t slot, void *shared);

/* Slots run from 0 to below this. */
static inline size_t gk_slots(const gmmkl_context *ctx, size_t tasks) {
  return gk_max(1, gk_min(ctx->threads, tasks));
}

/* Runs tasks 0 to count - 1 in any order, and returns the failure of the lowest that fails. Loops
 * inside a task are serial, unless it is the only one. `what` heads the progress line, or is NULL.
 * For results that do not depend on the threads, cut work by its size alone, give each task its own
 * sums and random stream, and add the sums in order afterwards. */
gmmkl_status gk_parallel(gmmkl_context *ctx, const char *what, size_t count, gk_task task,
                         void *shared);

/* How many threads to use when `wanted` were asked for; 0 asks for the default. */
size_t gk_thread_count(const gmmkl_context *ctx, size_t wanted);

/* On a busy machine, waiting for a thread can take milliseconds: more than most comparisons do. */
static inline bool gk_worth_threads(double operations) { return operations > 2e7; }

/* gk_parallel() if the operations are worth it, and otherwise every task here, in slot 0. */
static inline gmmkl_status gk_parallel_if_large(gmmkl_context *ctx, double operations, size_t count,
                                                gk_task task, void *shared) {
  if (gk_worth_threads(operations)) return gk_parallel(ctx, NULL, count, task, shared);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) GK_TRY(task(ctx, i, 0, shared));
  return GMMKL_OK;
}

#endif
