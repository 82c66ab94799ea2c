/* With M = (the term's whitener) (the source's factor), the log density is the term's peak less
 * |M z + gap|^2 / 2. */
#include "divergence/integrate/quadratic.h"

#include "base/memory.h"
#include "divergence/pair/closed_forms.h"
#include "linalg/linalg.h"

gmmkl_status gk_quadratic_new(gmmkl_context *ctx, size_t d, bool diagonal, gk_quadratic *q) {
  double *numbers = GK_NEW(ctx, double, 3 * d + (diagonal ? d : d * d));
  GK_TRY(ctx->status);
  *q = (gk_quadratic){d, diagonal, numbers + 3 * d, numbers + 2 * d, numbers};
  return GMMKL_OK;
}

double gk_add_log_term(gmmkl_context *ctx, const gk_draw_source *source, const gk_draw_source *term,
                       double sign, gk_quadratic *q) {
  const gk_mixture *f = source->mixture, *g = term->mixture;
  const size_t d = q->d, a = source->component, b = term->component;
  double *gap = q->scratch, *row = gap + d, squares = gk_mahalanobis(f, a, g, b, gap);
  for (size_t i = 0; i < d && q->diagonal; i++) {
    const double entry = gk_whitener(g, b)[i] * gk_factor(f, a)[i];
    squares += entry * entry;
    q->slope[i] += sign * gap[i] * entry;
    q->curvature[i] += sign * entry * entry;
  }
  for (size_t i = 0; i < d && !q->diagonal && gk_poll(ctx, (double)(i * i)) == GMMKL_OK; i++) {
    gk_relative_factor_row(f, a, g, b, i, row);
    squares += gk_dot(row, row, i + 1);
    if (sign == 0) continue;
    gk_add_scaled(q->slope, sign * gap[i], row, i + 1);
    for (size_t j = 0; j <= i; j++) gk_add_scaled(q->curvature + j * d, sign * row[j], row, j + 1);
  }
  return g->log_peaks[b] - 0.5 * squares;
}

double gk_quadratic_variance(const gk_quadratic *q) {
  double sum = gk_dot(q->slope, q->slope, q->d);
  if (q->diagonal) return sum + 0.5 * gk_dot(q->curvature, q->curvature, q->d);
  for (size_t i = 0; i < q->d; i++) {
    const double *row = q->curvature + i * q->d;
    sum += gk_dot(row, row, i) + 0.5 * row[i] * row[i];
  }
  return sum;
}
