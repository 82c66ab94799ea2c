#include "divergence/integrate/block.h"

#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

enum { MEMO_DOUBLES = 1 << 22, MEMO_ENTRIES = 1 << 13 }; /* 32 MB; never half full */

struct gk_memo {
  const gk_mixture *f;
  size_t used; /* blocks */
  double *numbers;
  size_t positions[2 * (MEMO_DOUBLES / GK_BLOCK)];
  gk_block_points blocks[MEMO_ENTRIES];
  struct {
    uint64_t key;
    gk_block_points *block;
  } entries[2 * MEMO_ENTRIES];
};

static size_t points_size(const gk_mixture *f) { return (f->d + f->k + 2) * GK_BLOCK; }

/* These take k + 1 columns of numbers, and 2 k positions. */
static gk_near_terms terms_in(const gk_mixture *m, double *numbers, size_t *positions) {
  return (gk_near_terms){m, 0, positions, positions + m->k, numbers + GK_BLOCK, numbers};
}

static gk_block_points points_in(const gk_mixture *f, double *numbers, size_t *positions) {
  double *weights = numbers + f->d * GK_BLOCK;
  return (gk_block_points){{.x = numbers}, weights, terms_in(f, weights + GK_BLOCK, positions)};
}

static gmmkl_status space_new(gmmkl_context *ctx, const gk_pair *pair, gk_block_space *space) {
  const gk_mixture *f = &pair->f->mixture, *g = &pair->g->mixture, *rest = pair->rest;
  const size_t others = rest ? rest->k : 0, wider = gk_max(f->k, g->k);
  const size_t scratch = gk_max(gk_terms_scratch(f), gk_terms_scratch(g)) + others;
  const size_t columns = g->k + 1 + f->d + wider + 2 + (rest ? others + 1 + f->d : 0);
  double *numbers = GK_NEW(ctx, double, points_size(f) + columns * GK_BLOCK + scratch + f->d);
  size_t *positions = GK_NEW(ctx, size_t, 2 * (f->k + g->k + others));
  GK_TRY(ctx->status);
  *space = (gk_block_space){pair, &space->own, .own = points_in(f, numbers, positions)};
  space->g = terms_in(g, numbers + points_size(f), positions + 2 * f->k);
  space->z = space->g.columns + g->k * GK_BLOCK;
  space->shares = space->z + f->d * GK_BLOCK;
  space->delta = space->shares + wider * GK_BLOCK;
  space->y = space->delta + GK_BLOCK;
  space->picked = space->y + GK_BLOCK;
  if (rest)
    space->rest = terms_in(rest, space->picked + f->d * GK_BLOCK, positions + 2 * (f->k + g->k));
  space->scratch = space->g.log_total + columns * GK_BLOCK;
  space->zeros = space->scratch + scratch;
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

gmmkl_status gk_evaluate_f(gmmkl_context *ctx, gk_block_space *space, const double *origin,
                           size_t rows) {
  space->points->at.origin = origin;
  return gk_find_near_terms(ctx, &space->points->at, rows, space->scratch, &space->points->f);
}

static void subtract(const double *restrict a, const double *restrict b, size_t rows,
                     double *restrict out) {
  for (size_t tile = 0; tile < rows; tile += GK_TILE)
    for (size_t i = 0; i < GK_TILE; i++) out[tile + i] = a[tile + i] - b[tile + i];
}

/* Adds the pair's `rest` to g at the points where f is far above g. */
static gmmkl_status add_rest(gmmkl_context *ctx, gk_block_space *space, size_t rows) {
  size_t picks[GK_BLOCK], count = 0;
  for (size_t i = 0; i < rows; i++)
    if (space->delta[i] > space->pair->rest_above) picks[count++] = i;
  if (count == 0) return GMMKL_OK;
  gk_points_about at = space->points->at;
  for (size_t j = 0; j < space->rest.mixture->d; j++)
    for (size_t i = 0; i < gk_padded(count); i++)
      space->picked[j * GK_BLOCK + i] = at.x[j * GK_BLOCK + picks[i < count ? i : 0]];
  at.x = space->picked;
  GK_TRY(gk_find_near_terms(ctx, &at, gk_padded(count), space->scratch, &space->rest));
  for (size_t i = 0; i < count; i++) {
    double *log_g = space->g.log_total + picks[i];
    const double more = space->rest.log_total[i];
    *log_g = fmax(*log_g, more) + log1p(exp(-fabs(*log_g - more)));
    space->delta[picks[i]] = space->points->f.log_total[picks[i]] - *log_g;
  }
  return GMMKL_OK;
}

gmmkl_status gk_evaluate_g(gmmkl_context *ctx, gk_block_space *space, size_t rows) {
  GK_TRY(gk_find_near_terms(ctx, &space->points->at, rows, space->scratch, &space->g));
  subtract(space->points->f.log_total, space->g.log_total, rows, space->delta);
  return space->pair->rest ? add_rest(ctx, space, rows) : GMMKL_OK;
}

const double *gk_term_column(gk_block_space *space, size_t term, size_t rows, double *spare) {
  const size_t k = space->pair->f->mixture.k;
  return gk_term(term < k ? &space->points->f : &space->g, term < k ? term : term - k,
                 &space->points->at, rows, space->scratch, spare);
}

double *gk_block_posteriors(gk_block_space *space, const gk_near_terms *terms,
                            const double *weights, size_t rows) {
  double ones[GK_BLOCK], top[GK_BLOCK], total[GK_BLOCK];
  for (size_t i = 0; i < rows; i++) ones[i] = 1;
  for (size_t at = 0; at < terms->count * GK_BLOCK; at += GK_BLOCK)
    memcpy(space->shares + at, terms->columns + at, rows * sizeof(double));
  gk_kernels()->softmax(space->shares, terms->count, rows, weights ? weights : ones, top, total);
  return space->shares;
}

/* out = offset - |scale z|^2 / 2. */
static void fall_off(gk_block_space *space, double scale, double offset, size_t rows, double *out) {
  const size_t d = space->pair->f->mixture.d;
  for (size_t j = 0; j < d; j++) space->scratch[j] = scale;
  gk_kernels()->log_gaussian_diagonal(space->z, d, rows, space->zeros, space->scratch, offset, out);
}

/* The weights are the standard normal density over that of the widened draws. */
static void widen(gk_block_space *space, double widening, size_t rows) {
  const size_t d = space->pair->f->mixture.d;
  double *weights = space->points->weights;
  fall_off(space, sqrt(widening * widening - 1), (double)d * log(widening), rows, weights);
  gk_kernels()->exp(weights, rows, weights);
  for (double *z = space->z; z < space->z + d * GK_BLOCK; z += GK_BLOCK)
    gk_kernels()->add_scaled(z, widening - 1, z, rows);
}

static double radius_of(gk_block_space *space, size_t rows) {
  double halves[GK_BLOCK], least = 0;
  fall_off(space, 1, 0, rows, halves);
  for (size_t i = 0; i < rows; i++) least = halves[i] < least ? halves[i] : least;
  return sqrt(-2 * least);
}

gmmkl_status gk_draw(gmmkl_context *ctx, gk_block_space *space, const gk_draw_source *source,
                     double widening, size_t rows) {
  const size_t d = source->mixture->d;
  for (double *z = space->z; z < space->z + d * GK_BLOCK; z += GK_BLOCK)
    gk_kernels()->normal_quantile(z, rows, z);
  if (widening > 1) widen(space, widening, rows);
  gk_points_about *at = &space->points->at;
  at->source = *source;
  at->radius = gk_may_skip(&space->pair->f->mixture, rows) ? radius_of(space, rows) : 0;
  gk_colour(source->mixture, source->component, space->zeros, space->z, rows, at->x);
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

bool gk_recall(gk_block_space *space, const gk_draw_source *source, uint64_t key) {
  gk_memo *memo = space->memo;
  space->points = &space->own;
  if (!memo || source->mixture != memo->f) return false;
  size_t at = (size_t)(key % GK_COUNT(memo->entries));
  while (memo->entries[at].block && memo->entries[at].key != key)
    at = (at + 1) % GK_COUNT(memo->entries);
  const bool known = memo->entries[at].block != NULL;
  if (!known) {
    const size_t size = points_size(memo->f), next = memo->used;
    if ((next + 1) * size > MEMO_DOUBLES) return false;
    memo->blocks[next] =
        points_in(memo->f, memo->numbers + next * size, memo->positions + 2 * next * memo->f->k);
    memo->entries[at].key = key;
    memo->entries[at].block = memo->blocks + memo->used++;
  }
  space->points = memo->entries[at].block;
  return known;
}
