/* Filling gaps from the distribution of a row's missing values given the others. That is a mixture
 * whose weights are the row's posteriors. With P a component's precision, its covariance is the
 * inverse of P's part for the missing variables. */
#include "model/impute.h"

#include "base/memory.h"
#include "base/options.h"
#include "base/random.h"
#include "linalg/linalg.h"
#include "model/patterns.h"
#include "model/terms.h"

typedef struct {
  size_t rows, draws;
  uint64_t seed;
  const size_t *origin; /* the row of `out` for each row that is visited */
  double *out, *covariances;
} job;

/* Where variable j of the block's row i goes, in the first copy. */
static double *cell(const job *work, const gk_terms *block, size_t i, size_t j) {
  return work->out + j * work->rows + work->origin[block->from + i];
}

static double conditional_mean(const gk_terms *block, size_t c, size_t i, size_t j) {
  const gk_mixture *m = block->m;
  if (c == m->k) return 0.5 * m->noise_box[j] + 0.5 * m->noise_box[m->d + j];
  return gk_mean(m, c)[j] + block->gaps->completed[j * GK_BLOCK + i];
}

static void add_means(job *work, const gk_terms *block, const gk_run *run, size_t c) {
  for (size_t i = run->from; i < run->to; i++) {
    const double share = block->terms[c * GK_BLOCK + i];
    for (size_t a = 0; a < run->count; a++) {
      double *mean = cell(work, block, i, run->missing[a]);
      if (c == 0) *mean = 0;
      if (share > 0) *mean += share * conditional_mean(block, c, i, run->missing[a]);
    }
  }
}

typedef struct {
  double *factor; /* of the precision of a run's missing variables; or their covariance */
  double *z;
  bool factored;
} workspace;

/* Adds class c's own covariance of the gaps, and the offset of its mean from the whole one. */
static gmmkl_status add_covariances(gmmkl_context *ctx, job *work, const gk_terms *block,
                                    const gk_run *run, size_t c, workspace space) {
  double *offsets = space.z, *own = space.factor;
  const gk_mixture *m = block->m;
  const size_t count = run->count, d = m->d, *missing = run->missing;
  const bool full = c < m->k && !m->diagonal;
  if (full) GK_TRY(gk_gaps_covariance(ctx, block->gaps, m, block->precisions, c, run, own));
  for (size_t i = run->from; i < run->to; i++) {
    const double share = block->terms[c * GK_BLOCK + i];
    double *sum = work->covariances + work->origin[block->from + i] * d * d;
    for (size_t a = 0; share > 0 && a < count; a++) {
      const size_t j = missing[a];
      const double side = m->noise_box[d + j] - m->noise_box[j];
      offsets[a] = conditional_mean(block, c, i, j) - *cell(work, block, i, j);
      for (size_t b = 0; b <= a; b++)
        sum[missing[b] * d + j] = sum[j * d + missing[b]] +=
            share * (offsets[a] * offsets[b] + (full ? own[a * count + b] : 0));
      if (!full) sum[j * (d + 1)] += share * (c < m->k ? gk_covariance(m, c)[j] : side * side / 12);
    }
  }
  return gk_poll(ctx, 4 * (double)((run->to - run->from) * count * count));
}

/* Writes a draw's deviations from class c's conditional mean to `space->z`. */
static gmmkl_status deviate(gmmkl_context *ctx, const gk_terms *block, const gk_run *run, size_t c,
                            gk_random *random, workspace *space) {
  const gk_mixture *m = block->m;
  const size_t count = run->count, *missing = run->missing;
  double *z = space->z;
  for (size_t a = 0; a < gk_padded(count); a++) z[a] = a < count ? gk_uniform(random) : 0.5;
  if (c == m->k) {
    for (size_t a = 0; a < count; a++)
      z[a] = (z[a] - 0.5) * (m->noise_box[m->d + missing[a]] - m->noise_box[missing[a]]);
    return GMMKL_OK;
  }
  gk_kernels()->normal_quantile(z, gk_padded(count), z);
  if (m->diagonal) {
    for (size_t a = 0; a < count; a++) z[a] *= gk_factor(m, c)[missing[a]];
    return GMMKL_OK;
  }
  if (!space->factored) {
    const double *precision = block->precisions + c * m->cells;
    for (size_t i = 0; i < count * count; i++)
      space->factor[i] = precision[missing[i / count] * m->d + missing[i % count]];
    space->factored = gk_cholesky(ctx, space->factor, count, space->factor);
  }
  if (!space->factored)
    return gk_fail(ctx, GMMKL_BAD_MODEL, "a covariance is too close to singular to draw from");
  gk_solve_transposed(space->factor, count, z);
  return GMMKL_OK;
}

/* Makes the draws that fall to class c. The terms are running sums of the posteriors. Each draw has
 * a stream of its own, whose first number picks the class. */
