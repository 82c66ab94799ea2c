#include "ratio/logistic.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/linalg.h"
#include "ratio/evidence.h"
#include "ratio/passes.h"

/* A step costs p^2 for each row, and the stored features at most a gigabyte. */
enum { MOST_COEFFICIENTS = 700, MOST_STORED = 1 << 28, MOST_STEPS = 30 };

/* The variance that a term adds to the log ratio: at first, and at most. */
static const double FIRST_VARIANCE = 0.5, MOST_VARIANCE = 100;

/* Sets the log ratios, residuals and curvatures from `beta`, and gives the log-likelihood. */
static gmmkl_status evaluate(gmmkl_context *ctx, gk_logistic *fit, double *loglik) {
  const gk_contrast *c = fit->contrast;
  const double offset = log(c->sizes[0] / c->sizes[1]);
  gk_zero(fit->log_ratios, fit->blocks * GK_BLOCK);
  GK_TRY(gk_combine_features(ctx, fit, fit->beta, 1, fit->log_ratios));
  *loglik = 0;
  for (size_t from = 0; from < c->rows.count; from += GK_BLOCK) {
    double odds[GK_BLOCK], sums[GK_BLOCK], logs[GK_BLOCK];
    for (size_t i = 0; i < GK_BLOCK; i++) odds[i] = -fabs(fit->log_ratios[from + i] + offset);
    gk_kernels()->exp(odds, GK_BLOCK, odds);
    for (size_t i = 0; i < GK_BLOCK; i++) sums[i] = 1 + odds[i];
    gk_kernels()->log(sums, GK_BLOCK, logs);
    for (size_t i = from, at = 0; at < GK_BLOCK && i < c->rows.count; i++, at++) {
      const double sign = i < c->first ? 1 : -1, margin = sign * (fit->log_ratios[i] + offset),
                   weight = c->rows.weights[i], less = odds[at] / sums[at] + 1e-30;
      fit->residuals[i] = sign * weight * (margin > 0 ? less : 1 - less);
      fit->curvatures[i] = weight * less * (1 - less);
      *loglik += weight * ((margin < 0 ? margin : 0) - logs[at]);
    }
  }
  return GMMKL_OK;
}

/* Signs are centred on each side, which takes a real difference out of the noise. */
static gmmkl_status draw_signs(gmmkl_context *ctx, gk_logistic *fit) {
  const gk_contrast *c = fit->contrast;
  const size_t units = c->pool->units;
  double *signs = fit->signs = GK_NEW(ctx, double, (units + 2) * GK_DRAWS_OF_NOISE);
  GK_TRY(ctx->status);
  gk_random random = gk_random_stream(c->seed, 1);
  for (size_t at = 0; at < units * GK_DRAWS_OF_NOISE; at++)
    signs[at] = gk_uniform(&random) < 0.5 ? -1 : 1;
  for (size_t i = 0; i < c->rows.count; i++)
    gk_add_scaled(signs + (units + (i >= c->first)) * GK_DRAWS_OF_NOISE,
                  c->rows.weights[i] / c->sizes[i >= c->first],
                  signs + gk_unit_of(c, i) * GK_DRAWS_OF_NOISE, GK_DRAWS_OF_NOISE);
  for (size_t s = 0; s < 2; s++) {
    const double *means = signs + (units + s) * GK_DRAWS_OF_NOISE;
    fit->unit_scales[s] =
        1 / sqrt(fmax(0.1, 1 - gk_dot(means + 1, means + 1, GK_DRAWS_OF_NOISE - 1) /
                                   (GK_DRAWS_OF_NOISE - 1)));
  }
  return GMMKL_OK;
}

gmmkl_status gk_logistic_new(gmmkl_context *ctx, const gk_contrast *contrast, gk_logistic *fit) {
  const size_t blocks = gk_ceil_div(contrast->rows.count, GK_BLOCK), n = blocks * GK_BLOCK;
  *fit =
      (gk_logistic){contrast, blocks, .p = 1, .most_p = gk_min(MOST_COEFFICIENTS, MOST_STORED / n)};
  fit->beta = GK_NEW(ctx, double, fit->most_p);
  fit->covariance = GK_NEW(ctx, double, 1);
  fit->log_ratios = GK_NEW(ctx, double, n);
  fit->residuals = GK_NEW(ctx, double, n);
  fit->curvatures = GK_NEW(ctx, double, n);
  fit->noise = GK_NEW(ctx, double, n * GK_DRAWS_OF_NOISE);
  GK_TRY(ctx->status);
  if (contrast->pool->unit) GK_TRY(draw_signs(ctx, fit));
  fit->covariance[0] = 1 / contrast->sizes[0] + 1 / contrast->sizes[1];
  return evaluate(ctx, fit, &fit->loglik);
}

