/* Randomised quasi-Monte Carlo, stratified by source so that none is missed. The spread between
 * independent scramblings gives each stratum's variance. Each round doubles the draws of the strata
 * where that gains most, until the standard error is small enough. */
#include "base/memory.h"
#include "base/parallel.h"
#include "divergence/integrate/integrate.h"
#include "divergence/integrate/strata.h"

enum { BLOCKS_PER_TASK = 4, MOST_TASKS_PER_STRATUM = 64 };
enum { FIRST_BLOCKS = 12 }; /* in all: the means of much fewer are too skewed for an error bar */

/* What doubling the draws usually divides the variance by. A faster fall may be luck. */
static const double USUAL_FALL = 4;

typedef struct {
  size_t stratum, first, blocks;
  double sums[GK_TILE];
} piece;

typedef struct {
  gk_strata *work;
  piece *pieces;
} job;

static gmmkl_status draw_piece(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  job *round = shared;
  gk_strata *work = round->work;
  piece *part = round->pieces + task;
  const gk_stratum *stratum = work->strata + part->stratum;
  gk_block_space *space = work->spaces + slot;
  double sums[GK_TILE] = {0}, residuals[GK_BLOCK];
  for (size_t block = part->first; block < part->first + part->blocks; block++) {
    GK_TRY(gk_stratum_block(ctx, work, space, part->stratum, false, block));
    gk_residuals(&stratum->controls, &stratum->fit, space, space->y, residuals);
    for (size_t tile = 0; tile < GK_BLOCK; tile += GK_TILE)
      for (size_t r = 0; r < GK_TILE; r++) sums[r] += residuals[tile + r];
  }
  gk_copy(part->sums, sums, GK_TILE);
  return GMMKL_OK;
}

static double mean_residual(const gk_stratum *stratum) {
  return gk_sum(stratum->sums, GK_TILE) / (double)(stratum->blocks * GK_BLOCK);
}

static void update_variance(gk_stratum *stratum) {
  const double mean = mean_residual(stratum),
               scale = GK_TILE / (double)(stratum->blocks * GK_BLOCK);
  double squares = 0, largest = 0;
  for (size_t r = 0; r < GK_TILE; r++) {
    const double square = pow(stratum->weight * (scale * stratum->sums[r] - mean), 2);
    squares += square;
    largest = square > largest ? square : largest;
  }
  stratum->earlier_variance = stratum->variance;
  stratum->variance = squares / (GK_TILE * (GK_TILE - 1));
  stratum->largest = largest / (GK_TILE * (GK_TILE - 1));
}

static size_t task_count(size_t blocks) {
  return gk_min(gk_ceil_div(blocks, BLOCKS_PER_TASK), MOST_TASKS_PER_STRATUM);
}

