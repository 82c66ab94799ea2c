/* Matrices of divergences. A task is a rectangle of pairs, whose band of rows stays in the cache.
 * All pairs share one seed. Jeffreys' divergence is put together from KL in both directions, and
 * any other symmetric measure within one list from a triangle. */
#include <math.h>

#include "base/memory.h"
#include "base/packet.h"
#include "base/parallel.h"
#include "base/share.h"
#include "divergence/compare.h"
#include "divergence/integrate/memo.h"
#include "divergence/pair/costs.h"
#include "gmmkl/divergence.h"
#include "model/variables.h"

/* Runs are short enough to give every thread work, however few the rows. */
enum { LEAST_TASKS = 64, BAND = 8 };

/* A part of the job's sides. */
typedef struct {
  size_t count;
  const gk_side *sides;
} list;

/* Each model of one list against each of another. */
typedef struct {
  const list *from, *to;
  size_t height, width; /* of a task */
  size_t runs;          /* tasks side by side */
} sweep;

typedef struct {
  gk_plan plan;
  gk_variables variables;
  const gmmkl_model **models; /* those of x, and then of y */
  gk_side *sides;
  list x, y;
  bool one_list, triangle, random;
  sweep sweeps[2]; /* the second goes from y to x, and is empty unless it is needed */
  uint64_t seed;
  size_t most_components;
  gk_memo **memos; /* per slot, made when first needed */
} job;

typedef struct {
  const sweep *sweep;
  size_t top, height, left, width;
} rectangle;

static size_t task_count(const sweep *s) {
  return s->from ? gk_ceil_div(s->from->count, s->height) * s->runs : 0;
}

static sweep sweep_of(const list *from, const list *to, bool random) {
  const size_t height = random || from->count < BAND * LEAST_TASKS / 2 ? 1 : BAND;
  size_t runs = 1;
  while (runs < to->count && runs * from->count < LEAST_TASKS * height) runs++;
  const size_t width = gk_max(1, gk_ceil_div(to->count, runs));
  return (sweep){from, to, height, width, gk_ceil_div(to->count, width)};
}

static rectangle rectangle_of(const job *work, size_t task) {
  const sweep *s = work->sweeps;
  if (task >= task_count(s)) task -= task_count(s++);
  const size_t top = task / s->runs * s->height, left = task % s->runs * s->width;
  return (rectangle){s, top, gk_min(s->height, s->from->count - top), left,
                     gk_min(s->width, s->to->count - left)};
}

static gmmkl_status prepare_side(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  job *work = shared;
  const gk_side *made = NULL;
  gmmkl_model aligned;
  GK_TRY(gk_align(ctx, work->variables, work->models[task], &aligned));
  GK_TRY(gk_side_of(ctx, &aligned, &made));
  gk_side *side = work->sides + task;
  *side = *made;
  const gk_plan *plan = &work->plan;
  const unsigned costs =
      plan->measure->estimator ? plan->measure->own_costs : plan->method->own_costs;
  for (gk_cost cost = 0; cost < GK_COST_COUNT; cost++)
    if (costs & (1U << cost)) GK_TRY(gk_blend(ctx, cost, side, side, &side->own_blends[cost]));
  return GMMKL_OK;
}

/* A task's packet is its values by column, then how many were capped and floored, and the worst
 * relative error. */
static gmmkl_status compare_rectangle(gmmkl_context *ctx, size_t task, size_t slot, void *shared,
                                      gmmkl_packet *result) {
  job *work = shared;
  const rectangle at = rectangle_of(work, task);
  const gk_side *rows = at.sweep->from->sides + at.top;
  double *values = GK_NEW(ctx, double, at.height * at.width + 3), *next = values;
  GK_TRY(ctx->status);
  gk_lazy_seed seed = {.value = work->seed};
  gk_pair pair = gk_pair_for(&work->plan, &seed);
  if (work->random && at.width > 1 && ctx->threads == 1) {
    gk_memo **memo = work->memos + slot;
    if (!*memo) GK_TRY(gk_memo_new(ctx, work->variables.count, work->most_components, memo));
    gk_memo_begin(pair.memo = *memo, &rows->mixture);
  }
  gk_tally tally = {0};
  for (size_t column = at.left; column < at.left + at.width; column++)
    for (pair.f = rows; pair.f < rows + at.height; pair.f++) {
      gk_outcome out = {0};
      pair.g = at.sweep->to->sides + column;
      if (work->triangle ? pair.f < pair.g : pair.f != pair.g || !work->plan.measure->symmetric)
        GK_TRY(gk_compare_one_way(ctx, &work->plan, &pair, &out));
      gk_tally_add(&tally, &work->plan, &out);
      *next++ = out.estimate;
    }
  *next++ = (double)tally.capped;
  *next++ = (double)tally.floored;
  *next++ = tally.worst_error;
  *result = (gmmkl_packet){(size_t)(next - values), values};
  return GMMKL_OK;
}

