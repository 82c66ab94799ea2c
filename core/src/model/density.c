/* Densities, posteriors and distances of rows. */
#include "model/density.h"

#include <math.h>

#include "base/memory.h"
#include "base/options.h"
#include "model/data.h"
#include "model/terms.h"

/* An empty row hands back its own NaN, so that a host's NA stays NA. */
static void mark_empty_rows(const gk_terms *block, double *out) {
  for (size_t r = 0; !block->complete && r < block->gaps->run_count; r++) {
    const gk_run *run = &block->gaps->runs[r];
    for (size_t i = run->from; run->count == block->m->d && i < run->to; i++) out[i] = block->x[i];
  }
}

static void write_log_density(const gk_terms *block, double *out) {
  const double gaussian_share = block->classes > block->m->k ? log1p(-*block->m->noise) : 0;
  double values[GK_BLOCK];
  gk_kernels()->log_sum_exp(block->terms, block->classes, gk_padded(block->count), values);
  for (size_t i = 0; i < block->count; i++)
    out[i] = values[i] > 0.5 * GK_LOWEST_LOG ? values[i] + gaussian_share : -INFINITY;
  mark_empty_rows(block, out);
}

/* A row completed by its conditional means is as distant as the values that it holds. */
static gmmkl_status write_distances(gmmkl_context *ctx, gk_terms *block, size_t c, double *out) {
  const gk_mixture *m = block->m;
  const size_t rows = gk_padded(block->count);
  double halves[GK_BLOCK];
  if (!block->complete) GK_TRY(gk_gaps_complete(ctx, block->gaps, m, block->precisions, c));
  gk_log_term(m, c, block->complete ? gk_mean(m, c) : block->gaps->origin, 0,
              block->complete ? block->x : block->gaps->completed, rows, block->scratch, halves);
  for (size_t i = 0; i < block->count; i++)
    out[i] = halves[i] > GK_LOWEST_LOG ? fabs(2 * halves[i]) : INFINITY;
  mark_empty_rows(block, out);
  return gk_poll(ctx, (double)(rows * (m->cells + 10)));
}

static gmmkl_status evaluate_block(gmmkl_context *ctx, gk_terms *block, void *shared) {
  gk_evaluation *out = shared;
  const size_t rows = block->data->rows, from = block->from;
  for (size_t c = 0; out->distances && c < block->m->k; c++)
    GK_TRY(write_distances(ctx, block, c, out->distances + c * rows + from));
  if (out->log_density || out->labels || out->posterior) GK_TRY(gk_find_terms(ctx, block));
  if (out->log_density) write_log_density(block, out->log_density + from);
  if (out->labels) GK_TRY(gk_find_labels(ctx, block, out->labels + from));
  if (out->posterior) GK_TRY(gk_find_posteriors(ctx, block));
  for (size_t c = 0; out->posterior && c < block->classes; c++)
    gk_copy(out->posterior + c * rows + from, block->terms + c * GK_BLOCK, block->count);
  return GMMKL_OK;
}

static gmmkl_status evaluate(gmmkl_context *ctx, const gk_mixture *m, bool noisy,
                             const gmmkl_data *data, gk_evaluation out) {
  GK_TRY(gk_visit_blocks(ctx, m, noisy, data, evaluate_block, &out));
  if (!out.loglik) return GMMKL_OK;
  *out.loglik = 0;
  for (size_t i = 0; out.log_density && i < data->rows; i++)
    if (!isnan(out.log_density[i])) *out.loglik += out.log_density[i];
  return GMMKL_OK;
}

gmmkl_status gk_evaluate(gmmkl_context *ctx, const gk_mixture *m, const gmmkl_data *data,
                         gk_evaluation out) {
  return evaluate(ctx, m, false, data, out);
}

gmmkl_status gmmkl_evaluate(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                            const gmmkl_options *options, const gmmkl_evaluation *out) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_DENSITY, &options));
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture m;
  gmmkl_data columns;
  GK_TRY(gk_prepare(ctx, model, &m));
  GK_TRY(gk_columns_for(ctx, gk_variables_of(model), data, &columns));
  GK_TRY(evaluate(ctx, &m, true, &columns, *out));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_density(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                           const gmmkl_options *options, bool logarithm, double *out) {
  GK_TRY(gmmkl_evaluate(ctx, model, data, options, &(gmmkl_evaluation){.log_density = out}));
  /* libm's exp, because the kernels' stops short of the smallest densities. */
  for (size_t i = 0; !logarithm && i < data->rows; i++) {
    if (!isnan(out[i])) out[i] = exp(out[i]);
    if (i % GK_BLOCK == 0) GK_TRY(gk_poll(ctx, 30 * (double)GK_BLOCK));
  }
  return GMMKL_OK;
}

gmmkl_status gmmkl_posterior(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                             const gmmkl_options *options, double *posterior, double *labels) {
  return gmmkl_evaluate(ctx, model, data, options,
                        &(gmmkl_evaluation){.posterior = posterior, .labels = labels});
}
