/* The unscented approximation: sum_a p_a times the mean of log(f/g) at the 2 d points
 * m_a +- sqrt(d lambda) v, over the eigenpairs (lambda, v) of S_a. */
#include <math.h>

#include "base/memory.h"
#include "divergence/integrate/block.h"
#include "divergence/kl/estimators.h"
#include "linalg/linalg.h"
#include "model/closed_forms.h"

enum { AXES_PER_BLOCK = GK_BLOCK / 2 };

/* Leaves sqrt(d lambda) v in each row of `axes`. Lambda is taken as |L' v|^2, since the small
 * eigenvalues of a badly scaled matrix can come out negative. */
static gmmkl_status find_axes(gmmkl_context *ctx, const gk_mixture *f, size_t a, double *axes,
                              double *scratch) {
  const size_t d = f->d;
  gk_copy(axes, gk_covariance(f, a), d * d);
  GK_TRY(gk_eigen(ctx, axes, d, scratch));
  for (double *axis = axes; axis < axes + d * d; axis += d) {
    gk_times_transposed(f, gk_factor(f, a), axis, scratch);
    const double length = sqrt((double)d * gk_dot(scratch, scratch, d));
    for (size_t j = 0; j < d; j++) axis[j] *= length;
    GK_TRY(gk_poll(ctx, (double)(d * d)));
  }
  return GMMKL_OK;
}

/* Between diagonal models a point differs from m_a in one variable only, so its log terms follow
 * from the squared distances at m_a. */
static void step_from_mean(const gk_mixture *f, size_t a, const double *distances, size_t first,
                           size_t count, gk_near_terms *out) {
  const gk_mixture *m = out->mixture;
  for (size_t c = 0; c < m->k; c++) {
    double *term = out->columns + c * GK_BLOCK;
    for (size_t j = first; j < first + count; j++) {
      const double gap = (gk_mean(f, a)[j] - gk_mean(m, c)[j]) * gk_whitener(m, c)[j],
                   step = sqrt((double)f->d) * gk_factor(f, a)[j] * gk_whitener(m, c)[j];
      const double rest = m->log_peaks[c] - 0.5 * fmax(0, distances[c] - gap * gap);
      *term++ = fmax(rest - 0.5 * (gap + step) * (gap + step), GK_LOWEST_LOG);
      *term++ = fmax(rest - 0.5 * (gap - step) * (gap - step), GK_LOWEST_LOG);
    }
  }
  gk_kernels()->log_sum_exp(out->columns, m->k, gk_padded(2 * count), out->log_total);
}

/* Gives both log densities at the ends of `count` of component a's axes, from axis `first` on. */
static gmmkl_status along_axes(gmmkl_context *ctx, gk_block_space *space, size_t a,
                               const double *axes, size_t first, size_t count) {
  const gk_mixture *f = &space->pair->f->mixture;
  for (size_t j = 0; j < f->d; j++)
    for (size_t i = 0; i < 2 * count; i++) {
      const size_t axis = first + i / 2;
      const double reach = axes        ? axes[axis * f->d + j]
                           : axis == j ? sqrt((double)f->d) * gk_factor(f, a)[j]
                                       : 0;
      space->at.x[j * GK_BLOCK + i] = i % 2 ? -reach : reach;
    }
  GK_TRY(gk_evaluate_f(ctx, space, gk_mean(f, a), gk_padded(2 * count)));
  return gk_evaluate_g(ctx, space, gk_padded(2 * count));
}

gmmkl_status gk_kl_unscented(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  const gk_mixture *f = &pair->f->mixture, *g = &pair->g->mixture;
  const bool diagonal = f->diagonal && g->diagonal;
  double *distances = GK_NEW(ctx, double, f->k + g->k);
  double *axes = f->diagonal ? NULL : GK_NEW(ctx, double, f->cells);
  gk_block_space *space = NULL;
  GK_TRY(gk_block_spaces(ctx, pair, 1, &space));
  for (size_t a = 0; a < f->k; a++) {
    if (axes) GK_TRY(find_axes(ctx, f, a, axes, space->scratch));
    for (size_t c = 0; diagonal && c < f->k + g->k; c++)
      distances[c] =
          gk_mahalanobis(f, a, c < f->k ? f : g, c < f->k ? c : c - f->k, space->scratch);
    double sum = 0;
    for (size_t first = 0; first < f->d; first += AXES_PER_BLOCK) {
      const size_t count = gk_min(AXES_PER_BLOCK, f->d - first);
      if (diagonal) {
        step_from_mean(f, a, distances, first, count, &space->f);
        step_from_mean(f, a, distances + f->k, first, count, &space->g);
        GK_TRY(gk_poll(ctx, (double)(100 * count * (f->k + g->k))));
      } else {
        GK_TRY(along_axes(ctx, space, a, axes, first, count));
      }
      for (size_t i = 0; i < 2 * count; i++) sum += space->f.log_total[i] - space->g.log_total[i];
    }
    out->estimate += f->weights[a] * sum / (double)(2 * f->d);
  }
  return GMMKL_OK;
}