static gmmkl_status add_draws(gmmkl_context *ctx, job *work, const gk_terms *block,
                              const gk_run *run, size_t c, workspace space) {
  for (size_t i = run->from; i < run->to; i++) {
    const double *sums = block->terms + i, total = sums[(block->classes - 1) * GK_BLOCK];
    const double low = c ? sums[(c - 1) * GK_BLOCK] : 0, high = sums[c * GK_BLOCK];
    const uint64_t seed = gk_child_seed(work->seed, work->origin[block->from + i]);
    for (size_t copy = 0; low < high && copy < work->draws; copy++) {
      gk_random random = gk_random_stream(seed, copy);
      const double pick = gk_uniform(&random) * total;
      if (pick <= low || pick > high) continue;
      GK_TRY(deviate(ctx, block, run, c, &random, &space));
      for (size_t a = 0; a < run->count; a++)
        cell(work, block, i, run->missing[a])[copy * work->rows * block->m->d] =
            conditional_mean(block, c, i, run->missing[a]) + space.z[a];
    }
    GK_TRY(gk_poll(ctx, (double)work->draws * (20 + (high - low) * 100 * (double)run->count)));
  }
  return GMMKL_OK;
}

static gmmkl_status fill_block(gmmkl_context *ctx, gk_terms *block, void *shared) {
  job *work = shared;
  const gk_mark mark = gk_mark_now(ctx);
  workspace space = {0};
  if (work->draws > 0 || work->covariances) {
    space.factor = GK_NEW(ctx, double, block->m->cells);
    space.z = GK_NEW(ctx, double, gk_padded(block->m->d));
    GK_TRY(ctx->status);
  }
  GK_TRY(gk_find_terms(ctx, block));
  GK_TRY(gk_find_posteriors(ctx, block));
  for (size_t i = GK_BLOCK; work->draws > 0 && i < block->classes * GK_BLOCK; i++)
    if (i % GK_BLOCK < block->count) block->terms[i] += block->terms[i - GK_BLOCK];
  for (size_t c = 0; c < block->classes; c++) {
    if (c < block->m->k) GK_TRY(gk_gaps_complete(ctx, block->gaps, block->m, block->precisions, c));
    for (size_t r = 0; r < block->gaps->run_count; r++)
      if (work->draws > 0)
        GK_TRY(add_draws(ctx, work, block, &block->gaps->runs[r], c, space));
      else
        add_means(work, block, &block->gaps->runs[r], c);
  }
  for (size_t c = 0; work->covariances && c < block->classes; c++) {
    if (c < block->m->k) GK_TRY(gk_gaps_complete(ctx, block->gaps, block->m, block->precisions, c));
    for (size_t r = 0; r < block->gaps->run_count; r++)
      GK_TRY(add_covariances(ctx, work, block, &block->gaps->runs[r], c, space));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status fill(gmmkl_context *ctx, const gk_mixture *m, const gmmkl_data *data,
                         job work) {
  const gk_mark mark = gk_mark_now(ctx);
  for (size_t column = 0; column < m->d * gk_max(1, work.draws); column++) {
    const double *values = data->columns[column % m->d];
    for (size_t i = 0; i < data->rows; i++)
      work.out[column * data->rows + i] = values[gk_position(data, i)];
    GK_TRY(gk_poll(ctx, 4 * (double)data->rows));
  }
  gk_patterns patterns;
  GK_TRY(gk_find_patterns(ctx, data, &patterns));
  const gmmkl_data incomplete = gk_pattern_rows(&patterns, patterns.complete, data->rows);
  work.origin = patterns.origin + patterns.complete;
  GK_TRY(gk_visit_blocks(ctx, m, true, &incomplete, fill_block, &work));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_impute(gmmkl_context *ctx, const gk_mixture *m, const gmmkl_data *data,
                       size_t draws, uint64_t seed, double *out) {
  return fill(ctx, m, data, (job){data->rows, draws, seed, .out = out});
}

gmmkl_status gk_imputation_new(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                               const gmmkl_options *options, gmmkl_data *picked,
                               gmmkl_imputation *result) {
  const size_t draws = (size_t)gk_option_number(options, GK_COMPLETIONS), d = model->d;
  const size_t rows = gk_times(data->rows, gk_max(1, draws)), *positions = NULL;
  const bool covaried = gk_option_number(options, GK_GAP_COVARIANCES) != 0;
  GK_TRY(gk_match_variables(ctx, gk_variables_of(model), gk_columns_of(data), true, &positions));
  GK_TRY(gk_pick_columns(ctx, data, positions, d, picked));
  if (covaried && draws > 0)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "covariances go with conditional means, not with \"%s\"",
                   gk_option_name(ctx, GK_COMPLETIONS));
  GK_TRY(gk_check_cells(ctx, "the completed rows", rows, data->d));
  if (covaried) GK_TRY(gk_check_cells(ctx, "the rows' covariances", rows, d * d));
  size_t *columns = GK_NEW(ctx, size_t, d);
  *result = (gmmkl_imputation){draws, columns, .values = GK_NEW(ctx, double, rows * d)};
  if (covaried) result->covariances = GK_NEW(ctx, double, rows * d * d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < d; j++) columns[j] = positions ? positions[j] : j;
  return GMMKL_OK;
}

gmmkl_status gmmkl_impute(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                          const gmmkl_options *options, gmmkl_imputation *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_IMPUTE, &options));
  gk_mixture m;
  gmmkl_data picked;
  GK_TRY(gk_prepare(ctx, model, &m));
  GK_TRY(gk_imputation_new(ctx, model, data, options, &picked, result));
  return fill(ctx, &m, &picked,
              (job){data->rows, result->draws, result->draws ? gk_seed(ctx, options) : 0,
                    .out = result->values, .covariances = result->covariances});
}
