#include "ratio/passes.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/linalg.h"

/* Where the samples are far apart, most rows have next to no curvature. Those with less than this
 * share of the usual are thinned, and one stands for several. */
static const double LEAST_CURVATURE = 0.25;

typedef struct pass pass;
struct pass {
  gmmkl_status (*run)(gmmkl_context *, const pass *, gk_range blocks, double *scratch, double *out);
  const gk_logistic *fit;
  const double *in;
  size_t width, tasks;
  double *out;
  size_t out_step; /* from one task's sums to the next's, or 0 if each row has its own result */
};

/* Feature j, counting the intercept's, in one block of rows. */
static void load_line(const gk_logistic *fit, size_t block, size_t j, double *restrict line) {
  if (j-- == 0) {
    for (size_t i = 0; i < GK_BLOCK; i++) line[i] = 1;
    return;
  }
  const gk_fitted_term *t = fit->terms;
  while (j >= t->term.size) j -= t++->term.size;
  const float *restrict stored = t->values + (block * t->term.size + j) * GK_BLOCK;
  for (size_t i = 0; i < GK_BLOCK; i++) line[i] = stored[i];
}

static void load_block(const gk_logistic *fit, size_t block, double *x) {
  for (size_t j = 0; j < fit->p; j++) load_line(fit, block, j, x + j * GK_BLOCK);
}

static gmmkl_status sum_blocks(gmmkl_context *ctx, const pass *work, gk_range blocks, double *x,
                               double *sums) {
  const size_t p = work->fit->p, width = work->width;
  for (size_t b = blocks.from; b < blocks.from + blocks.count; b++) {
    const double *in = work->in + b * GK_BLOCK * width;
    for (size_t j = 0; width == 1 && j < p; j++) {
      load_line(work->fit, b, j, x);
      sums[j] += gk_dot(x, in, GK_BLOCK);
    }
    if (width > 1) {
      load_block(work->fit, b, x);
      gk_kernels()->add_product(&(gk_product){sums, width, p, width, GK_BLOCK, 1,
                                              gk_matrix(x, GK_BLOCK), .b = gk_matrix(in, width)});
    }
    GK_TRY(gk_poll(ctx, (double)(p * GK_BLOCK * (width + 3))));
  }
  return GMMKL_OK;
}

static gmmkl_status combine_blocks(gmmkl_context *ctx, const pass *work, gk_range blocks, double *x,
                                   double *all) {
  const size_t p = work->fit->p, width = work->width;
  for (size_t b = blocks.from; b < blocks.from + blocks.count; b++) {
    double *out = all + b * GK_BLOCK * width;
    for (size_t j = 0; width == 1 && j < p; j++) {
      load_line(work->fit, b, j, x);
      gk_add_scaled(out, work->in[j], x, GK_BLOCK);
    }
    if (width > 1) {
      load_block(work->fit, b, x);
      gk_kernels()->add_product(&(gk_product){out, width, GK_BLOCK, width, p, 1,
                                              gk_transposed(x, GK_BLOCK),
                                              .b = gk_matrix(work->in, width)});
    }
    GK_TRY(gk_poll(ctx, (double)(p * GK_BLOCK * (width + 3))));
  }
  return GMMKL_OK;
}

/* The kept rows are gathered in `z`, each times the root of its curvature, until they fill a block.
 */
static gmmkl_status curve_blocks(gmmkl_context *ctx, const pass *work, gk_range blocks, double *z,
                                 double *sums) {
  const gk_logistic *fit = work->fit;
  const double *sizes = fit->contrast->sizes,
               least = LEAST_CURVATURE * sizes[0] * sizes[1] / pow(sizes[0] + sizes[1], 2);
  const size_t p = fit->p, end = blocks.from + blocks.count;
  double owed = least / 2;
  for (size_t b = blocks.from, gathered = 0; b < end; b++) {
    double roots[GK_BLOCK], line[GK_BLOCK];
    size_t kept[GK_BLOCK], count = 0;
    for (size_t i = 0; i < GK_BLOCK; i++) {
      const double curvature = fit->curvatures[b * GK_BLOCK + i];
      owed += fmin(curvature, least);
      if (owed < least) continue;
      owed -= least;
      roots[count] = sqrt(fmax(curvature, least));
      kept[count++] = i;
    }
    for (size_t j = 0; j < p; j++) {
      load_line(fit, b, j, line);
      for (size_t i = 0; i < count; i++) z[(gathered + i) * p + j] = roots[i] * line[kept[i]];
    }
    gathered += count;
    if (gathered < GK_BLOCK && b + 1 < end) continue;
    GK_TRY(gk_add_gram(ctx, sums, p, gathered, gk_transposed(z, p)));
    gathered = 0;
  }
  return GMMKL_OK;
}

static gmmkl_status run_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const pass *work = shared;
  const size_t blocks = work->fit->blocks, from = task * blocks / work->tasks;
  const gk_mark mark = gk_mark_now(ctx);
  double *scratch = GK_NEW(ctx, double, (work->width == 1 ? 2 : 2 * work->fit->p) * GK_BLOCK);
  GK_TRY(ctx->status);
  GK_TRY(work->run(ctx, work, (gk_range){from, (task + 1) * blocks / work->tasks - from}, scratch,
                   work->out + task * work->out_step));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status run_pass(gmmkl_context *ctx, pass work, double *out) {
  const size_t size = work.fit->p * work.width;
  const gk_mark mark = gk_mark_now(ctx);
  work.tasks = work.fit->blocks * size < 4000 ? 1 : gk_row_tasks(work.fit->blocks);
  work.out_step = work.run == combine_blocks || work.tasks == 1 ? 0 : size;
  work.out = work.out_step > 0 ? GK_NEW(ctx, double, work.tasks * size) : out;
  GK_TRY(ctx->status);
  GK_TRY(gk_parallel(ctx, NULL, work.tasks, run_task, &work));
  for (size_t task = 0; work.out_step > 0 && task < work.tasks; task++)
    gk_add_scaled(out, 1, work.out + task * size, size);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_sum_over_rows(gmmkl_context *ctx, const gk_logistic *fit, const double *in,
                              size_t width, double *out) {
  return run_pass(ctx, (pass){sum_blocks, fit, in, .width = width}, out);
}

gmmkl_status gk_combine_features(gmmkl_context *ctx, const gk_logistic *fit, const double *in,
                                 size_t width, double *out) {
  return run_pass(ctx, (pass){combine_blocks, fit, in, .width = width}, out);
}

gmmkl_status gk_sum_curvature(gmmkl_context *ctx, const gk_logistic *fit, double *out) {
  GK_TRY(run_pass(ctx, (pass){curve_blocks, fit, .width = fit->p}, out));
  gk_mirror(out, fit->p);
  return GMMKL_OK;
}

gmmkl_status gk_find_leverages(gmmkl_context *ctx, const gk_logistic *fit, double *out) {
  const size_t p = fit->p;
  double *x = GK_NEW(ctx, double, 2 * p * GK_BLOCK), *moved = x + p * GK_BLOCK;
  GK_TRY(ctx->status);
  for (size_t b = 0; b < fit->blocks; b++, out += GK_BLOCK) {
    load_block(fit, b, x);
    GK_TRY(gk_multiply(ctx, moved, p, GK_BLOCK, p, gk_matrix(fit->covariance, p),
                       gk_matrix(x, GK_BLOCK)));
    for (size_t at = 0; at < p * GK_BLOCK; at++) out[at % GK_BLOCK] += x[at] * moved[at];
  }
  return GMMKL_OK;
}
