#include "ratio/screen.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/linalg.h"

/* Features are written so many at a time, which stay in the first cache. */
enum { STRIP = 24 };

/* Beside its scores, a feature has its sum with the curvatures, and its square's with those and
 * with the squared residuals. */
enum { CURVED, CURVED_SQUARES, RESIDUAL_SQUARES, MOMENTS };

typedef struct {
  const gk_screening *screening;
  size_t tasks;
  double *scores, *moments; /* of each task */
} job;

static void add_block(const job *work, size_t task, size_t from, const double *sheet) {
  const gk_logistic *fit = work->screening->fit;
  const gk_features *features = work->screening->features;
  const size_t width = GK_DRAWS_OF_NOISE;
  double lines[STRIP * GK_BLOCK], squares[GK_BLOCK], errors[GK_BLOCK] = {0};
  for (size_t i = from; i < gk_min(from + GK_BLOCK, fit->contrast->rows.count); i++)
    errors[i - from] = fit->residuals[i] * fit->residuals[i] / fit->contrast->copies[i];
  for (size_t first = 0; first < features->count; first += STRIP) {
    const size_t count = gk_min(STRIP, features->count - first),
                 at = task * features->count + first;
    gk_write_features(features, sheet, (gk_range){first, count}, lines);
    gk_kernels()->add_product(&(gk_product){work->scores + at * width, width, count, width,
                                            GK_BLOCK, 1, gk_matrix(lines, GK_BLOCK),
                                            .b = gk_matrix(fit->noise + from * width, width)});
    for (size_t j = 0; j < count; j++) {
      const double *line = lines + j * GK_BLOCK;
      double *moments = work->moments + (at + j) * MOMENTS;
      gk_multiply_lines(line, line, 1, squares);
      moments[CURVED] += gk_dot(line, fit->curvatures + from, GK_BLOCK);
      moments[CURVED_SQUARES] += gk_dot(squares, fit->curvatures + from, GK_BLOCK);
      moments[RESIDUAL_SQUARES] += gk_dot(squares, errors, GK_BLOCK);
    }
  }
}

static gmmkl_status run_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const gk_logistic *fit = work->screening->fit;
  const gk_features *features = work->screening->features;
  const gk_mark mark = gk_mark_now(ctx);
  double *sheet = NULL;
  GK_TRY(gk_sheet_new(ctx, features, &sheet));
  for (size_t b = task * fit->blocks / work->tasks; b < (task + 1) * fit->blocks / work->tasks;
       b++) {
    GK_TRY(gk_fill_sheet(ctx, features, fit->contrast->rows, b * GK_BLOCK, features->lines.count,
                         sheet));
    add_block(work, task, b * GK_BLOCK, sheet);
    GK_TRY(gk_poll(ctx, (double)(features->count * GK_BLOCK * 2 * GK_DRAWS_OF_NOISE)));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_screen(gmmkl_context *ctx, const gk_logistic *fit, const gk_features *features,
                       gk_screening *screening) {
  const size_t count = features->count;
  job work = {screening, .tasks = gk_row_tasks(fit->blocks)};
  work.scores = GK_NEW(ctx, double, work.tasks * count * GK_DRAWS_OF_NOISE);
  work.moments = GK_NEW(ctx, double, work.tasks * count * MOMENTS);
  *screening = (gk_screening){fit, features, work.scores, GK_NEW(ctx, double, count)};
  GK_TRY(ctx->status);
  GK_TRY(gk_parallel(ctx, NULL, work.tasks, run_task, &work));
  for (size_t task = 1; task < work.tasks; task++) {
    gk_add_scaled(work.scores, 1, work.scores + task * count * GK_DRAWS_OF_NOISE,
                  count * GK_DRAWS_OF_NOISE);
    gk_add_scaled(work.moments, 1, work.moments + task * count * MOMENTS, count * MOMENTS);
  }
  const double total = gk_sum(fit->curvatures, fit->contrast->rows.count);
  /* A feature that few rows carry is far from normal, and then one of the two variances is large.
   */
  for (size_t j = 0; j < count; j++) {
    const double *moments = work.moments + j * MOMENTS;
    screening->variances[j] =
        fmax(moments[CURVED_SQUARES], fit->contrast->irregular ? 0 : moments[RESIDUAL_SQUARES]) -
        moments[CURVED] * moments[CURVED] / total + 1e-9 * (1 + moments[CURVED_SQUARES]);
  }
  return GMMKL_OK;
}

double gk_gap_noise(const gk_features *features, size_t column) {
  const double *inflation = features->completed.inflation;
  if (!inflation || column != GK_NO_COLUMN) return inflation ? inflation[column] : 1;
  double squares = 0;
  for (size_t j = 0; j < features->d; j++) squares += pow(inflation[features->columns[j]], 2);
  return squares / (double)features->d;
}

/* The sum of squared scores is about a multiple of a chi-squared (Satterthwaite). With V the
 * scores' covariance, a draw of noise has the mean square tr V, and two have the squared product tr
 * V^2. */
gk_signal gk_signal_in(const gk_screening *screening, gk_range range, size_t column) {
  enum { WIDTH = GK_DRAWS_OF_NOISE, DRAWS = WIDTH - 1 };
  const double *scores = screening->scores + range.from * WIDTH,
               gaps = gk_gap_noise(screening->features, column);
  double trace = 0, weighted = 0, products[WIDTH * WIDTH] = {0}, squares = 0;
  for (size_t j = 0; j < range.count; j++) {
    const double noise = gk_dot(scores + j * WIDTH + 1, scores + j * WIDTH + 1, DRAWS) / DRAWS;
    trace += noise;
    weighted += noise * noise / screening->variances[range.from + j];
  }
  const bool irregular = screening->fit->contrast->irregular;
  const double noise = gaps * (irregular && trace > 0 ? fmax(1, weighted / trace) : 1);
  const double design_effect = trace / gk_sum(screening->variances + range.from, range.count);
  if (range.count == 1)
    return (gk_signal){scores[0] * scores[0] / (noise * screening->variances[range.from]), 1, noise,
                       design_effect};
  gk_kernels()->add_product(&(gk_product){products, WIDTH, WIDTH, WIDTH, range.count, 1,
                                          gk_transposed(scores, WIDTH),
                                          .b = gk_matrix(scores, WIDTH)});
  for (size_t a = 2; a < WIDTH; a++)
    squares += gk_dot(products + a * WIDTH + 1, products + a * WIDTH + 1, a - 1) /
               (DRAWS * (DRAWS - 1) / 2.0);
  if (!(trace > 1e-12)) return (gk_signal){0, 1, noise, design_effect};
  const double freedom = fmin(fmax(1, trace * trace / squares), (double)range.count);
  return (gk_signal){freedom * products[0] / (gaps * trace), freedom, noise, design_effect};
}
