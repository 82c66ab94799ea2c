/* For nanosleep() under -std=c11. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

#include "base/parallel.h"

#include <time.h>
#ifdef _OPENMP
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#endif

#include "base/memory.h"
#include "base/quota.h"

typedef struct {
  size_t count;
  gk_task task;
  void *shared;
  atomic_size_t next, done, running;
  atomic_bool cancelled;
  size_t first_failure;
} loop;

static gmmkl_status run_serially(gmmkl_context *ctx, loop *work) {
  for (size_t i = 0; i < work->count; i++) {
    GK_TRY(work->task(ctx, i, 0, work->shared));
    atomic_store_explicit(&work->done, i + 1, memory_order_relaxed);
  }
  return GMMKL_OK;
}

#ifdef _OPENMP
/* Linux marks a process that was forked and runs the same program, in the ninth of these fields. */
static bool marked_as_fork(void) {
  enum { PF_FORKNOEXEC = 0x40 };
  char line[256] = "";
  FILE *status = fopen("/proc/self/stat", "r");
  if (!status) return false;
  const char *at = fread(line, 1, sizeof line - 1, status) > 0 ? strrchr(line, ')') : NULL;
  (void)fclose(status);
  for (int field = 2; at && field < 9; field++) at = strchr(at + 1, ' ');
  return at && (strtoul(at, NULL, 10) & PF_FORKNOEXEC) != 0;
}

/* OpenMP's threads do not survive a fork, and a child that waits for them hangs. They may have been
 * started before this code was loaded, by another library or another MEX file; only Linux can tell
 * that. The answer is kept because it concerns the process, and not a context. */
static bool is_fork(void) {
  static atomic_long original; /* the first process to ask, or -1 if that was a fork */
  const long own = (long)getpid();
  if (atomic_load(&original) == 0) atomic_store(&original, marked_as_fork() ? -1 : own);
  return atomic_load(&original) != own;
}

/* OpenMP aborts the process when it cannot start a thread, so a wild request is cut down. */
enum { MOST_THREADS_PER_CORE = 4 };

static size_t default_thread_count(void) {
  static atomic_size_t allowed;   /* read once, since that takes longer than a small call */
  if (atomic_load(&allowed) == 0) /* NOLINTNEXTLINE(concurrency-mt-unsafe): before any threads */
    atomic_store(&allowed, getenv("OMP_NUM_THREADS") ? SIZE_MAX : gk_cpu_quota(""));
  return gk_min((size_t)omp_get_max_threads(), atomic_load(&allowed));
}

size_t gk_thread_count(const gmmkl_context *ctx, size_t wanted) {
  size_t threads = wanted ? wanted : default_thread_count();
  if (threads > MOST_THREADS_PER_CORE)
    threads = gk_min(threads, MOST_THREADS_PER_CORE * (size_t)omp_get_num_procs());
  return ctx->host.max_threads ? gk_min(threads, ctx->host.max_threads) : threads;
}

/* Returns the task that failed, or SIZE_MAX. Tasks are handed out in order, and a failure lets the
 * running ones finish, so the lowest failure is always met. */
static size_t take_tasks(gmmkl_context *worker, loop *work, size_t slot) {
  for (;;) {
    const size_t i = atomic_fetch_add(&work->next, 1);
    if (i >= work->count || atomic_load(&work->cancelled)) return SIZE_MAX;
    if (work->task(worker, i, slot, work->shared) != GMMKL_OK) {
      atomic_store(&work->next, work->count);
      return i;
    }
    atomic_fetch_add(&work->done, 1);
  }
}

/* At a barrier the calling thread could not see Ctrl-C. */
static void watch_others(gmmkl_context *ctx, loop *work) {
  const double spin_until = omp_get_wtime() + 3e-4;
  ctx->cancelled = &work->cancelled;
  while (atomic_load(&work->running) > 0) {
    if (omp_get_wtime() < spin_until) continue;
    nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    (void)gk_poll(ctx, 1e5);
  }
  ctx->cancelled = NULL;
}

static gmmkl_status run_in_team(gmmkl_context *ctx, loop *work, int team) {
  gmmkl_context failure;
  gk_context_init(&failure, NULL);
#pragma omp parallel num_threads(team)
  {
    const size_t slot = (size_t)omp_get_thread_num();
    gmmkl_context worker;
    gk_context_init(&worker, &(gmmkl_host){.spelling = ctx->host.spelling});
    worker.cancelled = &work->cancelled;
    if (slot == 0) {
      worker.caller = ctx;
      worker.work = ctx->work;
    }
    atomic_fetch_add(&work->running, 1);
    const size_t failed = take_tasks(&worker, work, slot);
    atomic_fetch_sub(&work->running, 1);
    if (slot == 0) {
      ctx->work = worker.work;
      watch_others(ctx, work);
    }
#pragma omp critical(gmmkl_loop)
    {
      gk_adopt(ctx, &worker);
      if (failed < work->first_failure) {
        work->first_failure = failed;
        gk_begin(&failure);
        gk_fail(&failure, worker.status, "%s", worker.message);
      }
    }
  }
  if (atomic_load(&work->cancelled)) return gk_fail(ctx, GMMKL_INTERRUPTED, "interrupted");
  if (failure.status != GMMKL_OK) return gk_fail(ctx, failure.status, "%s", failure.message);
  return GMMKL_OK;
}

static gmmkl_status run(gmmkl_context *ctx, loop *work) {
  const size_t team = gk_slots(ctx, work->count);
  return team > 1 && !is_fork() ? run_in_team(ctx, work, (int)team) : run_serially(ctx, work);
}
#else
size_t gk_thread_count(const gmmkl_context *ctx, size_t wanted) {
  (void)ctx;
  (void)wanted;
  return 1;
}

static bool is_fork(void) { return false; }

static gmmkl_status run(gmmkl_context *ctx, loop *work) { return run_serially(ctx, work); }
#endif

size_t gmmkl_default_threads(const gmmkl_context *ctx) {
  return is_fork() ? 1 : gk_thread_count(ctx, 0);
}

gmmkl_status gk_parallel(gmmkl_context *ctx, const char *what, size_t count, gk_task task,
                         void *shared) {
  GK_TRY(ctx->status);
  if (count == 1) return task(ctx, 0, 0, shared);
  loop work = {.count = count, .task = task, .shared = shared, .first_failure = SIZE_MAX};
  gk_progress *progress = &ctx->progress;
  const bool outermost = !progress->muted;
  if (outermost) {
    progress->muted = true;
    progress->loop = what;
    progress->done = &work.done;
    progress->total = count;
  }
  const gmmkl_status status = run(ctx, &work);
  if (outermost) {
    progress->muted = false;
    progress->loop = NULL;
    progress->done = NULL;
  }
  return status;
}
