/* Plain Monte Carlo: the mean of y over independent draws, with se = sd / sqrt(n). Each task first
 * picks the sources of its draws, and then takes them source by source. */
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "divergence/integrate/integrate.h"
#include "linalg/linalg.h"

enum { TASKS_PER_ROUND = 512 };

typedef struct {
  double count, mean, squares; /* about the mean */
} summary;

typedef struct {
  const gk_integral *integral;
  const double *cumulative;
  gk_block_space *spaces;
  uint64_t seed;
  size_t draws_per_task, first_task;
  summary *summaries;
} job;

static void merge(summary *into, summary from) {
  const double count = into->count + from.count, gap = from.mean - into->mean;
  into->squares += from.squares + gap * (into->count * from.count / count) * gap;
  into->mean += gap * (from.count / count);
  into->count = count;
}

static summary summarise(const double *y, size_t count) {
  double gaps[GK_BLOCK], ones[GK_BLOCK];
  for (size_t i = 0; i < count; i++) {
    gaps[i] = y[i] - y[0];
    ones[i] = 1;
  }
  const double sum = gk_dot(gaps, ones, count), shift = sum / (double)count;
  return (summary){(double)count, y[0] + shift, fmax(0, gk_dot(gaps, gaps, count) - sum * shift)};
}

static gmmkl_status add_block(gmmkl_context *ctx, const job *work, gk_block_space *space,
                              const gk_source *source, uint64_t key, size_t count, summary *sum) {
  const size_t rows = gk_padded(count);
  if (!gk_recall(space, source, key)) {
    gk_random random = {key};
    for (size_t j = 0; j < space->f->d; j++)
      for (size_t i = 0; i < rows; i++) space->z[j * GK_BLOCK + i] = gk_uniform(&random);
    GK_TRY(gk_draw(ctx, space, source, 1, rows));
  }
  GK_TRY(gk_evaluate_g(ctx, space, gk_source_mean(source), rows));
  work->integral->y(space, rows, work->integral->data, space->y);
  merge(sum, summarise(space->y, count));
  return GMMKL_OK;
}

static gmmkl_status draw_task(gmmkl_context *ctx, size_t index, size_t slot, void *shared) {
  const job *work = shared;
  const gk_integral *integral = work->integral;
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
      /* The count is part of the key, since a remembered block has only so many rows. */
      const size_t count = gk_min(GK_BLOCK, counts[s] - done);
      const uint64_t key = gk_child_seed(gk_random_bits(&random), s * GK_BLOCK + count - 1);
      GK_TRY(add_block(ctx, work, work->spaces + slot, integral->sources + s, key, count, &sum));
    }
  work->summaries[index] = sum;
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_monte_carlo(gmmkl_context *ctx, const gk_integral *integral, gk_outcome *out) {
  job work = {.integral = integral,
              .seed = gk_pair_seed(ctx, integral->pair),
              .draws_per_task = GK_BLOCK * gk_max(32, gk_min(integral->count, 512))};
  const size_t tasks = gk_ceil_div(integral->pair->draws, work.draws_per_task);
  double *cumulative = GK_NEW(ctx, double, integral->count), total = 0;
  work.summaries = GK_NEW(ctx, summary, gk_min(tasks, TASKS_PER_ROUND));
  GK_TRY(gk_block_spaces(ctx, integral->pair, tasks, &work.spaces));
  for (size_t s = 0; s < integral->count; s++) cumulative[s] = total += integral->sources[s].weight;
  work.cumulative = cumulative;

  summary sum = {0, 0, 0};
  for (; work.first_task < tasks; work.first_task += TASKS_PER_ROUND) {
    const size_t count = gk_min(TASKS_PER_ROUND, tasks - work.first_task);
    GK_TRY(gk_parallel(ctx, NULL, count, draw_task, &work));
    for (size_t i = 0; i < count; i++) merge(&sum, work.summaries[i]);
    if (tasks > TASKS_PER_ROUND)
      gk_report(ctx, "Draws: %.0f of %zu", sum.count, integral->pair->draws);
  }
  *out = (gk_outcome){.estimate = total * sum.mean,
                      .se = total * sqrt(sum.squares / (sum.count - 1) / sum.count),
                      .draws = sum.count};
  return GMMKL_OK;
}
