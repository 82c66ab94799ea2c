/* The context: failures, warnings, interrupts and progress. */
#ifndef GK_CONTEXT_H
#define GK_CONTEXT_H

#include <stdatomic.h>

#include "base/numbers.h"
#include "gmmkl/model.h"
#include "gmmkl/pieces.h"

#if defined(__GNUC__) && !defined(_WIN32)
#define GK_PRINTF(position) __attribute__((format(printf, (position), (position) + 1)))
#else
#define GK_PRINTF(position)
#endif

/* Returns from the calling function unless `call` succeeds. Memory needs no cleanup on the way out,
 * because it belongs to the context. */
#define GK_TRY(call)                                                                               \
  do {                                                                                             \
    const gmmkl_status gk_outcome = (call);                                                        \
    if (gk_outcome != GMMKL_OK) return gk_outcome;                                                 \
  } while (0)

#define GK_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { GK_MESSAGE_SIZE = 1024, GK_MAX_WARNINGS = 16 };

typedef struct gk_block gk_block;

typedef struct {
  bool shown, forced;
  bool muted; /* an outer loop owns the line */
  double began, last_shown;
  char line[160];
  const char *loop; /* what the running loop does, or NULL */
  const atomic_size_t *done;
  size_t total;
} gk_progress;

typedef struct {
  size_t part, parts; /* parts is 0 when all the work is done here */
  const gmmkl_packet *joined;
  gmmkl_packet result;
} gk_sharing;

struct gmmkl_context {
  gmmkl_host host;
  gmmkl_status status; /* stays set from a failure until the next public call */
  size_t threads;
  gk_block *blocks;
  double work;           /* operations since the last poll */
  gmmkl_context *caller; /* for the worker on the calling thread: whose hooks to run */
  atomic_bool *cancelled;
  gk_progress progress;
  gk_sharing sharing;
  size_t warning_count;
  /* Text comes last, and is never cleared. */
  char message[GK_MESSAGE_SIZE];
  struct {
    const char *kind;
    char text[GK_MESSAGE_SIZE];
  } warnings[GK_MAX_WARNINGS];
};

void gk_context_init(gmmkl_context *ctx, const gmmkl_host *host);

/* Starts a public call that takes no options. gk_begin_job() starts the others. */
void gk_begin(gmmkl_context *ctx);

/* Records a failure, and returns its status. The first one since gk_begin() stands. */
gmmkl_status gk_fail(gmmkl_context *ctx, gmmkl_status status, const char *format, ...) GK_PRINTF(3);

/* Puts `where` before the message of the failure that stands, and returns its status. */
gmmkl_status gk_add_to_failure(gmmkl_context *ctx, const char *where);

/* `kind` is a literal. A repeat of an earlier warning is dropped. Parallel tasks must not warn. */
void gk_warn(gmmkl_context *ctx, const char *kind, const char *format, ...) GK_PRINTF(3);

/* Notes that about `operations` floating-point operations were done, and now and then looks for an
 * interrupt. Cheap enough for any loop but the innermost. */
gmmkl_status gk_poll(gmmkl_context *ctx, double operations);
gmmkl_status gk_poll_now(gmmkl_context *ctx);

/* Sets the progress line, which later polls show if it is wanted. */
void gk_report(gmmkl_context *ctx, const char *format, ...) GK_PRINTF(2);

double gk_seconds(void);

#endif
