/* The rows are cut into shards by the size of the problem alone. Each shard has its own sums, and
 * these are added in order, so the threads do not show in the result. */
#include "fit/em/estep.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/linalg.h"
#include "model/gaps.h"

enum { MOST_SHARDS = 64 };

typedef struct {
  double *x, *by_row, *terms, *scratch;
  gk_gaps *gaps;
} workspace;

struct gk_pass {
  const gk_rows *rows;
  const gk_mixture *m;
  size_t shard_count, shard_rows;
  gk_statistics shards[MOST_SHARDS];
  workspace *spaces;
  double *centres, *precisions;
  double ones[GK_BLOCK];
};

/* A shard must outweigh the start of a task and the adding of its sums, and all the sums together
 * must stay small. */
static size_t count_shards(size_t rows, const gk_mixture *shape) {
  const double row_cost = gk_row_cost(shape->k, shape->d, shape->diagonal);
  const size_t least_rows =
      gk_max((size_t)(3e5 / row_cost), gk_max(GK_BLOCK, shape->diagonal ? 0 : 32 * shape->d));
  const size_t affordable = gk_max(4, ((size_t)1 << 21U) / (shape->k * shape->cells));
  size_t shards = 1;
  while (2 * shards <= gk_min(MOST_SHARDS, gk_min(affordable, rows / least_rows))) shards *= 2;
  return shards;
}

gmmkl_status gk_pass_new(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *shape,
                         gk_pass **pass) {
  const size_t n = rows->data.rows, d = shape->d, shards = count_shards(n, shape),
               slots = gk_slots(ctx, shards);
  const bool incomplete = rows->complete < n;
  gk_pass *made = *pass = GK_NEW(ctx, gk_pass, 1);
  GK_TRY(ctx->status);
  made->rows = rows;
  made->shard_count = shards;
  made->shard_rows = gk_padded(gk_ceil_div(n, shards));
  made->spaces = GK_NEW(ctx, workspace, slots);
  made->centres = GK_NEW(ctx, double, shape->k * gk_stride(d));
  if (incomplete) made->precisions = GK_NEW(ctx, double, shape->k * shape->cells);
  for (size_t i = 0; i < GK_BLOCK; i++) made->ones[i] = 1;
  for (size_t shard = 0; shard < shards; shard++)
    GK_TRY(gk_statistics_new(ctx, shape, &made->shards[shard]));
  for (workspace *space = made->spaces; space < made->spaces + slots; space++) {
    space->x = GK_NEW(ctx, double, d * GK_BLOCK);
    space->terms = GK_NEW(ctx, double, (shape->k + 1) * GK_BLOCK);
    if (d >= GK_WIDE) space->by_row = GK_NEW(ctx, double, gk_stride(d) * GK_BLOCK);
    if (d >= GK_WIDE) space->scratch = GK_NEW(ctx, double, gk_scratch_size(d));
    if (incomplete) GK_TRY(gk_gaps_new(ctx, shape, &space->gaps));
  }
  return ctx->status;
}

/* The block as the kernel for sums wants it. */
static const double *for_sums(const workspace *space, const double *x, size_t d, size_t rows) {
  if (d < GK_WIDE) return x;
  const size_t stride = gk_stride(d);
  for (size_t i = 0; i < rows; i += 4)
    for (size_t j = 0; j < d; j++) {
      const double *from = x + j * GK_BLOCK + i;
      double *to = space->by_row + i * stride + j;
      to[0] = from[0];
      to[stride] = from[1];
      to[2 * stride] = from[2];
      to[3 * stride] = from[3];
    }
  return space->by_row;
}

/* Turns the log terms into weighted posteriors, and adds the block's log-likelihood. */
static void weigh_block(const gk_pass *pass, double *terms, size_t from, size_t count,
                        const gk_statistics *sums) {
  const gk_kernel_set *kernels = gk_kernels();
  const gk_rows *rows = pass->rows;
  const size_t padded = gk_padded(count);
  double loaded[GK_BLOCK], top[GK_BLOCK], total[GK_BLOCK];
  const double *weights = pass->ones;
  if (rows->weights || padded > count) {
    if (rows->weights)
      gk_load_column(&rows->data, rows->weights, from, count, loaded);
    else
      memcpy(loaded, pass->ones, sizeof loaded);
    for (size_t i = count; i < padded; i++) loaded[i] = 0;
    weights = loaded;
  }
  const size_t k = pass->m->k;
  const double noise = *pass->m->noise;
  kernels->softmax(terms, k + (noise > 0), padded, weights, top, total);
  if (noise > 0) {
    sums->counts[k] += kernels->dot(terms + k * GK_BLOCK, pass->ones, count);
    *sums->loglik += log1p(-noise) * kernels->dot(weights, pass->ones, count);
  }
  for (size_t i = count; i < padded; i++) total[i] = 1;
  if (rows->weights) kernels->log(total, padded, total);
  const double doubt =
      rows->weights ? kernels->dot(total, weights, count) : kernels->sum_of_logs(total, padded);
  *sums->doubt += doubt;
  *sums->loglik += doubt + kernels->dot(top, weights, count);
}

