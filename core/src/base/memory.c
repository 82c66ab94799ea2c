#include "base/memory.h"
#include "gmmkl/distribution.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, SMALL = 1024 };

struct gk_block {
  gk_block *older;
};

static void *payload(gk_block *block) {
  char *after = (char *)(block + 1);
  return after + (CACHE_LINE - (uintptr_t)after % CACHE_LINE) % CACHE_LINE;
}

void *gk_alloc(gmmkl_context *ctx, size_t count, size_t size) {
  if (ctx->status != GMMKL_OK) return NULL;
  const size_t bytes = gk_times(count, size), margin = sizeof(gk_block) + 2 * (size_t)CACHE_LINE;
  /* calloc gets large arrays for free, but passes over the allocator's cache of small ones. */
  gk_block *block = NULL;
  if (bytes < SIZE_MAX / 4)
    block = bytes < SMALL ? malloc(bytes + margin) : calloc(1, bytes + margin);
  if (!block) {
    gk_fail(ctx, GMMKL_NO_MEMORY, "not enough memory: %.3g MB more were needed",
            (double)count * (double)size / 1e6);
    return NULL;
  }
  block->older = ctx->blocks;
  ctx->blocks = block;
  /* Line by line, since gcc turns one short memset into a slow string instruction. */
  char *memory = payload(block);
  for (size_t at = 0; bytes < SMALL && at < bytes; at += CACHE_LINE)
    memset(memory + at, 0, CACHE_LINE);
  return memory;
}

void *gk_enlarge(gmmkl_context *ctx, const void *array, size_t used, size_t room, size_t size) {
  void *copy = gk_alloc(ctx, room, size);
  if (copy && used > 0) memcpy(copy, array, used * size);
  return copy;
}

/* The room doubles at each power of 2. */
void *gk_grow(gmmkl_context *ctx, void *list, size_t count, size_t size) {
  if (count & (count - 1)) return list;
  return gk_enlarge(ctx, list, count, gk_max(1, 2 * count), size);
}

void gk_release_except(gmmkl_context *ctx, gk_mark mark, const void *spared) {
  gk_block **link = &ctx->blocks;
  while (*link != mark) {
    gk_block *block = *link;
    if (spared && payload(block) == spared) {
      link = &block->older;
    } else {
      *link = block->older;
      free(block);
    }
  }
}

void gk_release(gmmkl_context *ctx, gk_mark mark) { gk_release_except(ctx, mark, NULL); }

void gk_release_one(gmmkl_context *ctx, const void *array) {
  gk_block **link = &ctx->blocks;
  while (payload(*link) != array) link = &(*link)->older;
  gk_block *block = *link;
  *link = block->older;
  free(block);
}

void gk_adopt(gmmkl_context *ctx, gmmkl_context *from) {
  gk_block **end = &from->blocks;
  while (*end) end = &(*end)->older;
  *end = ctx->blocks;
  ctx->blocks = from->blocks;
  from->blocks = NULL;
}

gmmkl_status gk_check_cells(gmmkl_context *ctx, const char *what, size_t rows, size_t columns) {
  if (gk_times(rows, columns) <= GMMKL_MAX_CELLS) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_TOO_LARGE, "%s would hold %zu x %zu numbers; the limit is %d in all",
                 what, rows, columns, GMMKL_MAX_CELLS);
}

gmmkl_status gmmkl_check_size(gmmkl_context *ctx, size_t rows, size_t columns) {
  gk_begin(ctx);
  return gk_check_cells(ctx, "the result", rows, columns);
}
