/* Interrupts and the progress line. */
#include <stdarg.h>
#include <stdio.h>
#include <sys/time.h>

#include "base/context.h"
#include "base/text.h"

static const double OPERATIONS_PER_POLL = 2e6;
static const double SECONDS_BEFORE_PROGRESS = 2, SECONDS_PER_LINE = 0.25;

double gk_seconds(void) {
  struct timeval now = {0};
  (void)gettimeofday(&now, NULL); /* Windows' older runtime lacks timespec_get() */
  return (double)now.tv_sec + 1e-6 * (double)now.tv_usec;
}

static void show_progress(gmmkl_context *ctx) {
  gk_progress *progress = &ctx->progress;
  if (!progress->shown || (!progress->loop && !progress->line[0])) return;
  const double now = gk_seconds();
  if (!progress->forced && now - progress->began < SECONDS_BEFORE_PROGRESS) return;
  if (now - progress->last_shown < SECONDS_PER_LINE) return;
  progress->last_shown = now;
  if (progress->loop)
    (void)snprintf(progress->line, sizeof progress->line, "%s: %zu of %zu", progress->loop,
                   atomic_load(progress->done), progress->total);
  ctx->host.progress(ctx->host.user, progress->line);
}

void gk_report(gmmkl_context *ctx, const char *format, ...) {
  if (!ctx->progress.shown || ctx->progress.muted) return;
  va_list arguments;
  va_start(arguments, format);
  gk_format(ctx->progress.line, sizeof ctx->progress.line, format, arguments);
  va_end(arguments);
  show_progress(ctx);
}

gmmkl_status gk_poll_now(gmmkl_context *ctx) {
  ctx->work = 0;
  if (ctx->status != GMMKL_OK) return ctx->status;
  gmmkl_context *owner = ctx->caller ? ctx->caller : ctx;
  bool stop = ctx->cancelled && atomic_load(ctx->cancelled);
  if (!stop) show_progress(owner);
  if (!stop && owner->host.interrupted) stop = owner->host.interrupted(owner->host.user);
  if (!stop) return GMMKL_OK;
  if (ctx->cancelled) atomic_store(ctx->cancelled, true);
  return gk_fail(ctx, GMMKL_INTERRUPTED, "interrupted");
}

gmmkl_status gk_poll(gmmkl_context *ctx, double operations) {
  ctx->work += operations;
  return ctx->work < OPERATIONS_PER_POLL ? ctx->status : gk_poll_now(ctx);
}
