#include "fit/em/information.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "linalg/linalg.h"

/* A block's rows of scores, and the sums of their outer products. */
typedef struct {
  size_t size, stride;
  double *rows;
  gk_sums sums;
} products;

static products new_products(gmmkl_context *ctx, size_t size) {
  const size_t stride = gk_stride(gk_max(size, GK_WIDE));
  products made = {.size = size, .stride = stride};
  made.rows = GK_NEW(ctx, double, stride * GK_BLOCK);
  made.sums.centre = GK_NEW(ctx, double, stride);
  made.sums.count = GK_NEW(ctx, double, 1);
  made.sums.first = GK_NEW(ctx, double, stride);
  made.sums.second = GK_NEW(ctx, double, stride * stride);
  return made;
}

static void write_mean(const products *from, double total, double *mean) {
  for (size_t i = 0; i < from->size; i++)
    for (size_t j = 0; j <= i; j++)
      mean[i * from->size + j] = from->sums.second[i * from->stride + j] / total;
}

typedef struct {
  const gk_mixture *m;
  double *x, *y, *shift, *posterior, *scratch;
  products *complete;
  double *observed;
  double *scores; /* of the mixture, for a block's rows, times the root of their weights */
} workspace;

/* Slight posteriors count as 0, which keeps denormal numbers out of the products. */
static void add_component(workspace *space, size_t c, const double *weights) {
  products *own = &space->complete[c];
  const double scale = 1 / sqrt(space->m->weights[c]), *r = space->posterior + c * GK_BLOCK;
  double shares[GK_BLOCK];
  gk_whiten_block(space->m, c, space->x, space->shift, space->y);
  for (size_t i = 0; i < GK_BLOCK; i++) {
    double *score = own->rows + i * own->stride;
    double *part = space->scores + (i * space->m->k + c) * own->size;
    gk_write_score(space->m, space->y + i, r[i] > 1e-30 ? scale : 0, score);
    const double factor = r[i] * sqrt(weights[i]);
    for (size_t a = 0; a < own->size; a++) part[a] = factor * score[a];
    shares[i] = weights[i] * r[i];
  }
  gk_kernels()->add_sums(own->rows, own->stride, GK_BLOCK, shares, false, space->scratch,
                         &own->sums);
}

static gmmkl_status add_block(gmmkl_context *ctx, workspace *space, const gk_rows *sample,
                              size_t from, double *weight) {
  const gk_mixture *m = space->m;
  const size_t all = m->k * space->complete->size,
               count = gk_min(GK_BLOCK, sample->complete - from);
  double weights[GK_BLOCK], ones[GK_BLOCK], top[GK_BLOCK], total[GK_BLOCK];
  for (size_t i = 0; i < GK_BLOCK; i++) {
    weights[i] = i < count ? gk_weight_at(sample, from + i) : 0;
    ones[i] = 1;
  }
  gk_load_block(&sample->data, from, count, space->x);
  GK_TRY(gk_log_terms(ctx, m, space->x, GK_BLOCK, space->scratch, space->posterior));
  gk_kernels()->softmax(space->posterior, m->k, GK_BLOCK, ones, top, total);
  for (size_t c = 0; c < m->k; c++) add_component(space, c, weights);
  *weight += gk_dot(weights, ones, count);
  const gk_product squares = {space->observed,
                              all,
                              all,
                              all,
                              count,
                              1,
                              gk_transposed(space->scores, all),
                              gk_matrix(space->scores, all),
                              NULL};
  return gk_add_product(ctx, squares, GK_ONLY_LOWER);
}

gmmkl_status gk_estimate_information(gmmkl_context *ctx, const gk_rows *sample, const gk_mixture *m,
                                     double *observed, double *complete) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t size = gk_score_size(m->d, m->diagonal), all = m->k * size;
  workspace space = {.m = m, .observed = observed, .scores = GK_NEW(ctx, double, all * GK_BLOCK)};
  space.x = GK_NEW(ctx, double, m->d * GK_BLOCK);
  space.y = GK_NEW(ctx, double, m->d * GK_BLOCK);
  space.shift = GK_NEW(ctx, double, m->d);
  space.posterior = GK_NEW(ctx, double, m->k * GK_BLOCK);
  space.scratch = GK_NEW(ctx, double, gk_scratch_size(gk_max(size, GK_WIDE)));
  space.complete = GK_NEW(ctx, products, m->k);
  for (size_t c = 0; space.complete && c < m->k; c++) space.complete[c] = new_products(ctx, size);
  GK_TRY(ctx->status);
  double total = 0;
  memset(observed, 0, all * all * sizeof(double));
  for (size_t from = 0; from < sample->complete; from += GK_BLOCK)
    GK_TRY(add_block(ctx, &space, sample, from, &total));
  for (size_t i = 0; i < all * all; i++) observed[i] /= total;
  for (size_t c = 0; c < m->k; c++)
    write_mean(&space.complete[c], total, complete + c * size * size);
  gk_release(ctx, mark);
  return GMMKL_OK;
}
