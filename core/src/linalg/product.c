/* Large products, in squares that are shared among the threads. */
#include <math.h>

#include "base/parallel.h"
#include "linalg/linalg.h"

/* A whole number of tiles. Each square copies its part of b, so small ones copy more, and a
 * square's part of a must stay in the second cache. The size has no bearing on the result. */
enum { SIDE = 10 * GK_TILE };

/* Fewer operations than this do not repay the start of threads. */
static const double LEAST_SHARED = 2e6;

typedef struct {
  const gk_product *whole;
  unsigned zeros;
  size_t side, across;
} job;

/* Adds the terms from t on to the rows `top` to `end` - 1 of one tile of columns. */
static gmmkl_status add_strip(gmmkl_context *ctx, const job *work, size_t top, size_t end, size_t j,
                              size_t t) {
  const gk_product *p = work->whole;
  const size_t last = gk_min(p->inner, t + GK_STRIP_LENGTH);
  if (work->zeros & GK_ONLY_LOWER) top = gk_max(top, j);
  if (work->zeros & GK_A_UPPER) end = gk_min(end, last);
  if (work->zeros & GK_B_LOWER) t = gk_max(t, j);
  if (top >= end || t >= last) return GMMKL_OK;
  const gk_product part = {.out = p->out + top * p->out_step + j,
                           .out_step = p->out_step,
                           .rows = end - top,
                           .columns = gk_min(GK_TILE, p->columns - j),
                           .inner = last - t,
                           .factor = p->factor,
                           .a = gk_from(p->a, top, t),
                           .b = gk_from(p->b, t, j)};
  gk_kernels()->add_product(&part);
  return gk_poll(ctx, (double)(part.rows * part.columns * part.inner));
}

static gmmkl_status add_square(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const gk_product *p = work->whole;
  const size_t top = task / work->across * work->side, end = gk_min(p->rows, top + work->side),
               left = task % work->across * work->side,
               right = gk_min(p->columns, left + work->side);
  for (size_t i = top; p->starts && i < end; i++)
    for (size_t j = left; j < right; j++) p->out[i * p->out_step + j] = p->starts[i];
  for (size_t t = 0; t < p->inner; t += GK_STRIP_LENGTH)
    for (size_t j = left; j < right; j += GK_TILE) GK_TRY(add_strip(ctx, work, top, end, j, t));
  return GMMKL_OK;
}

gmmkl_status gk_add_product(gmmkl_context *ctx, gk_product product, unsigned zeros) {
  const double cells = (double)product.rows * (double)product.columns;
  const bool shared = ctx->threads > 1 && cells * (double)product.inner >= LEAST_SHARED;
  /* Four squares a thread even out their loads. */
  const size_t even = shared ? (size_t)sqrt(cells / (4 * (double)ctx->threads)) : SIDE;
  const size_t side = gk_min(SIDE, gk_padded(gk_max(even, 2 * GK_TILE)));
  job work = {&product, zeros, side, gk_ceil_div(product.columns, side)};
  const size_t squares = gk_ceil_div(product.rows, side) * work.across;
  if (shared) return gk_parallel(ctx, NULL, squares, add_square, &work);
  for (size_t square = 0; square < squares; square++) GK_TRY(add_square(ctx, square, 0, &work));
  return GMMKL_OK;
}

gmmkl_status gk_multiply_add(gmmkl_context *ctx, double *out, size_t rows, size_t columns,
                             size_t inner, double factor, gk_strided a, gk_strided b) {
  return gk_add_product(ctx, (gk_product){out, columns, rows, columns, inner, factor, a, b, NULL},
                        0);
}

gmmkl_status gk_add_gram(gmmkl_context *ctx, double *out, size_t d, size_t inner, gk_strided a) {
  const gk_strided transposed = {a.at, a.across, a.down};
  return gk_add_product(ctx, (gk_product){out, d, d, d, inner, 1, a, transposed, NULL},
                        GK_ONLY_LOWER);
}

gmmkl_status gk_multiply(gmmkl_context *ctx, double *out, size_t rows, size_t columns, size_t inner,
                         gk_strided a, gk_strided b) {
  gk_zero(out, rows * columns);
  return gk_multiply_add(ctx, out, rows, columns, inner, 1, a, b);
}

gmmkl_status gk_congruence(gmmkl_context *ctx, const double *a, const double *s, size_t d,
                           double *work, double *out) {
  if (d >= GK_WIDE) {
    GK_TRY(gk_multiply(ctx, work, d, d, d, gk_matrix(a, d), gk_matrix(s, d)));
    GK_TRY(gk_multiply(ctx, out, d, d, d, gk_matrix(work, d), gk_transposed(a, d)));
  } else {
    for (size_t i = 0; i < d; i++)
      for (size_t j = 0; j < d; j++) work[i * d + j] = gk_dot(a + i * d, s + j * d, d);
    for (size_t i = 0; i < d; i++)
      for (size_t j = 0; j <= i; j++) out[i * d + j] = gk_dot(work + i * d, a + j * d, d);
  }
  gk_mirror(out, d);
  return GMMKL_OK;
}
