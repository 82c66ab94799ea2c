/* Densities and posteriors of rows. */
#include "model/density.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/parallel.h"
#include "gmmkl/distribution.h"
#include "model/data.h"
#include "model/gaps.h"

enum { BLOCKS_PER_TASK = 16 };

typedef struct {
  double *x, *terms, *scratch;
  gk_gaps *gaps; /* these two are made when a missing value turns up */
  double *precisions;
} workspace;

typedef struct {
  const gk_mixture *m;
  const gmmkl_data *data;
  gk_evaluation out;
  workspace *spaces;
} job;

static bool block_is_finite(const double *x, size_t d, size_t count) {
  for (size_t j = 0; j < d; j++)
    if (!gk_surely_finite(x + j * GK_BLOCK, count)) return false;
  return true;
}

static gmmkl_status incomplete_terms(gmmkl_context *ctx, const gk_mixture *m, workspace *space,
                                     size_t count) {
  if (!space->gaps) {
    space->precisions = GK_NEW(ctx, double, m->k * m->cells);
    GK_TRY(gk_gaps_new(ctx, m, &space->gaps));
    GK_TRY(gk_precisions(ctx, m, space->precisions));
  }
  gk_gaps_find(space->gaps, space->x, m->d, count);
  return gk_gaps_log_terms(ctx, space->gaps, m, space->precisions, space->scratch, space->terms);
}

static void write_log_density(const job *work, const workspace *space, bool complete, size_t from,
                              size_t count) {
  double values[GK_BLOCK], *out = work->out.log_density + from;
  gk_kernels()->log_sum_exp(space->terms, work->m->k, gk_padded(count), values);
  for (size_t i = 0; i < count; i++)
    out[i] = values[i] > 0.5 * GK_LOWEST_LOG ? values[i] : -INFINITY;
  for (size_t r = 0; !complete && r < space->gaps->run_count; r++) {
    const gk_run *run = &space->gaps->runs[r];
    for (size_t i = run->from; run->count == work->m->d && i < run->to; i++) out[i] = NAN;
  }
}

static gmmkl_status refuse_distant_row(gmmkl_context *ctx, const gmmkl_data *data, size_t row) {
  for (size_t j = 0; j < data->d; j++)
    if (isinf(data->columns[j][gk_position(data, row)]))
      return gk_refuse_infinite(ctx, data, row, j);
  return gk_fail(ctx, GMMKL_BAD_DATA,
                 "row %zu of %s is too far from every component to tell them apart",
                 gk_position(data, row) + 1, gk_data_name(data).text);
}

static gmmkl_status write_posterior(gmmkl_context *ctx, const job *work, double *terms, size_t from,
                                    size_t count) {
  const size_t k = work->m->k;
  double ones[GK_BLOCK], top[GK_BLOCK], total[GK_BLOCK];
  for (size_t i = 0; i < GK_BLOCK; i++) ones[i] = 1;
  gk_kernels()->softmax(terms, k, gk_padded(count), ones, top, total);
  for (size_t i = 0; i < count; i++)
    if (top[i] < 0.5 * GK_LOWEST_LOG) return refuse_distant_row(ctx, work->data, from + i);
  for (size_t c = 0; work->out.posterior && c < k; c++)
    memcpy(work->out.posterior + c * work->data->rows + from, terms + c * GK_BLOCK,
           count * sizeof(double));
  for (size_t i = 0; work->out.labels && i < count; i++) {
    size_t best = 0;
    for (size_t c = 1; c < k; c++)
      best = terms[c * GK_BLOCK + i] > terms[best * GK_BLOCK + i] ? c : best;
    work->out.labels[from + i] = (double)(best + 1);
  }
  return GMMKL_OK;
}

static gmmkl_status evaluate_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  const job *work = shared;
  const gk_mixture *m = work->m;
  workspace *space = &work->spaces[slot];
  const size_t span = BLOCKS_PER_TASK * GK_BLOCK, end = gk_min(work->data->rows, (task + 1) * span);
  for (size_t from = task * span; from < end; from += GK_BLOCK) {
    const size_t count = gk_min(GK_BLOCK, end - from);
    gk_load_block(work->data, from, count, space->x);
    const bool complete = block_is_finite(space->x, m->d, count);
    GK_TRY(complete ? gk_log_terms(ctx, m, space->x, gk_padded(count), space->scratch, space->terms)
                    : incomplete_terms(ctx, m, space, count));
    if (work->out.log_density) write_log_density(work, space, complete, from, count);
    if (work->out.posterior || work->out.labels)
      GK_TRY(write_posterior(ctx, work, space->terms, from, count));
  }
  return GMMKL_OK;
}

gmmkl_status gk_evaluate(gmmkl_context *ctx, const gk_mixture *m, const gmmkl_data *data,
                         gk_evaluation out) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t tasks = gk_ceil_div(data->rows, BLOCKS_PER_TASK * GK_BLOCK),
               slots = gk_slots(ctx, tasks);
  job work = {m, data, out, GK_NEW(ctx, workspace, slots)};
  for (size_t slot = 0; work.spaces && slot < slots; slot++) {
    work.spaces[slot].x = GK_NEW(ctx, double, m->d * GK_BLOCK);
    work.spaces[slot].terms = GK_NEW(ctx, double, m->k * GK_BLOCK);
    work.spaces[slot].scratch = GK_NEW(ctx, double, gk_scratch_size(m->d));
  }
  GK_TRY(gk_parallel(ctx, NULL, tasks, evaluate_task, &work));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status evaluate_model(gmmkl_context *ctx, const gmmkl_model *model,
                                   const gmmkl_data *data, const gmmkl_options *options,
                                   gk_evaluation out) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_DENSITY, &options));
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture m;
  gmmkl_data columns;
  GK_TRY(gk_prepare(ctx, model, &m));
  GK_TRY(gk_columns_for(ctx, gk_variables_of(model), data, &columns));
  GK_TRY(gk_evaluate(ctx, &m, &columns, out));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_density(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                           const gmmkl_options *options, bool logarithm, double *out) {
  GK_TRY(evaluate_model(ctx, model, data, options, (gk_evaluation){.log_density = out}));
  for (size_t from = 0; !logarithm && from < data->rows; from += GK_BLOCK) {
    /* libm's exp, because the kernels' stops short of the smallest densities. */
    for (size_t i = from; i < gk_min(data->rows, from + GK_BLOCK); i++) out[i] = exp(out[i]);
    GK_TRY(gk_poll(ctx, 30 * (double)GK_BLOCK));
  }
  return GMMKL_OK;
}

gmmkl_status gmmkl_posterior(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                             const gmmkl_options *options, double *posterior, double *labels) {
  return evaluate_model(ctx, model, data, options,
                        (gk_evaluation){.posterior = posterior, .labels = labels});
}
