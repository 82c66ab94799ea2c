/* Memory belongs to a context, so no path out of a function can leak. */
#ifndef GK_MEMORY_H
#define GK_MEMORY_H

#include "base/context.h"

/* Zeroed memory on a cache line of its own. On failure, and after any earlier one, it returns NULL
 * with the context's status set: allocate several arrays, then check with GK_TRY(ctx->status). */
void *gk_alloc(gmmkl_context *ctx, size_t count, size_t size);
#define GK_NEW(ctx, type, count) ((type *)gk_alloc((ctx), (count), sizeof(type)))

/* A new array of `room` items that begins with the `used` ones of `array`. */
void *gk_enlarge(gmmkl_context *ctx, const void *array, size_t used, size_t room, size_t size);

static inline void *gk_clone(gmmkl_context *ctx, const void *source, size_t count, size_t size) {
  return gk_enlarge(ctx, source, count, count, size);
}

/* For a list that starts empty and grows by one: the list, or a longer copy, with room after its
 * `count` items. NULL on failure. */
void *gk_grow(gmmkl_context *ctx, void *list, size_t count, size_t size);

/* a * b, or SIZE_MAX on overflow, which no allocation or limit accepts. */
static inline size_t gk_times(size_t a, size_t b) {
  return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

/* gk_release() frees all that was allocated since the mark; the _except form spares one array. */
typedef const gk_block *gk_mark;
static inline gk_mark gk_mark_now(const gmmkl_context *ctx) { return ctx->blocks; }
void gk_release(gmmkl_context *ctx, gk_mark mark);
void gk_release_except(gmmkl_context *ctx, gk_mark mark, const void *spared);

/* Frees one array, for state that lives long and is replaced often. No mark may be pending. */
void gk_release_one(gmmkl_context *ctx, const void *array);

/* Moves all of `from`'s memory to `ctx`. */
void gk_adopt(gmmkl_context *ctx, gmmkl_context *from);

/* Releases back to the mark, and adopts the copies that a spare context has made of what must stay.
 * Its failure becomes `ctx`'s. */
static inline gmmkl_status gk_release_but_kept(gmmkl_context *ctx, gk_mark mark,
                                               gmmkl_context *keeper) {
  gk_release(ctx, mark);
  gk_adopt(ctx, keeper);
  return keeper->status == GMMKL_OK ? ctx->status
                                    : gk_fail(ctx, keeper->status, "%s", keeper->message);
}

/* Refuses more than GMMKL_MAX_CELLS numbers. `what` begins the message. */
gmmkl_status gk_check_cells(gmmkl_context *ctx, const char *what, size_t rows, size_t columns);

#endif
