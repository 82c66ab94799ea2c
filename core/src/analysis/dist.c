/* Matrices of divergences. A task is one row's model against a run of columns, so that it can reuse
 * that model's draws. All pairs share one seed. Jeffreys' divergence is put together from the two
 * matrices of KL, and any other symmetric measure within one list from a triangle. */
#include <math.h>

#include "base/memory.h"
#include "base/packet.h"
#include "base/parallel.h"
#include "base/share.h"
#include "divergence/block.h"
#include "divergence/compare.h"
#include "divergence/costs.h"
#include "model/variables.h"

/* Runs are short enough to give every thread work, however few the rows. */
enum { LEAST_TASKS = 64 };

typedef struct {
  size_t count;
  const gmmkl_model *const *models;
  gk_side *sides;
} list;

/* Each model of one list against each of another. */
typedef struct {
  const list *from, *to;
  size_t run, runs; /* columns per task, and tasks per row */
} sweep;

typedef struct {
  gk_plan plan;
  gk_variables variables;
  list x, y;
  bool one_list, triangle, random;
  sweep sweeps[2]; /* the second goes from y to x, and is empty unless it is needed */
  uint64_t seed;
  gk_memo **memos; /* per slot */
} job;

typedef struct {
  const sweep *sweep;
  size_t row, first, end;
} span;

static size_t task_count(const sweep *s) { return s->from ? s->from->count * s->runs : 0; }

static sweep sweep_of(const list *from, const list *to) {
  const size_t run = gk_ceil_div(to->count, gk_ceil_div(LEAST_TASKS, from->count));
  return (sweep){from, to, run, gk_ceil_div(to->count, run)};
}

static span span_of(const job *work, size_t task) {
  const sweep *s = work->sweeps;
  if (task >= task_count(s)) task -= task_count(s++);
  const size_t row = task / s->runs, first = task % s->runs * s->run;
  const size_t end = gk_min(first + s->run, s->to->count);
  return (span){s, row, work->triangle ? gk_min(gk_max(first, row + 1), end) : first, end};
}

static gmmkl_status prepare_side(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const list *models = task < work->x.count ? &work->x : &work->y;
  const size_t i = task < work->x.count ? task : task - work->x.count;
  gk_side *side = models->sides + i;
  gmmkl_model aligned;
  gk_mixture mixture;
  GK_TRY(gk_align(ctx, work->variables, models->models[i], &aligned));
  GK_TRY(gk_prepare(ctx, &aligned, &mixture));
  GK_TRY(gk_side_new(ctx, &mixture, side));
  const gk_plan *plan = &work->plan;
  const unsigned costs =
      plan->measure->estimator ? plan->measure->own_costs : plan->method->own_costs;
  for (gk_cost cost = 0; cost < GK_COST_COUNT; cost++)
    if (costs & (1U << cost)) GK_TRY(gk_blend(ctx, cost, side, side, &side->own_blends[cost]));
  return GMMKL_OK;
}

/* A task's packet is its values, then how many were capped, and the worst relative error. */
static gmmkl_status compare_span(gmmkl_context *ctx, size_t task, size_t slot, void *shared,
                                 gmmkl_packet *result) {
  const job *work = shared;
  const span at = span_of(work, task);
  const gk_side *f = at.sweep->from->sides + at.row;
  double *values = GK_NEW(ctx, double, at.end - at.first + 2), *next = values;
  if (work->random && at.end - at.first > 1 && !work->memos[slot])
    GK_TRY(gk_memo_new(ctx, &work->memos[slot]));
  GK_TRY(ctx->status);
  if (work->memos[slot]) gk_memo_reset(work->memos[slot], &f->mixture);
  gk_lazy_seed seed = {.value = work->seed};
  gk_pair pair = gk_pair_for(&work->plan, f, NULL, &seed);
  pair.memo = work->memos[slot];
  gk_tally tally = {0};
  for (size_t column = at.first; column < at.end; column++) {
    gk_outcome out = {0};
    pair.g = at.sweep->to->sides + column;
    if (pair.g != f) GK_TRY(gk_compare_one_way(ctx, &work->plan, &pair, &out));
    gk_tally_add(&tally, &work->plan, &out);
    *next++ = out.estimate;
  }
  *next++ = (double)tally.capped;
  *next++ = tally.worst_error;
  *result = (gmmkl_packet){(size_t)(next - values), values};
  return GMMKL_OK;
}