static gmmkl_status gather(gmmkl_context *ctx, const job *work, rectangle at, gmmkl_packet packet,
                           double *matrix, gk_tally *tally) {
  gk_reader in = {ctx, packet};
  const double *next = gk_get_numbers(&in, at.height * at.width);
  tally->capped += gk_get_size(&in, at.height * at.width);
  tally->floored += gk_get_size(&in, at.height * at.width);
  tally->worst_error = fmax(tally->worst_error, gk_get(&in));
  GK_TRY(gk_poll(ctx, 20 * (double)packet.count));
  const bool back = at.sweep != work->sweeps,
             mirrored = work->one_list && work->plan.measure->symmetric;
  for (size_t column = at.left; column < at.left + at.width; column++)
    for (size_t row = at.top; row < at.top + at.height; row++, next++) {
      if (!back) matrix[column * work->x.count + row] += *next;
      if (back || mirrored) matrix[row * work->x.count + column] += *next;
    }
  return GMMKL_OK;
}

static gmmkl_status warn(gmmkl_context *ctx, const job *work, const gmmkl_matrix *matrix,
                         gk_tally capped) {
  gk_tally tally = {0};
  for (size_t j = 0; j < matrix->columns; j++) {
    for (size_t i = 0; i < (matrix->symmetric ? j : matrix->rows); i++)
      if (!work->one_list || i != j)
        gk_tally_add(&tally, &work->plan,
                     &(gk_outcome){.estimate = matrix->values[j * matrix->rows + i]});
    GK_TRY(gk_poll(ctx, 10 * (double)matrix->rows));
  }
  capped.count = tally.count * (gk_both_ways(&work->plan) ? 2 : 1);
  gk_warn_tally(ctx, &work->plan, &capped);
  gk_warn_tally(ctx, &work->plan, &tally);
  if (capped.floored) gk_warn_collapsed(ctx, work->models, work->x.count + work->y.count);
  return GMMKL_OK;
}

/* Prepares every model, with its variables in the order of the first that names any. */
static gmmkl_status prepare(gmmkl_context *ctx, const gmmkl_model *const *x,
                            const gmmkl_model *const *y, job *work) {
  const size_t count = work->x.count + work->y.count;
  work->memos = GK_NEW(ctx, gk_memo *, ctx->threads);
  work->models = GK_NEW(ctx, const gmmkl_model *, count);
  work->x.sides = work->sides = GK_NEW(ctx, gk_side, count);
  GK_TRY(ctx->status);
  work->y.sides = work->x.sides + work->x.count;
  for (size_t i = 0; i < count; i++) {
    const gmmkl_model *model = work->models[i] =
        y && i >= work->x.count ? y[i - work->x.count] : x[i];
    if (i == 0 || (model->names && !work->variables.names))
      work->variables = gk_variables_of(model);
    work->most_components = gk_max(work->most_components, model->k);
  }
  work->random = gk_may_draw(&work->plan, work->variables.count, work->most_components);
  work->triangle = work->one_list && work->plan.measure->symmetric && !gk_both_ways(&work->plan);
  work->sweeps[0] = sweep_of(&work->x, work->one_list ? &work->x : &work->y, work->random);
  if (!work->one_list && gk_both_ways(&work->plan))
    work->sweeps[1] = sweep_of(&work->y, &work->x, work->random);
  return gk_parallel(ctx, NULL, count, prepare_side, work);
}

gmmkl_status gmmkl_dist(gmmkl_context *ctx, const gmmkl_model *const *x, size_t x_count,
                        const gmmkl_model *const *y, size_t y_count, const gmmkl_options *options,
                        gmmkl_matrix *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_DIST, &options));
  job work = {.x = {.count = x_count}, .y = {.count = y ? y_count : 0}, .one_list = !y};
  const size_t columns = y ? y_count : x_count;
  GK_TRY(gk_plan_from(ctx, options, 0, &work.plan));
  if (x_count == 0 || columns == 0)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "the %slist of models is empty",
                   x_count ? "second " : "");
  GK_TRY(gk_check_cells(ctx, "the matrix", x_count, columns));
  double *values = GK_NEW(ctx, double, x_count * columns);
  const gk_mark mark = gk_mark_now(ctx);
  GK_TRY(prepare(ctx, x, y, &work));
  if (work.random) work.seed = gk_seed(ctx, options);

  const size_t tasks = task_count(&work.sweeps[0]) + task_count(&work.sweeps[1]);
  const gmmkl_packet *packets = NULL;
  gk_tally tally = {0};
  GK_TRY(gk_share(ctx, "Blocks of pairs compared", tasks, compare_rectangle, &work, &packets));
  for (size_t task = 0; task < tasks; task++)
    GK_TRY(gather(ctx, &work, rectangle_of(&work, task), packets[task], values, &tally));
  const gk_measure *measure = work.plan.measure;
  *result = (gmmkl_matrix){
      x_count, columns, values, !y && measure->symmetric, measure->name, work.plan.method->name};
  GK_TRY(warn(ctx, &work, result, tally));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
