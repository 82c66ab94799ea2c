/* A radix sort. Every fit sorts each column of its sample, and qsort() took most of a small one. */
#include "base/sort.h"

#include <string.h>

#include "base/memory.h"

/* Three digits hold the sign, the exponent and 12 bits more, which leaves few keys alike. */
enum { DIGITS = 256, PASSES = 3, FEW = 24 };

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

static void sort_few(item *items, size_t count) {
  for (size_t i = 1; i < count; i++) {
    const item held = items[i];
    size_t at = i;
    for (; at > 0 && items[at - 1].key > held.key; at--) items[at] = items[at - 1];
    items[at] = held;
  }
}

/* Sorts by the highest digits that vary, and then each run that agrees in them. That goes at most
 * three deep. */
// NOLINTNEXTLINE(misc-no-recursion)
static gmmkl_status sort_items(gmmkl_context *ctx, item *items, item *spare, size_t count) {
  uint64_t varying = 0;
  for (size_t i = 0; i < count; i++) varying |= items[i].key ^ items[0].key;
  if (count <= FEW) sort_few(items, count);
  if (count <= FEW || varying == 0) return GMMKL_OK;
  unsigned shift = 0;
  while (varying >> shift >> (8U * PASSES) != 0) shift++;
  for (unsigned pass = 0; pass < PASSES; pass++) {
    sort_by_digit(pass % 2 ? spare : items, pass % 2 ? items : spare, count, shift + 8 * pass);
    GK_TRY(gk_poll(ctx, 10 * (double)count));
  }
  memcpy(items, spare, count * sizeof(item));
  for (size_t from = 0, to = 1; from < count; from = to++) {
    while (to < count && items[to].key >> shift == items[from].key >> shift) to++;
    if (to - from > 1) GK_TRY(sort_items(ctx, items + from, spare, to - from));
  }
  return GMMKL_OK;
}

gmmkl_status gk_order(gmmkl_context *ctx, const double *keys, size_t count, size_t *order) {
  const gk_mark mark = gk_mark_now(ctx);
  item *items = GK_NEW(ctx, item, count), *spare = GK_NEW(ctx, item, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) items[i] = (item){ordered_bits(keys[i]), i};
  GK_TRY(sort_items(ctx, items, spare, count));
  for (size_t i = 0; i < count; i++) order[i] = items[i].position;
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_sort_values(gmmkl_context *ctx, double *values, size_t count) {
  const gk_mark mark = gk_mark_now(ctx);
  const double *keys = gk_clone(ctx, values, count, sizeof *values);
  size_t *order = GK_NEW(ctx, size_t, count);
  GK_TRY(ctx->status);
  GK_TRY(gk_order(ctx, keys, count, order));
  for (size_t i = 0; i < count; i++) values[i] = keys[order[i]];
  gk_release(ctx, mark);
  return GMMKL_OK;
}
