#include "samples/repeats.h"

#include "base/memory.h"
#include "base/sort.h"
#include "base/text.h"

/* A few repeated rows may be point masses that only one sample has. Repeats in a row are a chain's,
 * and count once. */
enum { FEWEST_REPEATED = 20 };

/* Equal rows have equal keys, and different ones hardly ever. */
static double key_of(const gk_pool *pool, size_t i) {
  uint64_t hash = 0;
  for (size_t j = 0; j < pool->d; j++)
    hash = gk_child_seed(hash, gk_codes_of(pool, pool->codes, j)[i]);
  return (double)(hash >> 11U);
}

gmmkl_status gk_warn_of_repeats(gmmkl_context *ctx, const gk_pool *pool) {
  const size_t n = pool->rows;
  const gk_mark mark = gk_mark_now(ctx);
  double *keys = GK_NEW(ctx, double, n);
  size_t *order = GK_NEW(ctx, size_t, n), distinct[2] = {0}, repeated[2] = {0}, in_both = 0;
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) {
    keys[i] = key_of(pool, i);
    GK_TRY(gk_poll(ctx, 10 * (double)pool->d));
  }
  GK_TRY(gk_order(ctx, keys, n, order));
  for (size_t from = 0, to = 0; from < n; from = to) {
    size_t copies[2] = {0};
    for (; to < n && keys[order[to]] == keys[order[from]]; to++)
      copies[pool->group[order[to]]] += to == from || order[to] != order[to - 1] + 1;
    in_both += copies[0] > 0 && copies[1] > 0;
    for (size_t s = 0; s < 2; s++) {
      distinct[s] += copies[s] > 0;
      repeated[s] += copies[s] > 1;
    }
  }
  gk_release(ctx, mark);
  for (size_t s = 0; s < 2; s++)
    if (in_both == 0 && repeated[s] >= FEWEST_REPEATED && 4 * repeated[s] >= distinct[s])
      gk_warn(ctx, "repeated",
              "%zu of the %zu different rows of %s occur more than once, but none occurs in the "
              "other sample; if they are copies, drop them, or the samples will seem to differ "
              "more than they do",
              repeated[s], distinct[s], gk_quote(pool->names[s]).text);
  return GMMKL_OK;
}
