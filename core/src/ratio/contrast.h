/* Two sets of a pool's rows, whose log ratio is wanted. */
#ifndef GK_CONTRAST_H
#define GK_CONTRAST_H

#include "ratio/features.h"

/* Stands for all groups together. */
#define GK_ALL_GROUPS SIZE_MAX

typedef struct {
  const gk_pool *pool;
  gk_pool_rows rows;
  size_t first;         /* the rows of x, which come first */
  const double *copies; /* the independent observations that share each row's weight */
  double sizes[2];      /* the sums of the weights */
  bool irregular;       /* rows are dependent or unevenly weighted, so noise must be measured */
  double freedom;       /* the degrees of freedom with which it is */
  uint64_t seed;
} gk_contrast;

/* The rows of two groups. Of one with more rows than its `most`, that many are drawn. */
gmmkl_status gk_contrast_new(gmmkl_context *ctx, const gk_pool *pool, size_t x, size_t y,
                             const size_t most[2], gk_contrast *contrast);

/* The same for column j alone: rows of one side and unit with much the same value become one. */
gmmkl_status gk_bin_contrast(gmmkl_context *ctx, const gk_contrast *whole, const uint32_t *codes,
                             size_t j, gk_contrast *binned);

static inline gk_pool_rows gk_rows_of_side(const gk_contrast *c, size_t side) {
  const size_t from = side == 0 ? 0 : c->first;
  return (gk_pool_rows){side == 0 ? c->first : c->rows.count - from, c->rows.rows + from,
                        c->rows.weights + from};
}

/* Row i's subject or stretch, or else i. Both are below gk_unit_count(). */
static inline size_t gk_unit_of(const gk_contrast *c, size_t i) {
  return c->pool->unit ? c->pool->unit[c->rows.rows[i]] : i;
}

static inline size_t gk_unit_count(const gk_contrast *c) {
  return c->pool->unit ? c->pool->units : c->rows.count;
}

#endif