/* Draws `more[s]` blocks of each stratum: 0 or a power of two. */
static gmmkl_status draw_round(gmmkl_context *ctx, gk_strata *work, const size_t *more) {
  size_t tasks = 0, blocks = 0;
  for (size_t s = 0; s < work->integral->count; s++) {
    tasks += task_count(more[s]);
    blocks += more[s];
  }
  GK_TRY(gk_make_room(ctx, work, blocks));
  const gk_mark mark = gk_mark_now(ctx);
  job round = {work, GK_NEW(ctx, piece, tasks)};
  GK_TRY(ctx->status);
  for (size_t s = 0, task = 0; s < work->integral->count; s++)
    for (size_t i = 0, count = task_count(more[s]); i < count; i++)
      round.pieces[task++] =
          (piece){s, work->strata[s].blocks + i * (more[s] / count), .blocks = more[s] / count};
  GK_TRY(gk_parallel_if_large(ctx, gk_block_cost(work->integral->pair, blocks), tasks, draw_piece,
                              &round));
  for (const piece *part = round.pieces; part < round.pieces + tasks; part++)
    for (size_t r = 0; r < GK_TILE; r++) work->strata[part->stratum].sums[r] += part->sums[r];
  for (size_t s = 0; s < work->integral->count; s++) {
    work->strata[s].blocks += more[s];
    if (!more[s]) continue;
    /* The pilot's variance is that of one block. */
    if (work->strata[s].blocks == more[s]) work->strata[s].variance /= (double)(more[s] * more[s]);
    update_variance(work->strata + s);
  }
  work->draws += blocks * GK_BLOCK;
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* The squared error of a stratum's share of the integral. */
static double risk_of(const gk_strata *work, const gk_stratum *stratum) {
  const double draws = (double)(stratum->blocks * GK_BLOCK);
  return fmax(stratum->variance, stratum->earlier_variance / USUAL_FALL) +
         pow(stratum->weight * gk_unseen_error(stratum->error_floor, work->limits, draws), 2);
}

/* Returns the total risk. Where a few hits of a narrow region make the variance, a sample with too
 * few has both a wrong mean and a low variance. So the largest deviation of all counts twice. */
static double take_stock(const gk_strata *work, gk_outcome *out) {
  double risk = 0, sum = 0, largest = 0;
  for (const gk_stratum *s = work->strata; s < work->strata + work->integral->count; s++) {
    sum += s->weight * (s->fit.coefficients[0] + mean_residual(s));
    risk += risk_of(work, s);
    largest = fmax(largest, s->largest);
  }
  risk += largest;
  *out = (gk_outcome){work->integral->known + work->unit * sum, work->unit * sqrt(risk),
                      .draws = (double)work->draws};
  return risk;
}

static size_t blocks_left(const gk_strata *work) {
  return (work->integral->pair->draws - work->draws) / GK_BLOCK;
}

/* The risk per block that doubling the stratum would cost; 0 if it cannot be doubled. */
static double gain_of(const gk_strata *work, const gk_stratum *stratum, size_t room) {
  if (stratum->blocks > gk_min(room, GK_SOBOL_BLOCKS / 2)) return 0;
  return risk_of(work, stratum) / (double)stratum->blocks;
}

/* Chooses strata to double, until halving their risk would remove the excess. False if none can
 * be. */
static bool plan_round(const gk_strata *work, double excess, size_t *more) {
  size_t room = blocks_left(work);
  double best = 0;
  for (size_t s = 0; s < work->integral->count; s++)
    best = fmax(best, gain_of(work, work->strata + s, room));
  for (size_t s = 0; s < work->integral->count; s++) {
    const gk_stratum *stratum = work->strata + s;
    more[s] = excess > 0 && gain_of(work, stratum, room) > best / 3 ? stratum->blocks : 0;
    room -= more[s];
    if (more[s]) excess -= risk_of(work, stratum) / 2;
  }
  return room < blocks_left(work);
}

static gmmkl_status refine(gmmkl_context *ctx, gk_strata *work, gk_outcome *out) {
  size_t *more = GK_NEW(ctx, size_t, work->integral->count);
  GK_TRY(ctx->status);
  size_t first = 1;
  while (2 * first * work->integral->count <= gk_min(FIRST_BLOCKS, blocks_left(work))) first *= 2;
  for (size_t s = 0; s < work->integral->count; s++) more[s] = first;
  for (;;) {
    GK_TRY(draw_round(ctx, work, more));
    const double risk = take_stock(work, out);
    const double aim = pow(gk_aim(work->integral, out->estimate) / work->unit, 2);
    if (!plan_round(work, risk - aim, more)) return GMMKL_OK;
    gk_report(ctx, "Draws: %zu, standard error %.2g%%", work->draws,
              100 * out->se / fabs(out->estimate));
  }
}

/* With no room for a pilot, the draws are plain. Their spread hides a source they miss. */
static gmmkl_status within_small_cap(gmmkl_context *ctx, const gk_integral *integral,
                                     gk_outcome *out) {
  GK_TRY(gk_monte_carlo(ctx, integral, out));
  out->capped = !(out->se <= gk_allowed_error(integral, out->estimate));
  for (size_t s = 0; s < integral->count; s++)
    if (integral->sources[s].weight * out->draws < 2) out->capped = true;
  return GMMKL_OK;
}

gmmkl_status gk_stratified(gmmkl_context *ctx, const gk_integral *integral, gk_outcome *out) {
  const gk_pair *pair = integral->pair;
  const size_t least = 2 * GK_BLOCK * integral->count;
  if (pair->draws < least) return within_small_cap(ctx, integral, out);
  *out = (gk_outcome){0};
  if (integral->shortcut) {
    /* Trying it adds at most a quarter to the least that the strata take. */
    const size_t most = GK_BLOCK * integral->shortcut->count / 2;
    GK_TRY(gk_short_run(ctx, integral->shortcut, gk_min(most, pair->draws - least), out));
    if (!out->capped) return GMMKL_OK;
  }
  gk_strata work = {
      .integral = integral, .seed = gk_pair_seed(ctx, pair), .draws = (size_t)out->draws};
  GK_TRY(gk_sobol_new(ctx, pair->f->mixture.d, &work.sobol));
  GK_TRY(gk_run_pilot(ctx, &work));
  GK_TRY(refine(ctx, &work, out));
  out->capped = out->se > gk_allowed_error(integral, out->estimate);
  return GMMKL_OK;
}