static gmmkl_status gather(gmmkl_context *ctx, const job *work, const gmmkl_packet *packets,
                           size_t tasks, double *values, gk_tally *tally) {
  for (size_t task = 0; task < tasks; task++) {
    const span at = span_of(work, task);
    gk_reader in = {ctx, packets[task]};
    const double *run = gk_get_numbers(&in, at.end - at.first);
    tally->capped += gk_get_size(&in, at.end - at.first);
    tally->worst_error = fmax(tally->worst_error, gk_get(&in));
    GK_TRY(gk_poll(ctx, 20 * (double)(at.end - at.first)));
    const bool across = at.sweep == work->sweeps;
    for (size_t column = at.first; column < at.end; column++) {
      const size_t i = across ? at.row : column, j = across ? column : at.row;
      values[j * work->x.count + i] += *run;
      if (work->one_list && work->plan.measure->symmetric) values[i * work->x.count + j] += *run;
      run++;
    }
  }
  return GMMKL_OK;
}

static gmmkl_status warn(gmmkl_context *ctx, const job *work, const gmmkl_matrix *matrix,
                         gk_tally tally) {
  for (size_t j = 0; j < matrix->columns; j++) {
    for (size_t i = 0; i < (matrix->symmetric ? j : matrix->rows); i++)
      if (!work->one_list || i != j)
        gk_tally_add(&tally, &work->plan,
                     &(gk_outcome){.estimate = matrix->values[j * matrix->rows + i]});
    GK_TRY(gk_poll(ctx, 10 * (double)matrix->rows));
  }
  tally.capped = gk_min(tally.capped, tally.count); /* both ways of a pair count as one */
  gk_warn_tally(ctx, &work->plan, &tally);
  const gmmkl_model **all = GK_NEW(ctx, const gmmkl_model *, work->x.count + work->y.count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < work->x.count + work->y.count; i++)
    all[i] = i < work->x.count ? work->x.models[i] : work->y.models[i - work->x.count];
  gk_warn_collapsed(ctx, all, work->x.count + work->y.count);
  return GMMKL_OK;
}

/* Prepares every model, with its variables in the order of the first that names any. */
static gmmkl_status prepare(gmmkl_context *ctx, job *work) {
  const size_t count = work->x.count + work->y.count;
  work->x.sides = GK_NEW(ctx, gk_side, count);
  GK_TRY(ctx->status);
  work->y.sides = work->x.sides + work->x.count;
  size_t most_components = 0;
  for (size_t i = 0; i < count; i++) {
    const gmmkl_model *model =
        i < work->x.count ? work->x.models[i] : work->y.models[i - work->x.count];
    if (i == 0 || (model->names && !work->variables.names))
      work->variables = gk_variables_of(model);
    most_components = gk_max(most_components, model->k);
  }
  work->random = gk_may_draw(&work->plan, work->variables.count, most_components);
  work->triangle = work->one_list && work->plan.measure->symmetric && !gk_both_ways(&work->plan);
  work->sweeps[0] = sweep_of(&work->x, work->one_list ? &work->x : &work->y);
  if (!work->one_list && gk_both_ways(&work->plan)) work->sweeps[1] = sweep_of(&work->y, &work->x);
  return gk_parallel(ctx, NULL, count, prepare_side, work);
}

gmmkl_status gmmkl_dist(gmmkl_context *ctx, const gmmkl_model *const *x, size_t x_count,
                        const gmmkl_model *const *y, size_t y_count, const gmmkl_options *options,
                        gmmkl_matrix *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_DIST, &options));
  job work = {.x = {x_count, x, NULL}, .y = {y ? y_count : 0, y, NULL}, .one_list = !y};
  const size_t columns = y ? y_count : x_count;
  GK_TRY(gk_plan_from(ctx, options, 0, &work.plan));
  if (x_count == 0 || columns == 0)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "the %slist of models is empty",
                   x_count ? "second " : "");
  GK_TRY(gk_check_cells(ctx, "the matrix", x_count, columns));
  double *values = GK_NEW(ctx, double, x_count * columns);
  const gk_mark mark = gk_mark_now(ctx);
  work.memos = GK_NEW(ctx, gk_memo *, ctx->threads);
  GK_TRY(prepare(ctx, &work));
  if (work.random) work.seed = gk_seed(ctx, options);

  const size_t tasks = task_count(&work.sweeps[0]) + task_count(&work.sweeps[1]);
  const gmmkl_packet *packets = NULL;
  gk_tally tally = {0};
  GK_TRY(gk_share(ctx, "comparing", tasks, compare_span, &work, &packets));
  GK_TRY(gather(ctx, &work, packets, tasks, values, &tally));
  *result = (gmmkl_matrix){x_count,
                           columns,
                           values,
                           !y && work.plan.measure->symmetric,
                           work.plan.measure->name,
                           work.plan.method->name};
  GK_TRY(warn(ctx, &work, result, tally));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
