#include "model/closed_forms.h"

#include <math.h>
#include <string.h>

#include "base/options.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"

gmmkl_status gk_fail_singular(gmmkl_context *ctx) {
  return gk_fail(ctx, GMMKL_BAD_MODEL,
                 "the covariances are too close to singular to compare; drop the redundant "
                 "variable, or refit with \"%s\"",
                 gk_option_name(ctx, GK_RIDGE));
}

double gk_entropy(const gk_mixture *f, size_t a) {
  return 0.5 * (f->log_dets[a] + (double)f->d * (GK_LOG_2PI + 1));
}

double gk_mahalanobis(const gk_mixture *f, size_t a, const gk_mixture *g, size_t b, double *gap) {
  for (size_t i = 0; i < f->d; i++) gap[i] = gk_mean(f, a)[i] - gk_mean(g, b)[i];
  return gk_whiten(g, b, gap);
}

void gk_relative_factor_row(const gk_mixture *f, size_t a, const gk_mixture *g, size_t b, size_t i,
                            double *row) {
  gk_zero(row, i + 1);
  for (size_t j = g->diagonal ? i : 0; j <= i; j++) {
    const double entry = gk_whitener(g, b)[g->diagonal ? i : i * f->d + j];
    if (f->diagonal)
      row[j] = entry * gk_factor(f, a)[j];
    else
      gk_add_scaled(row, entry, gk_factor(f, a) + j * f->d, j + 1);
  }
}

/* r^2 - 1 - log r^2, for the ratio r of two standard deviations. */
static double spread_term(double sd, double other) {
  const double ratio = sd / other, excess = (sd - other) / other * (ratio + 1);
  return excess - (fabs(excess) < 0.5 ? log1p(excess) : 2 * (log(sd) - log(other)));
}

double gk_gaussian_kl(gmmkl_context *ctx, const gk_mixture *f, size_t a, const gk_mixture *g,
                      size_t b, double *scratch) {
  double sum = gk_mahalanobis(f, a, g, b, scratch);
  if (memcmp(gk_factor(f, a), gk_factor(g, b), f->cells * sizeof(double)) == 0) return 0.5 * sum;
  for (size_t i = 0; i < f->d; i++) {
    const size_t at = gk_variance_at(f, i);
    sum += spread_term(gk_factor(f, a)[at], gk_factor(g, b)[at]);
    if (f->diagonal) continue;
    gk_relative_factor_row(f, a, g, b, i, scratch);
    sum += gk_dot(scratch, scratch, i);
    if (gk_poll(ctx, (double)(i * i)) != GMMKL_OK) break;
  }
  return 0.5 * sum;
}

/* Of the average covariance (S_a + S_b) / 2: its log determinant, and the squared distance between
 * the means under it. */
typedef struct {
  double log_det, distance;
} average;

/* One logarithm serves many variables, as long as their product stays in range. */
static average diagonal_average(const gk_mixture *f, size_t a, const gk_mixture *g, size_t b) {
  average result = {0, 0};
  double product = 1;
  for (size_t j = 0; j < f->d; j++) {
    const double variance = 0.5 * gk_covariance(f, a)[j] + 0.5 * gk_covariance(g, b)[j];
    const double gap = gk_mean(f, a)[j] - gk_mean(g, b)[j], next = product * variance;
    result.distance += gap / variance * gap;
    const bool in_range = next > 1e-290 && next < 1e290;
    if (!in_range) result.log_det += log(product);
    product = in_range ? next : variance;
  }
  result.log_det += log(product);
  return result;
}

static average average_of(gmmkl_context *ctx, const gk_mixture *f, size_t a, const gk_mixture *g,
                          size_t b, double *scratch) {
  if (f->diagonal) return diagonal_average(f, a, g, b);
  double *lower = scratch, *gap = scratch + f->cells;
  for (size_t i = 0; i < f->cells; i++)
    lower[i] = 0.5 * gk_covariance(f, a)[i] + 0.5 * gk_covariance(g, b)[i];
  if (!gk_cholesky(ctx, lower, f->d, lower)) {
    gk_fail_singular(ctx);
    return (average){0, 0};
  }
  for (size_t j = 0; j < f->d; j++) gap[j] = gk_mean(f, a)[j] - gk_mean(g, b)[j];
  gk_solve_lower(lower, f->d, gap);
  return (average){gk_log_det(lower, f->d), gk_dot(gap, gap, f->d)};
}

double gk_overlap_cost(gmmkl_context *ctx, const gk_mixture *f, size_t a, const gk_mixture *g,
                       size_t b, double *scratch) {
  const average mid = average_of(ctx, f, a, g, b, scratch);
  return mid.distance / 4 + 0.5 * (mid.log_det + (double)f->d * (GK_LOG_2PI + log(2)));
}

double gk_affinity_cost(gmmkl_context *ctx, const gk_mixture *f, size_t a, const gk_mixture *g,
                        size_t b, double *scratch) {
  const average mid = average_of(ctx, f, a, g, b, scratch);
  const double cost =
      mid.distance / 8 + fmax(0, 0.5 * (mid.log_det - 0.5 * (f->log_dets[a] + g->log_dets[b])));
  if (cost > 1e-8) return cost;
  /* The determinants cancel, and to second order the cost is an eighth of Jeffreys' divergence. */
  return (gk_gaussian_kl(ctx, f, a, g, b, scratch) + gk_gaussian_kl(ctx, g, b, f, a, scratch)) / 8;
}
