#include "divergence/integrate/block.h"

#include "base/memory.h"
#include "base/parallel.h"

enum { MEMO_DOUBLES = 1 << 22, MEMO_ENTRIES = 1 << 13 }; /* 32 MB; never half full */

struct gk_memo {
  const gk_mixture *f;
  size_t used;
  double *numbers;
  struct {
    uint64_t key;
    double *block;
  } entries[2 * MEMO_ENTRIES];
};

static size_t points_size(const gk_mixture *f) { return (f->d + f->k + 2) * GK_BLOCK; }

static gk_block_points points_at(const gk_mixture *f, double *numbers) {
  double *terms = numbers + f->d * GK_BLOCK, *log_f = terms + f->k * GK_BLOCK;
  return (gk_block_points){numbers, terms, log_f, log_f + GK_BLOCK};
}

static gmmkl_status space_new(gmmkl_context *ctx, const gk_pair *pair, gk_block_space *space) {
  const gk_mixture *f = &pair->f->mixture, *g = &pair->g->mixture;
  const size_t scratch = f->diagonal && g->diagonal ? 0 : GK_TILE * gk_stride(f->d);
  double *numbers =
      GK_NEW(ctx, double, points_size(f) + (f->d + g->k + 3) * GK_BLOCK + scratch + 2 * f->d);
  GK_TRY(ctx->status);
  *space = (gk_block_space){.f = f, .g = g, .own = points_at(f, numbers)};
  space->points = space->own;
  space->z = numbers + points_size(f);
  space->g_terms = space->z + f->d * GK_BLOCK;
  space->log_g = space->g_terms + g->k * GK_BLOCK;
  space->delta = space->log_g + GK_BLOCK;
  space->y = space->delta + GK_BLOCK;
  space->scratch = space->y + GK_BLOCK;
  space->shift = space->scratch + scratch;
  space->zeros = space->shift + f->d;
  if (ctx->threads == 1) space->memo = pair->memo; /* it has no lock */
  return GMMKL_OK;
}

gmmkl_status gk_block_spaces(gmmkl_context *ctx, const gk_pair *pair, size_t tasks,
                             gk_block_space **spaces) {
  const size_t slots = gk_slots(ctx, tasks);
  *spaces = GK_NEW(ctx, gk_block_space, slots);
  GK_TRY(ctx->status);
  for (size_t slot = 0; slot < slots; slot++) GK_TRY(space_new(ctx, pair, *spaces + slot));
  return GMMKL_OK;
}

static gmmkl_status evaluate(gmmkl_context *ctx, const gk_mixture *m, const gk_block_space *space,
                             const double *origin, size_t rows, double *terms, double *total) {
  for (size_t c = 0; c < m->k; c++) {
    for (size_t j = 0; j < m->d; j++) space->shift[j] = gk_mean(m, c)[j] - origin[j];
    gk_log_term(m, c, space->shift, m->log_peaks[c], space->points.x, rows, space->scratch,
                terms + c * GK_BLOCK);
    GK_TRY(gk_poll(ctx, (double)(rows * (m->cells + 30))));
  }
  if (m->k > 0) gk_kernels()->log_sum_exp(terms, m->k, rows, total);
  return GMMKL_OK;
}

gmmkl_status gk_evaluate_f(gmmkl_context *ctx, gk_block_space *space, const double *origin,
                           size_t rows) {
  return evaluate(ctx, space->f, space, origin, rows, space->points.terms, space->points.log_f);
}

static void subtract(const double *restrict a, const double *restrict b, size_t rows,
                     double *restrict out) {
  for (size_t tile = 0; tile < rows; tile += GK_TILE)
    for (size_t i = 0; i < GK_TILE; i++) out[tile + i] = a[tile + i] - b[tile + i];
}

gmmkl_status gk_evaluate_g(gmmkl_context *ctx, gk_block_space *space, const double *origin,
                           size_t rows) {
  GK_TRY(evaluate(ctx, space->g, space, origin, rows, space->g_terms, space->log_g));
  subtract(space->points.log_f, space->log_g, rows, space->delta);
  return GMMKL_OK;
}

/* The standard normal density over that of the widened draws. */
static void widen(const gk_block_space *space, double widening, size_t rows) {
  const gk_kernel_set *kernels = gk_kernels();
  const size_t d = space->f->d;
  for (size_t j = 0; j < d; j++) space->shift[j] = sqrt(widening * widening - 1);
  kernels->log_gaussian_diagonal(space->z, d, rows, space->zeros, space->shift,
                                 (double)d * log(widening), space->points.weights);
  kernels->exp(space->points.weights, rows, space->points.weights);
  for (double *z = space->z; z < space->z + d * GK_BLOCK; z += GK_BLOCK)
    kernels->add_scaled(z, widening - 1, z, rows);
}

gmmkl_status gk_draw(gmmkl_context *ctx, gk_block_space *space, const gk_source *source,
                     double widening, size_t rows) {
  const size_t d = space->f->d;
  for (double *z = space->z; z < space->z + d * GK_BLOCK; z += GK_BLOCK)
    gk_kernels()->normal_quantile(z, rows, z);
  if (widening > 1) widen(space, widening, rows);
  gk_colour(source->mixture, source->component, space->zeros, space->z, rows, space->points.x);
  GK_TRY(gk_poll(ctx, (double)(rows * (source->mixture->cells + 60 * d))));
  return gk_evaluate_f(ctx, space, gk_source_mean(source), rows);
}

double gk_block_cost(const gk_pair *pair, size_t blocks) {
  const gk_mixture *f = &pair->f->mixture, *g = &pair->g->mixture;
  return (double)blocks * GK_BLOCK *
         (double)((f->k + 1) * (f->cells + 30) + g->k * (g->cells + 30) + 60 * f->d);
}

gmmkl_status gk_memo_new(gmmkl_context *ctx, gk_memo **memo) {
  *memo = GK_NEW(ctx, gk_memo, 1);
  double *numbers = GK_NEW(ctx, double, MEMO_DOUBLES);
  GK_TRY(ctx->status);
  (*memo)->numbers = numbers;
  return GMMKL_OK;
}

void gk_memo_reset(gk_memo *memo, const gk_mixture *f) {
  for (size_t i = 0; memo->used > 0 && i < GK_COUNT(memo->entries); i++)
    memo->entries[i].block = NULL;
  memo->f = f;
  memo->used = 0;
}

bool gk_recall(gk_block_space *space, const gk_source *source, uint64_t key) {
  gk_memo *memo = space->memo;
  space->points = space->own;
  if (!memo || source->mixture != memo->f) return false;
  size_t at = (size_t)(key % GK_COUNT(memo->entries));
  while (memo->entries[at].block && memo->entries[at].key != key)
    at = (at + 1) % GK_COUNT(memo->entries);
  const bool known = memo->entries[at].block != NULL;
  if (!known) {
    if (memo->used + points_size(memo->f) > MEMO_DOUBLES) return false;
    memo->entries[at].key = key;
    memo->entries[at].block = memo->numbers + memo->used;
    memo->used += points_size(memo->f);
  }
  space->points = points_at(memo->f, memo->entries[at].block);
  return known;
}
