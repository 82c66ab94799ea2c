#include "divergence/integrate/memo.h"

#include <string.h>

#include "base/memory.h"

enum { MOST_NUMBERS = 1 << 22, MOST_BLOCKS = 1024 }; /* searching them costs less than a draw */

typedef struct {
  uint64_t key;
  gk_points_about at;
  size_t terms;
} entry;

/* Each entry has a space's points, weights and terms of f, which follow one another there. */
struct gk_memo {
  const gk_mixture *f;
  size_t room, used, size;
  double *numbers;   /* `size` per entry */
  size_t *positions; /* 2 k per entry */
  entry entries[MOST_BLOCKS];
};

gmmkl_status gk_memo_new(gmmkl_context *ctx, size_t d, size_t k, gk_memo **memo) {
  gk_memo *made = *memo = GK_NEW(ctx, gk_memo, 1);
  GK_TRY(ctx->status);
  made->size = (d + 2 + k) * GK_BLOCK;
  made->room = gk_min(MOST_BLOCKS, MOST_NUMBERS / made->size);
  made->numbers = GK_NEW(ctx, double, made->room * made->size);
  made->positions = GK_NEW(ctx, size_t, made->room * 2 * k);
  return ctx->status;
}

void gk_memo_begin(gk_memo *memo, const gk_mixture *f) {
  memo->f = f;
  memo->used = 0;
}

bool gk_recall(gk_block_space *space, const gk_draw_source *source, uint64_t key) {
  const gk_memo *memo = space->pair->memo;
  if (!memo || source->mixture != memo->f) return false;
  size_t i = 0;
  while (i < memo->used && memo->entries[i].key != key) i++;
  if (i == memo->used) return false;
  const size_t d = memo->f->d, k = memo->f->k;
  double *x = space->at.x;
  space->at = memo->entries[i].at;
  space->at.x = x;
  space->f.count = memo->entries[i].terms;
  gk_copy(x, memo->numbers + i * memo->size, (d + 2 + space->f.count) * GK_BLOCK);
  memcpy(space->f.components, memo->positions + i * 2 * k, 2 * k * sizeof(size_t));
  return true;
}

void gk_remember(const gk_block_space *space, uint64_t key) {
  gk_memo *memo = space->pair->memo;
  if (!memo || space->at.source.mixture != memo->f || memo->used == memo->room) return;
  const size_t d = memo->f->d, k = memo->f->k, i = memo->used++;
  memo->entries[i] = (entry){key, space->at, space->f.count};
  gk_copy(memo->numbers + i * memo->size, space->at.x, (d + 2 + space->f.count) * GK_BLOCK);
  memcpy(memo->positions + i * 2 * k, space->f.components, 2 * k * sizeof(size_t));
}
