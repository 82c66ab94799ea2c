/* Plain Monte Carlo: the mean of y over independent draws, with se = sd / sqrt(n). */
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "divergence/integrate/integrate.h"
#include "divergence/integrate/memo.h"
#include "linalg/linalg.h"
#include "model/closed_forms.h"

enum { TASKS_PER_ROUND = 512 };
enum { FIRST_BLOCKS = 7 }; /* of a short run; with 5, the error bar covered only 91% on speech */

/* In standard deviations. Points this far from their origin keep ten digits. */
static const double FARTHEST = 1e6;

typedef struct {
  double count, mean;
  double spread; /* the root of the sum of squares about the mean */
} summary;

typedef struct {
  const gk_integral *integral;
  double *cumulative;
  gk_block_space *spaces;
  uint64_t seed;
  size_t draws_per_task, first_task;
  summary *summaries;
} job;

static void merge(summary *into, summary from) {
  const double count = into->count + from.count, gap = from.mean - into->mean;
  const double parts[] = {into->spread, from.spread, gap * sqrt(into->count * from.count / count)};
  *into = (summary){count, into->mean + gap * (from.count / count), gk_length(parts, 3)};
}

static void fill_uniform(gk_block_space *space, gk_random *random, size_t rows) {
  for (size_t j = 0; j < space->pair->f->mixture.d; j++)
    for (size_t i = 0; i < rows; i++) space->z[j * GK_BLOCK + i] = gk_uniform(random);
}

static gmmkl_status draw_from(gmmkl_context *ctx, gk_block_space *space,
                              const gk_draw_source *source, gk_random *random, size_t rows) {
  const uint64_t key = gk_child_seed(random->state, source->component * GK_BLOCK + rows);
  if (gk_recall(space, source, key)) {
    random->state += GK_RANDOM_STEP * rows * source->mixture->d;
    return GMMKL_OK;
  }
  fill_uniform(space, random, rows);
  GK_TRY(gk_draw(ctx, space, source, 1, rows));
  gk_remember(space, key);
  return GMMKL_OK;
}

/* Adds y at the first `count` points, where f is evaluated already. */
static gmmkl_status add_points(gmmkl_context *ctx, const gk_integral *integral,
                               gk_block_space *space, size_t count, summary *sum) {
  GK_TRY(gk_evaluate_g(ctx, space, gk_padded(count)));
  integral->y(space, gk_padded(count), space->y);
  double gaps[GK_BLOCK], ones[GK_BLOCK];
  for (size_t i = 0; i < count; i++) {
    gaps[i] = space->y[i] - space->y[0];
    ones[i] = 1;
  }
  const double shift = gk_dot(gaps, ones, count) / (double)count;
  gk_add_scaled(gaps, -shift, ones, count);
  merge(sum, (summary){(double)count, space->y[0] + shift, gk_length(gaps, count)});
  return GMMKL_OK;
}

