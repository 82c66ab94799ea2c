/* Draws from a mixture. Each block of rows has its own random stream. */
#include "model/sample.h"

#include "base/memory.h"
#include "base/options.h"
#include "base/parallel.h"
#include "base/random.h"
#include "gmmkl/distribution.h"
#include "kernels/kernels.h"

enum { BLOCKS_PER_TASK = 32 };

typedef struct {
  gk_mixture mixture;
  const double *cumulative; /* of the components' shares, and then of the noise */
  size_t classes;
  uint64_t seed;
  size_t rows;
  double *out, *labels;
} job;

typedef struct {
  size_t label[GK_BLOCK];
  size_t next[GK_BLOCK]; /* the next row with the same label, or GK_BLOCK */
  size_t *first;         /* per class; GK_BLOCK where it has no rows */
  double *z, *x;
} workspace;

/* Draws all of a block's rows that belong to component c. */
static size_t draw_component(job *work, workspace *space, size_t c, size_t from,
                             gk_random *random) {
  const gk_mixture *m = &work->mixture;
  size_t count = 0;
  for (size_t i = space->first[c]; i < GK_BLOCK; i = space->next[i]) count++;
  const size_t padded = gk_padded(count);
  for (size_t j = 0; j < m->d; j++) {
    double *z = space->z + j * GK_BLOCK;
    for (size_t i = 0; i < padded; i++) z[i] = i < count ? gk_uniform(random) : 0.5;
    gk_kernels()->normal_quantile(z, padded, z);
  }
  gk_colour(m, c, gk_mean(m, c), space->z, padded, space->x);
  for (size_t j = 0; j < m->d; j++)
    for (size_t i = space->first[c], at = 0; i < GK_BLOCK; i = space->next[i])
      work->out[j * work->rows + from + i] = space->x[j * GK_BLOCK + at++];
  space->first[c] = GK_BLOCK;
  return padded;
}

static void draw_noise(job *work, size_t row, gk_random *random) {
  const size_t d = work->mixture.d;
  const double *low = work->mixture.noise_box, *high = low + d;
  for (size_t j = 0; j < d; j++)
    work->out[j * work->rows + row] = low[j] + gk_uniform(random) * (high[j] - low[j]);
}

static gmmkl_status draw_block(gmmkl_context *ctx, job *work, workspace *space, size_t from) {
  const size_t rows = gk_min(GK_BLOCK, work->rows - from);
  gk_random random = gk_random_stream(work->seed, from / GK_BLOCK);
  for (size_t i = 0; i < rows; i++) {
    const size_t c = space->label[i] = gk_random_pick(&random, work->cumulative, work->classes);
    const bool is_noise = c == work->mixture.k;
    if (work->labels) work->labels[from + i] = is_noise ? 0 : (double)(c + 1);
    if (is_noise) {
      draw_noise(work, from + i, &random);
      GK_TRY(gk_poll(ctx, 10 * (double)work->mixture.d));
    } else {
      space->next[i] = space->first[c];
      space->first[c] = i;
    }
  }
  for (size_t i = 0; i < rows; i++) {
    if (space->first[space->label[i]] == GK_BLOCK) continue;
    const size_t drawn = draw_component(work, space, space->label[i], from, &random);
    GK_TRY(gk_poll(ctx, (double)(drawn * (work->mixture.cells + 60 * work->mixture.d))));
  }
  return GMMKL_OK;
}

static gmmkl_status draw_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  job *work = shared;
  const gk_mark mark = gk_mark_now(ctx);
  workspace space = {0};
  space.first = GK_NEW(ctx, size_t, work->classes);
  space.z = GK_NEW(ctx, double, work->mixture.d * GK_BLOCK);
  space.x = GK_NEW(ctx, double, work->mixture.d * GK_BLOCK);
  GK_TRY(ctx->status);
  for (size_t c = 0; c < work->classes; c++) space.first[c] = GK_BLOCK;
  const size_t span = BLOCKS_PER_TASK * GK_BLOCK, end = gk_min(work->rows, (task + 1) * span);
  for (size_t from = task * span; from < end; from += GK_BLOCK)
    GK_TRY(draw_block(ctx, work, &space, from));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_sample_size(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *n,
                               size_t *rows) {
  gk_begin(ctx);
  GK_TRY(gk_whole_number(ctx, "n", n, 0, GMMKL_MAX_CELLS, rows));
  return gk_check_cells(ctx, "the sample", *rows, model->d);
}

gmmkl_status gk_draw_rows(gmmkl_context *ctx, const gk_mixture *m, size_t rows, uint64_t seed,
                          double *out, double *labels) {
  const gk_mark mark = gk_mark_now(ctx);
  double *cumulative = GK_NEW(ctx, double, m->k + 1), sum = 0;
  GK_TRY(ctx->status);
  for (size_t c = 0; c < m->k; c++) cumulative[c] = sum += m->weights[c] * (1 - *m->noise);
  cumulative[m->k] = sum + *m->noise;
  job work = {*m, cumulative, m->k + (*m->noise > 0), seed, .rows = rows};
  work.out = out;
  work.labels = labels;
  GK_TRY(gk_parallel(ctx, NULL, gk_ceil_div(rows, BLOCKS_PER_TASK * GK_BLOCK), draw_task, &work));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_sample(gmmkl_context *ctx, const gmmkl_model *model, size_t rows,
                          const gmmkl_options *options, double *out, double *labels) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_SAMPLE, &options));
  const gk_mark mark = gk_mark_now(ctx);
  const uint64_t seed = gk_seed(ctx, options);
  gk_mixture m;
  GK_TRY(gk_prepare(ctx, model, &m));
  GK_TRY(gk_draw_rows(ctx, &m, rows, seed, out, labels));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
