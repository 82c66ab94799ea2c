#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

void gk_context_init(gmmkl_context *ctx, const gmmkl_host *host) {
  memset(ctx, 0, offsetof(gmmkl_context, message));
  ctx->message[0] = '\0';
  ctx->threads = 1;
  if (host) ctx->host = *host;
}

gmmkl_context *gmmkl_context_new(const gmmkl_host *host) {
  gmmkl_context *ctx = malloc(sizeof *ctx);
  if (ctx) gk_context_init(ctx, host);
  return ctx;
}

void gmmkl_context_free(gmmkl_context *ctx) {
  if (!ctx) return;
  gk_release(ctx, NULL);
  free(ctx);
}

void gk_begin(gmmkl_context *ctx) {
  ctx->status = GMMKL_OK;
  ctx->message[0] = '\0';
  ctx->threads = 1;
  ctx->progress.shown = false;
  ctx->progress.line[0] = '\0';
}

const char *gmmkl_status_name(gmmkl_status status) {
  static const char *const names[] = {[GMMKL_OK] = "ok",
                                      [GMMKL_BAD_ARGUMENT] = "argument",
                                      [GMMKL_BAD_MODEL] = "model",
                                      [GMMKL_BAD_DATA] = "data",
                                      [GMMKL_BAD_FILE] = "file",
                                      [GMMKL_MISMATCH] = "mismatch",
                                      [GMMKL_CANNOT_FIT] = "fit",
                                      [GMMKL_TOO_LARGE] = "limit",
                                      [GMMKL_NO_MEMORY] = "memory",
                                      [GMMKL_INTERRUPTED] = "interrupt",
                                      [GMMKL_PART_DONE] = "part"};
  return (size_t)status < GK_COUNT(names) ? names[status] : "unknown";
}

const char *gmmkl_message(const gmmkl_context *ctx) { return ctx->message; }

gmmkl_status gk_fail(gmmkl_context *ctx, gmmkl_status status, const char *format, ...) {
  if (ctx->status != GMMKL_OK) return ctx->status;
  va_list arguments;
  va_start(arguments, format);
  gk_format(ctx->message, sizeof ctx->message, format, arguments);
  va_end(arguments);
  ctx->status = status;
  return status;
}

gmmkl_status gk_add_to_failure(gmmkl_context *ctx, const char *where) {
  const gmmkl_status status = ctx->status;
  char cause[GK_MESSAGE_SIZE];
  memcpy(cause, ctx->message, strlen(ctx->message) + 1);
  ctx->status = GMMKL_OK;
  return gk_fail(ctx, status, "%s, %s", where, cause);
}

gmmkl_status gmmkl_refuse(gmmkl_context *ctx, gmmkl_status status, const char *label,
                          const char *wanted, const char *found) {
  gk_begin(ctx);
  return gk_fail(ctx, status, "%s must be %s, not %s", gk_quote(label).text, wanted, found);
}

void gk_warn(gmmkl_context *ctx, const char *kind, const char *format, ...) {
  if (ctx->warning_count == GK_MAX_WARNINGS) return;
  char *text = ctx->warnings[ctx->warning_count].text;
  va_list arguments;
  va_start(arguments, format);
  gk_format(text, GK_MESSAGE_SIZE, format, arguments);
  va_end(arguments);
  size_t alike = 0;
  for (size_t i = 0; i < ctx->warning_count; i++) {
    if (strcmp(ctx->warnings[i].text, text) == 0) return;
    alike += strcmp(ctx->warnings[i].kind, kind) == 0;
  }
  /* One kind must leave room for the others. */
  if (alike > GK_MAX_WARNINGS / 2) return;
  if (alike == GK_MAX_WARNINGS / 2)
    (void)snprintf(text, GK_MESSAGE_SIZE, "further messages of this kind are not shown");
  ctx->warnings[ctx->warning_count++].kind = kind;
}

size_t gmmkl_warning_count(const gmmkl_context *ctx) { return ctx->warning_count; }

gmmkl_warning gmmkl_warning_at(const gmmkl_context *ctx, size_t index) {
  if (index >= ctx->warning_count) return (gmmkl_warning){"", ""};
  return (gmmkl_warning){ctx->warnings[index].kind, ctx->warnings[index].text};
}
