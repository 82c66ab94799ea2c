/* Large products, in squares that are shared among the threads. */
#include "base/parallel.h"
#include "linalg/linalg.h"

/* A whole number of every instruction set's tiles. Larger squares waste more along a diagonal, and
 * smaller ones copy more. */
enum { SIDE = 96 };

/* Fewer operations than this do not repay the start of threads. */
static const double LEAST_SHARED = 2e6;

typedef struct {
  const gk_product *whole;
  unsigned zeros;
  size_t across;
} job;

static gmmkl_status add_square(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const gk_product *p = work->whole;
  const size_t i = task / work->across * SIDE, j = task % work->across * SIDE;
  if ((work->zeros & GK_ONLY_LOWER) && j > i) return GMMKL_OK;
  const size_t first = gk_max(work->zeros & GK_A_UPPER ? i : 0, work->zeros & GK_B_LOWER ? j : 0);
  const gk_product part = {.out = p->out + i * p->out_step + j,
                           .out_step = p->out_step,
                           .rows = gk_min(SIDE, p->rows - i),
                           .columns = gk_min(SIDE, p->columns - j),
                           .inner = p->inner - first,
                           .factor = p->factor,
                           .a = gk_from(p->a, i, first),
                           .b = gk_from(p->b, first, j),
                           .starts = p->starts ? p->starts + i : NULL};
  gk_kernels()->add_product(&part);
  return gk_poll(ctx, (double)(part.rows * part.columns * part.inner));
}

gmmkl_status gk_add_product(gmmkl_context *ctx, gk_product product, unsigned zeros) {
  job work = {&product, zeros, gk_ceil_div(product.columns, SIDE)};
  const size_t squares = gk_ceil_div(product.rows, SIDE) * work.across;
  if ((double)product.rows * (double)product.columns * (double)product.inner >= LEAST_SHARED)
    return gk_parallel(ctx, NULL, squares, add_square, &work);
  for (size_t square = 0; square < squares; square++) GK_TRY(add_square(ctx, square, 0, &work));
  return GMMKL_OK;
}