typedef struct {
  const gk_logistic *fit;
  const gk_fitted_term *fitted;
  size_t tasks;
  double *sums; /* for each task, the weighted sum of each feature and then of all squares */
} storing;

static gmmkl_status store_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const storing *work = shared;
  const gk_term *term = &work->fitted->term;
  const gk_pool_rows rows = work->fit->contrast->rows;
  const size_t size = term->size, blocks = work->fit->blocks;
  const gk_mark mark = gk_mark_now(ctx);
  double *sheet = NULL, *lines = GK_NEW(ctx, double, size * GK_BLOCK),
                                        *sums = work->sums + task * (size + 1);
  GK_TRY(gk_sheet_new(ctx, term->features, &sheet));
  for (size_t b = task * blocks / work->tasks; b < (task + 1) * blocks / work->tasks; b++) {
    const size_t from = b * GK_BLOCK, count = gk_min(GK_BLOCK, rows.count - from);
    if (!term->box)
      GK_TRY(gk_fill_sheet(ctx, term->features, rows, from, gk_lines_for(term), sheet));
    gk_write_term(term, rows, from, sheet, lines);
    for (size_t j = 0; j < size; j++) {
      const double *line = lines + j * GK_BLOCK;
      float *stored = work->fitted->values + (b * size + j) * GK_BLOCK;
      double squares[GK_BLOCK];
      for (size_t i = 0; i < GK_BLOCK; i++) stored[i] = (float)line[i];
      gk_multiply_lines(line, line, 1, squares);
      sums[j] += gk_dot(line, rows.weights + from, count);
      sums[size] += gk_dot(squares, rows.weights + from, count);
    }
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_add_term(gmmkl_context *ctx, gk_logistic *fit, gk_term term) {
  gk_fitted_term *fitted = &fit->terms[fit->count];
  const size_t size = term.size;
  *fitted = (gk_fitted_term){term, .values = GK_NEW(ctx, float, fit->blocks * size * GK_BLOCK)};
  storing work = {fit, fitted, .tasks = gk_row_tasks(fit->blocks)};
  work.sums = GK_NEW(ctx, double, work.tasks * (size + 1));
  GK_TRY(ctx->status);
  GK_TRY(gk_parallel(ctx, NULL, work.tasks, store_task, &work));
  for (size_t task = 1; task < work.tasks; task++)
    gk_add_scaled(work.sums, 1, work.sums + task * (size + 1), size + 1);
  const double total = fit->contrast->sizes[0] + fit->contrast->sizes[1],
               spread = (work.sums[size] - gk_dot(work.sums, work.sums, size) / total) / total;
  if (!(spread > 1e-10 * work.sums[size] / total)) return GMMKL_OK;
  fitted->variance = FIRST_VARIANCE / spread;
  fitted->most_variance = MOST_VARIANCE / spread;
  gk_zero(fit->beta + fit->p, size);
  fit->count++;
  fit->p += size;
  return GMMKL_OK;
}

static void flip_signs(gk_logistic *fit) {
  const gk_contrast *c = fit->contrast;
  gk_random random = gk_random_stream(c->seed, 1);
  for (size_t i = 0; i < c->rows.count; i++) {
    double *noise = fit->noise + i * GK_DRAWS_OF_NOISE;
    if (fit->signs) {
      const double *own = fit->signs + gk_unit_of(c, i) * GK_DRAWS_OF_NOISE,
                   *means = fit->signs + (c->pool->units + (i >= c->first)) * GK_DRAWS_OF_NOISE;
      for (size_t a = 0; a < GK_DRAWS_OF_NOISE; a++)
        noise[a] = fit->residuals[i] * fit->unit_scales[i >= c->first] * (own[a] - means[a]);
    } else {
      const uint64_t bits = gk_random_bits(&random);
      const double size = fit->residuals[i] / sqrt(c->copies[i]), either[] = {size, -size};
      for (size_t a = 0; a < GK_DRAWS_OF_NOISE; a++) noise[a] = either[bits >> a & 1U];
    }
    noise[0] = 0;
  }
}

/* How far each draw of noise would move the gradient. */
static gmmkl_status pull_of_noise(gmmkl_context *ctx, gk_logistic *fit, double **pulls) {
  *pulls = GK_NEW(ctx, double, fit->p * GK_DRAWS_OF_NOISE);
  GK_TRY(ctx->status);
  flip_signs(fit);
  return gk_sum_over_rows(ctx, fit, fit->noise, GK_DRAWS_OF_NOISE, *pulls);
}

gmmkl_status gk_draw_noise(gmmkl_context *ctx, gk_logistic *fit) {
  const size_t p = fit->p, width = GK_DRAWS_OF_NOISE;
  const gk_mark mark = gk_mark_now(ctx);
  double *pulls = NULL, *moves = GK_NEW(ctx, double, p * width);
  double *fitted = GK_NEW(ctx, double, fit->blocks * GK_BLOCK * width);
  GK_TRY(pull_of_noise(ctx, fit, &pulls));
  GK_TRY(gk_multiply_add(ctx, moves, p, width, p, 1, gk_matrix(fit->covariance, p),
                         gk_matrix(pulls, width)));
  GK_TRY(gk_combine_features(ctx, fit, moves, width, fitted));
  for (size_t i = 0; i < fit->contrast->rows.count; i++) {
    gk_add_scaled(fit->noise + i * width, -fit->curvatures[i], fitted + i * width, width);
    fit->noise[i * width] = fit->residuals[i];
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Halves the step until the log-likelihood plus the log prior rises. */
static gmmkl_status step_towards(gmmkl_context *ctx, gk_logistic *fit, const double *target,
                                 double *gain) {
  const double before = fit->loglik + gk_log_prior_of(fit);
  const double *start = gk_clone(ctx, fit->beta, fit->p, sizeof(double));
  GK_TRY(ctx->status);
  *gain = -1;
  for (unsigned halvings = 0; *gain < -1e-9 * fabs(before) && halvings < 12; halvings++) {
    for (size_t j = 0; j < fit->p; j++)
      fit->beta[j] = start[j] + (target[j] - start[j]) / (double)(1U << halvings);
    GK_TRY(evaluate(ctx, fit, &fit->loglik));
    *gain = fit->loglik + gk_log_prior_of(fit) - before;
  }
  return GMMKL_OK;
}

static gmmkl_status take_step(gmmkl_context *ctx, gk_logistic *fit, double *gain) {
  const size_t p = fit->p;
  gk_quadratic_fit local = {GK_NEW(ctx, double, p),
                                   GK_NEW(ctx, double, p * p), .target = GK_NEW(ctx, double, p)};
  GK_TRY(ctx->status);
  GK_TRY(gk_sum_over_rows(ctx, fit, fit->residuals, 1, local.gradient));
  GK_TRY(gk_sum_curvature(ctx, fit, local.curvature));
  if (fit->contrast->irregular) GK_TRY(pull_of_noise(ctx, fit, &local.pulls));
  GK_TRY(gk_weigh_evidence(ctx, &local, fit));
  if (fit->p < p) GK_TRY(evaluate(ctx, fit, &fit->loglik));
  return step_towards(ctx, fit, local.target, gain);
}

gmmkl_status gk_converge(gmmkl_context *ctx, gk_logistic *fit, double tolerance) {
  fit->covariance = GK_NEW(ctx, double, fit->p * fit->p);
  double gain = INFINITY;
  for (size_t step = 0; step < MOST_STEPS && gain > tolerance; step++) {
    const gk_mark mark = gk_mark_now(ctx);
    GK_TRY(take_step(ctx, fit, &gain));
    gk_release(ctx, mark);
  }
  return GMMKL_OK;
}

gmmkl_status gk_keep_ratio(gmmkl_context *ctx, const gk_logistic *fit, gk_log_ratio *ratio) {
  gk_term *terms = GK_NEW(ctx, gk_term, fit->count);
  *ratio = (gk_log_ratio){fit->count, terms, gk_clone(ctx, fit->beta, fit->p, sizeof(double))};
  GK_TRY(ctx->status);
  for (size_t t = 0; t < fit->count; t++) {
    terms[t] = fit->terms[t].term;
    GK_TRY(gk_own_term(ctx, terms + t));
  }
  return GMMKL_OK;
}
