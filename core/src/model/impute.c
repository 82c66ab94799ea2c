/* Filling gaps from the distribution of a row's missing values given the others. That is a mixture
 * whose weights are the row's posteriors. With P a component's precision, its covariance is the
 * inverse of P's part for the missing variables. */
#include "model/impute.h"

#include <math.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/random.h"
#include "gmmkl/distribution.h"
#include "linalg/linalg.h"
#include "model/patterns.h"
#include "model/terms.h"

typedef struct {
  size_t rows, draws;
  uint64_t seed;
  const size_t *origin; /* the row of `out` for each row that is visited */
  double *out;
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
  double *factor; /* of the precision of a run's missing variables */
  double *z;
  bool factored;
} workspace;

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
  if (work->draws > 0) {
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
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_impute(gmmkl_context *ctx, const gk_mixture *m, const gmmkl_data *data,
                       size_t draws, uint64_t seed, double *out) {
  const gk_mark mark = gk_mark_now(ctx);
  for (size_t column = 0; column < m->d * gk_max(1, draws); column++) {
    const double *values = data->columns[column % m->d];
    for (size_t i = 0; i < data->rows; i++)
      out[column * data->rows + i] = values[gk_position(data, i)];
    GK_TRY(gk_poll(ctx, 4 * (double)data->rows));
  }
  gk_patterns patterns;
  GK_TRY(gk_find_patterns(ctx, data, &patterns));
  const gmmkl_data incomplete = gk_pattern_rows(&patterns, patterns.complete, data->rows);
  job work = {data->rows, draws, seed, patterns.origin + patterns.complete, out};
  GK_TRY(gk_visit_blocks(ctx, m, true, &incomplete, fill_block, &work));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_impute(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                          const gmmkl_options *options, gmmkl_imputation *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_IMPUTE, &options));
  const size_t draws = (size_t)gk_option_number(options, GK_COMPLETIONS);
  const size_t copies = gk_max(1, draws), *positions = NULL;
  gk_mixture m;
  gmmkl_data picked;
  GK_TRY(gk_prepare(ctx, model, &m));
  GK_TRY(gk_match_variables(ctx, gk_variables_of(model), gk_columns_of(data), true, &positions));
  GK_TRY(gk_pick_columns(ctx, data, positions, m.d, &picked));
  GK_TRY(gk_check_cells(ctx, "the completed rows", gk_times(data->rows, copies), data->d));
  size_t *columns = GK_NEW(ctx, size_t, m.d);
  double *values = GK_NEW(ctx, double, data->rows * m.d * copies);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < m.d; j++) columns[j] = positions ? positions[j] : j;
  *result = (gmmkl_imputation){draws, columns, values};
  return gk_impute(ctx, &m, &picked, draws, draws ? gk_seed(ctx, options) : 0, values);
}
