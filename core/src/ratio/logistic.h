/* Logistic regression of "is a row of x" on terms, each with one prior variance for its
 * coefficients, which the evidence sets.
 *
 * If a term has signal S and noise N, the evidence shrinks it by S / (S + N), and the rows that it
 * was fitted to show S + N. So a divergence read from those rows has no bias left to subtract. */
#ifndef GK_LOGISTIC_H
#define GK_LOGISTIC_H

#include "kernels/kernels.h"
#include "ratio/contrast.h"
#include "ratio/terms.h"

enum { GK_MOST_TERMS = 64 };

/* A row has so many numbers: its residual, and then copies of it with random signs, which the rows
 * of a unit share. This wild bootstrap gives the noise of any statistic, whatever the design. */
#define GK_DRAWS_OF_NOISE ((size_t)24)

typedef struct {
  gk_term term;
  float *values; /* block after block of rows, and in each a line for each feature */
  double variance, most_variance;
  double parameters; /* the effective number */
  double noise;      /* the term's, times that of the design */
} gk_fitted_term;

typedef struct {
  const gk_contrast *contrast;
  size_t blocks;           /* of rows. Arrays for the rows are padded to whole ones */
  size_t count, p, most_p; /* of terms, and of coefficients with the intercept */
  gk_fitted_term terms[GK_MOST_TERMS];
  double *beta, *covariance; /* the posterior's, p x p */
  double *log_ratios;
  double *residuals, *curvatures; /* weight * (label - chance), weight * chance * (1 - chance) */
  double *noise;                  /* GK_DRAWS_OF_NOISE for each row */
  double *signs;                  /* as many for each unit, and then their means on each side */
  double unit_scales[2];          /* that give each side's centred signs a variance of 1 */
  double loglik;
} gk_logistic;

/* The fit without terms. */
gmmkl_status gk_logistic_new(gmmkl_context *ctx, const gk_contrast *contrast, gk_logistic *fit);

static inline bool gk_has_room(const gk_logistic *fit, size_t size) {
  return fit->count < GK_MOST_TERMS && fit->p + size <= fit->most_p;
}

gmmkl_status gk_add_term(gmmkl_context *ctx, gk_logistic *fit, gk_term term);

/* Newton's steps, until one gains less than `tolerance`. Terms without signal are dropped. */
gmmkl_status gk_converge(gmmkl_context *ctx, gk_logistic *fit, double tolerance);

/* A copy of the log ratio as it stands, which needs nothing of the fit. */
gmmkl_status gk_keep_ratio(gmmkl_context *ctx, const gk_logistic *fit, gk_log_ratio *ratio);

/* Sets `noise`, less what the terms would have fitted of it. */
gmmkl_status gk_draw_noise(gmmkl_context *ctx, gk_logistic *fit);

/* Sums over the rows are cut into tasks by their number alone. Task t has the blocks from
 * t * blocks / tasks on. */
static inline size_t gk_row_tasks(size_t blocks) {
  return gk_min(blocks, gk_min(16, 2 + blocks / 32));
}

#endif