/* The processor does not foresee reads from many columns at once. Spread over the components' sums,
 * the fetches of the next block cost nothing. */
static void fetch_ahead(const gmmkl_data *data, size_t from, size_t count, size_t c, size_t k) {
#ifdef __GNUC__
  if (data->index || from + count > data->rows) return;
  for (size_t j = c; j < data->d; j += k)
    for (size_t i = from; i < from + count; i += 8) __builtin_prefetch(data->columns[j] + i, 0, 2);
#endif
}

static gmmkl_status add_block(gmmkl_context *ctx, const gk_pass *pass, const workspace *space,
                              size_t from, size_t count, const gk_statistics *sums) {
  const gk_mixture *m = pass->m;
  const size_t padded = gk_padded(count);
  const bool complete = from < pass->rows->complete;
  gk_load_block(&pass->rows->data, from, count, space->x);
  if (!complete) gk_gaps_find(space->gaps, space->x, m->d, count);
  GK_TRY(complete ? gk_log_terms(ctx, m, space->x, padded, space->scratch, space->terms)
                  : gk_gaps_log_terms(ctx, space->gaps, m, pass->precisions, space->scratch,
                                      space->terms));
  if (*m->noise > 0)
    gk_noise_term(m, complete ? NULL : space->x, padded, space->terms + m->k * GK_BLOCK);
  weigh_block(pass, space->terms, from, count, sums);

  const double *x = complete ? for_sums(space, space->x, m->d, padded) : NULL;
  for (size_t c = 0; c < m->k; c++) {
    const double *r = space->terms + c * GK_BLOCK;
    const gk_sums own = {complete ? pass->centres + c * sums->stride : space->gaps->origin,
                         sums->counts + c, sums->first + c * sums->stride,
                         sums->second + c * sums->cells};
    if (!complete) {
      GK_TRY(gk_gaps_expect(ctx, space->gaps, m, pass->precisions, c, r, own.second));
      x = for_sums(space, space->gaps->completed, m->d, padded);
    }
    fetch_ahead(&pass->rows->data, from + count, count, c, m->k);
    gk_kernels()->add_sums(x, m->d, padded, r, m->diagonal, space->scratch, &own);
    if (m->d >= GK_WIDE) GK_TRY(gk_poll(ctx, (double)(padded * m->cells)));
  }
  return GMMKL_OK;
}

/* Every component reads the whole block, so it should fit in the first cache. Full covariances of
 * many variables do so much with each number that longer blocks win. */
static size_t block_rows(const gk_mixture *m) {
  if (m->d < 16 || (!m->diagonal && m->d > 32)) return GK_BLOCK;
  return m->d > 32 ? 3 * GK_TILE : 4 * GK_TILE;
}

static gmmkl_status run_shard(gmmkl_context *ctx, size_t shard, size_t slot, void *shared) {
  const gk_pass *pass = shared;
  const gk_rows *rows = pass->rows;
  const size_t end = gk_min(rows->data.rows, (shard + 1) * pass->shard_rows);
  gk_statistics_clear(&pass->shards[shard]);
  for (size_t from = shard * pass->shard_rows, count = 0; from < end; from += count) {
    count = gk_min(block_rows(pass->m),
                   (from < rows->complete ? gk_min(end, rows->complete) : end) - from);
    GK_TRY(add_block(ctx, pass, &pass->spaces[slot], from, count, &pass->shards[shard]));
  }
  return GMMKL_OK;
}

gmmkl_status gk_pass_run(gmmkl_context *ctx, gk_pass *pass, const gk_mixture *m,
                         const gk_statistics **sums) {
  pass->m = m;
  for (size_t c = 0; c < m->k; c++)
    memcpy(pass->centres + c * gk_stride(m->d), gk_mean(m, c), m->d * sizeof(double));
  if (pass->precisions) GK_TRY(gk_precisions(ctx, m, pass->precisions));
  GK_TRY(gk_parallel(ctx, NULL, pass->shard_count, run_shard, pass));
  for (size_t shard = 1; shard < pass->shard_count; shard++)
    gk_statistics_add(pass->shards, 1, pass->shards[shard].second);
  *sums = pass->shards;
  return GMMKL_OK;
}

gmmkl_status gk_add_pass(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *m,
                         const gk_statistics *sums) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_pass *pass = NULL;
  const gk_statistics *found = NULL;
  GK_TRY(gk_pass_new(ctx, rows, m, &pass));
  GK_TRY(gk_pass_run(ctx, pass, m, &found));
  gk_statistics_add(sums, 1, found->second);
  gk_release(ctx, mark);
  return GMMKL_OK;
}
