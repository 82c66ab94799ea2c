/* On a busy machine, waiting for a thread can take milliseconds: more than most comparisons do. */
#ifndef GK_THREADS_H
#define GK_THREADS_H

#include "base/parallel.h"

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
