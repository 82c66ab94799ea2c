#include "divergence/integrate/block.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/linalg.h"

/* These take k + 1 columns of numbers, and 2 k positions. */
static gk_near_terms terms_in(const gk_mixture *m, double *numbers, size_t *positions) {
  return (gk_near_terms){m, 0, positions, positions + m->k, numbers + GK_BLOCK, numbers};
}

static gmmkl_status space_new(gmmkl_context *ctx, const gk_pair *pair, gk_block_space *space) {
  const gk_mixture *f = &pair->f->mixture, *g = &pair->g->mixture, *rest = pair->rest;
  const size_t others = rest ? rest->k : 0, wider = gk_max(f->k, g->k);
  const size_t scratch = gk_max(gk_terms_scratch(f), gk_terms_scratch(g)) + others;
  const size_t columns = 2 * f->d + f->k + g->k + wider + 5 + (rest ? others + 1 + f->d : 0);
  double *numbers = GK_NEW(ctx, double, columns * GK_BLOCK + scratch + f->d);
  size_t *positions = GK_NEW(ctx, size_t, 2 * (f->k + g->k + others));
  GK_TRY(ctx->status);
  *space = (gk_block_space){pair, {.x = numbers}, .weights = numbers + f->d * GK_BLOCK};
  space->f = terms_in(f, space->weights + GK_BLOCK, positions);
  space->g = terms_in(g, space->f.columns + f->k * GK_BLOCK, positions + 2 * f->k);
  space->z = space->g.columns + g->k * GK_BLOCK;
  space->shares = space->z + f->d * GK_BLOCK;
  space->delta = space->shares + wider * GK_BLOCK;
  space->y = space->delta + GK_BLOCK;
  space->picked = space->y + GK_BLOCK;
  if (rest)
    space->rest = terms_in(rest, space->picked + f->d * GK_BLOCK, positions + 2 * (f->k + g->k));
  space->scratch = numbers + columns * GK_BLOCK;
  space->zeros = space->scratch + scratch;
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
  space->at.origin = origin;
  return gk_find_near_terms(ctx, &space->at, rows, space->scratch, &space->f);
}

/* Adds the pair's `rest` to g at the points where f is far above g. */
static gmmkl_status add_rest(gmmkl_context *ctx, gk_block_space *space, size_t rows) {
  size_t picks[GK_BLOCK], count = 0;
  for (size_t i = 0; i < rows; i++)
    if (space->delta[i] > space->pair->rest_above) picks[count++] = i;
  if (count == 0) return GMMKL_OK;
  gk_points_about at = space->at;
  for (size_t j = 0; j < space->rest.mixture->d; j++)
    for (size_t i = 0; i < gk_padded(count); i++)
      space->picked[j * GK_BLOCK + i] = at.x[j * GK_BLOCK + picks[i < count ? i : 0]];
  at.x = space->picked;
  GK_TRY(gk_find_near_terms(ctx, &at, gk_padded(count), space->scratch, &space->rest));
  for (size_t i = 0; i < count; i++) {
    double *log_g = space->g.log_total + picks[i];
    const double more = space->rest.log_total[i];
    *log_g = fmax(*log_g, more) + log1p(exp(-fabs(*log_g - more)));
    space->delta[picks[i]] = space->f.log_total[picks[i]] - *log_g;
  }
  return GMMKL_OK;
}

gmmkl_status gk_evaluate_g(gmmkl_context *ctx, gk_block_space *space, size_t rows) {
  GK_TRY(gk_find_near_terms(ctx, &space->at, rows, space->scratch, &space->g));
  gk_copy(space->delta, space->f.log_total, rows);
  gk_add_scaled(space->delta, -1, space->g.log_total, rows);
  return space->pair->rest ? add_rest(ctx, space, rows) : GMMKL_OK;
}

const double *gk_term_column(gk_block_space *space, size_t term, size_t rows, double *spare) {
  const size_t k = space->pair->f->mixture.k;
  return gk_term(term < k ? &space->f : &space->g, term < k ? term : term - k, &space->at, rows,
                 space->scratch, spare);
}

double *gk_block_posteriors(gk_block_space *space, const gk_near_terms *terms,
                            const double *weights, size_t rows) {
  double ones[GK_BLOCK], top[GK_BLOCK], total[GK_BLOCK];
  for (size_t i = 0; i < rows; i++) ones[i] = 1;
  for (size_t at = 0; at < terms->count * GK_BLOCK; at += GK_BLOCK)
    gk_copy(space->shares + at, terms->columns + at, rows);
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
  double *weights = space->weights;
  fall_off(space, sqrt(widening * widening - 1), (double)d * log(widening), rows, weights);
  gk_kernels()->exp(weights, rows, weights);
  for (double *z = space->z; z < space->z + d * GK_BLOCK; z += GK_BLOCK)
    gk_kernels()->add_scaled(z, widening - 1, z, rows);
}

static double radius_of(gk_block_space *space, size_t rows) {
  double halves[GK_BLOCK];
  fall_off(space, 1, 0, rows, halves);
  return sqrt(-2 * gk_least(halves, rows));
}

gmmkl_status gk_draw(gmmkl_context *ctx, gk_block_space *space, const gk_draw_source *source,
                     double widening, size_t rows) {
  const size_t d = source->mixture->d;
  for (double *z = space->z; z < space->z + d * GK_BLOCK; z += GK_BLOCK)
    gk_kernels()->normal_quantile(z, rows, z);
  if (widening > 1) widen(space, widening, rows);
  gk_points_about *at = &space->at;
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
