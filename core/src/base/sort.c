/* A radix sort. Every fit sorts each column of its sample, and qsort() took most of a small one. */
#include "base/sort.h"

#include <string.h>

#include "base/memory.h"

enum { DIGITS = 256 };

typedef struct {
  uint64_t key;
  size_t position;
} item;

/* Unsigned integers in the same order as the doubles. */
static uint64_t ordered_bits(double number) {
  uint64_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  return bits >> 63U ? ~bits : bits | UINT64_C(1) << 63U;
}

static void sort_by_digit(const item *from, item *to, size_t count, unsigned shift) {
  size_t starts[DIGITS + 1] = {0};
  for (size_t i = 0; i < count; i++) starts[(from[i].key >> shift) % DIGITS + 1]++;
  for (size_t digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
  for (size_t i = 0; i < count; i++) to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

gmmkl_status gk_order(gmmkl_context *ctx, const double *keys, size_t count, size_t *order) {
  const gk_mark mark = gk_mark_now(ctx);
  item *items = GK_NEW(ctx, item, count), *spare = GK_NEW(ctx, item, count);
  GK_TRY(ctx->status);
  uint64_t varying = 0;
  for (size_t i = 0; i < count; i++) {
    items[i] = (item){ordered_bits(keys[i]), i};
    varying |= items[i].key ^ items[0].key;
  }
  for (unsigned shift = 0; shift < 64; shift += 8) {
    if ((varying >> shift) % DIGITS == 0) continue;
    sort_by_digit(items, spare, count, shift);
    item *sorted = spare;
    spare = items;
    items = sorted;
    GK_TRY(gk_poll(ctx, 10 * (double)count));
  }
  for (size_t i = 0; i < count; i++) order[i] = items[i].position;
  gk_release(ctx, mark);
  return GMMKL_OK;
}