/* Picks the sources of the task's draws, and then takes them source by source. */
static gmmkl_status draw_task(gmmkl_context *ctx, size_t index, size_t slot, void *shared) {
  job *work = shared;
  const gk_integral *integral = work->integral;
  gk_block_space *space = work->spaces + slot;
  const size_t task = work->first_task + index;
  const gk_mark mark = gk_mark_now(ctx);
  size_t *counts = GK_NEW(ctx, size_t, integral->count);
  GK_TRY(ctx->status);
  gk_random random = gk_random_stream(work->seed, task);
  const size_t left = integral->pair->draws - task * work->draws_per_task;
  for (size_t i = 0; i < gk_min(work->draws_per_task, left); i++)
    counts[gk_random_pick(&random, work->cumulative, integral->count)]++;
  summary sum = {0, 0, 0};
  for (size_t s = 0; s < integral->count; s++)
    for (size_t done = 0; done < counts[s]; done += GK_BLOCK) {
      const size_t count = gk_min(GK_BLOCK, counts[s] - done);
      GK_TRY(draw_from(ctx, space, integral->sources + s, &random, gk_padded(count)));
      GK_TRY(add_points(ctx, integral, space, count, &sum));
    }
  work->summaries[index] = sum;
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status start(gmmkl_context *ctx, const gk_integral *integral, size_t tasks,
                          job *work) {
  *work = (job){.integral = integral, .seed = gk_pair_seed(ctx, integral->pair)};
  work->cumulative = GK_NEW(ctx, double, integral->count);
  work->summaries = GK_NEW(ctx, summary, gk_min(tasks, TASKS_PER_ROUND));
  GK_TRY(gk_block_spaces(ctx, integral->pair, tasks, &work->spaces));
  double total = 0;
  for (size_t s = 0; s < integral->count; s++)
    work->cumulative[s] = total += integral->sources[s].weight;
  return GMMKL_OK;
}

static gk_outcome outcome_of(const job *work, summary sum) {
  const double total = work->cumulative[work->integral->count - 1];
  return (gk_outcome){.estimate = work->integral->known + total * sum.mean,
                      .se = total * sum.spread / sqrt(sum.count * (sum.count - 1)),
                      .draws = sum.count};
}

gmmkl_status gk_monte_carlo(gmmkl_context *ctx, const gk_integral *integral, gk_outcome *out) {
  const size_t each = GK_BLOCK * gk_max(32, gk_min(integral->count, 512));
  const size_t tasks = gk_ceil_div(integral->pair->draws, each);
  job work;
  GK_TRY(start(ctx, integral, tasks, &work));
  work.draws_per_task = each;
  summary sum = {0, 0, 0};
  for (; work.first_task < tasks; work.first_task += TASKS_PER_ROUND) {
    const size_t count = gk_min(TASKS_PER_ROUND, tasks - work.first_task);
    GK_TRY(gk_parallel(ctx, NULL, count, draw_task, &work));
    for (size_t i = 0; i < count; i++) merge(&sum, work.summaries[i]);
    if (tasks > TASKS_PER_ROUND)
      gk_report(ctx, "Draws: %.0f of %zu", sum.count, integral->pair->draws);
  }
  *out = outcome_of(&work, sum);
  return GMMKL_OK;
}

/* Turns a block's row of standard normals into a draw from component c, about f's first mean. */
static void place_draw(const gk_mixture *f, size_t c, const double *z, double *scratch, double *x) {
  const double *factor = gk_factor(f, c), *mean = gk_mean(f, c), *origin = f->means;
  const size_t d = f->d;
  if (f->diagonal)
    for (size_t j = 0; j < d; j++)
      x[j * GK_BLOCK] = mean[j] - origin[j] + factor[j] * z[j * GK_BLOCK];
  else
    for (size_t j = 0; j < d; j++) {
      scratch[j] = z[j * GK_BLOCK];
      x[j * GK_BLOCK] = mean[j] - origin[j] + gk_dot(factor + j * d, scratch, j + 1);
    }
}

/* One block of draws from all of f, about its first mean. A short run has too few for each
 * component to fill a block of its own. */
static gmmkl_status draw_mixed(gmmkl_context *ctx, size_t index, size_t slot, void *shared) {
  job *work = shared;
  gk_block_space *space = work->spaces + slot;
  const gk_mixture *f = work->integral->sources->mixture;
  gk_random random = gk_random_stream(work->seed, UINT64_MAX - work->first_task - index);
  fill_uniform(space, &random, GK_BLOCK);
  gk_kernels()->normal_quantile(space->z, f->d * GK_BLOCK, space->z);
  for (size_t i = 0; i < GK_BLOCK; i++) {
    const size_t c = gk_random_pick(&random, work->cumulative, f->k);
    place_draw(f, c, space->z + i, space->scratch, space->at.x + i);
    GK_TRY(gk_poll(ctx, (double)(f->cells + 60 * f->d)));
  }
  space->at.radius = 0;
  GK_TRY(gk_evaluate_f(ctx, space, f->means, GK_BLOCK));
  work->summaries[index] = (summary){0, 0, 0};
  return add_points(ctx, work->integral, space, GK_BLOCK, work->summaries + index);
}

static bool is_compact(const gk_mixture *f, double *scratch) {
  for (size_t c = 0; c < f->k; c++)
    if (!(gk_mahalanobis(f, 0, f, c, scratch) < FARTHEST * FARTHEST)) return false;
  return true;
}

gmmkl_status gk_short_run(gmmkl_context *ctx, const gk_integral *integral, size_t most,
                          gk_outcome *out) {
  const gk_pair *pair = integral->pair;
  const size_t blocks = gk_min(most / GK_BLOCK, TASKS_PER_ROUND);
  *out = (gk_outcome){.capped = true};
  double needed =
      fmax(FIRST_BLOCKS * GK_BLOCK, integral->depth / gk_aim(integral, integral->known));
  if (!(needed <= (double)(blocks * GK_BLOCK))) return GMMKL_OK;
  job work;
  GK_TRY(start(ctx, integral, blocks, &work));
  if (!is_compact(&pair->f->mixture, work.spaces->scratch)) return GMMKL_OK;
  for (summary sum = {0, 0, 0}; needed <= (double)(blocks * GK_BLOCK);) {
    const size_t more = (size_t)ceil(needed / GK_BLOCK) - work.first_task;
    GK_TRY(gk_parallel_if_large(ctx, gk_block_cost(pair, more), more, draw_mixed, &work));
    work.first_task += more;
    for (size_t i = 0; i < more; i++) merge(&sum, work.summaries[i]);
    *out = outcome_of(&work, sum);
    const double aim = gk_aim(integral, out->estimate);
    /* As in error_floor.h: one more hit of a region where y strays by its whole depth. */
    out->se = hypot(out->se, integral->depth / sum.count);
    needed = sum.count * pow(out->se / aim, 2);
    out->capped = !(needed <= sum.count);
    if (!out->capped) break;
  }
  return GMMKL_OK;
}
