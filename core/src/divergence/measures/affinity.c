#include "divergence/measures/affinity.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "divergence/integrate/integrate.h"
#include "divergence/pair/costs.h"
#include "linalg/linalg.h"
#include "model/closed_forms.h"

gmmkl_status gk_find_affinities(gmmkl_context *ctx, const gk_pair *pair, gk_affinities *out) {
  const size_t rows = pair->f->mixture.k, columns = pair->g->mixture.k;
  double *logs = NULL, top = GK_LOWEST_LOG, sum = 0, squares = 0;
  GK_TRY(gk_cost_matrix(ctx, GK_COST_AFFINITY, pair->f, pair->g, &logs));
  for (size_t a = 0; a < rows; a++)
    for (size_t b = 0; b < columns; b++) {
      double *entry = logs + a * columns + b;
      *entry =
          fmax(GK_LOWEST_LOG, 0.5 * (pair->f->log_weights[a] + pair->g->log_weights[b]) - *entry);
      top = fmax(top, *entry);
    }
  for (size_t i = 0; i < rows * columns; i++) {
    const double weight = exp(logs[i] - top);
    sum += weight;
    squares += weight * weight;
    GK_TRY(gk_poll(ctx, 30));
  }
  *out = (gk_affinities){logs, {fmax(0, -top - log(sum)), fmax(0, -top - 0.5 * log(squares))}};
  return GMMKL_OK;
}

/* The bridge's precision is the mean of the two, P_a and P_b. Its mean is
 * m_a + (its covariance) P_b (m_b - m_a) / 2. */
static gmmkl_status make_bridge(gmmkl_context *ctx, const gk_side *f, size_t a, const gk_side *g,
                                size_t b, gk_mixture *bridge) {
  const size_t d = f->mixture.d, cells = f->mixture.cells;
  GK_TRY(gk_mixture_new(ctx, 1, d, f->mixture.diagonal, bridge));
  const double *from = gk_mean(&f->mixture, a), *pulling = g->precisions + b * cells;
  double *covariance = bridge->covariances, *gap = bridge->factors, *pull = bridge->whiteners;
  for (size_t i = 0; i < cells; i++)
    covariance[i] = 0.5 * (f->precisions[a * cells + i] + pulling[i]);
  if (!bridge->diagonal && !gk_cholesky(ctx, covariance, d, covariance))
    return gk_fail_singular(ctx);
  if (bridge->diagonal)
    for (size_t j = 0; j < d; j++) covariance[j] = 1 / covariance[j];
  else
    gk_invert_factored(ctx, covariance, d, bridge->whiteners);
  for (size_t j = 0; j < d; j++) gap[j] = 0.5 * (gk_mean(&g->mixture, b)[j] - from[j]);
  for (size_t j = 0; j < d; j++)
    pull[j] = bridge->diagonal ? pulling[j] * gap[j] : gk_dot(pulling + j * d, gap, d);
  for (size_t j = 0; j < d; j++)
    bridge->means[j] = from[j] + (bridge->diagonal ? covariance[j] * pull[j]
                                                   : gk_dot(covariance + j * d, pull, d));
  return gk_factorise(ctx, bridge, 0) ? GMMKL_OK : gk_fail_singular(ctx);
}

/* Multiplies y by sqrt(density) / sum_c sqrt(term_c). */
static void bridge_factor(const gk_near_terms *terms, size_t rows, double *y) {
  double root[GK_BLOCK] = {0}, sum[GK_BLOCK] = {0};
  for (size_t c = 0; c < terms->count; c++) {
    for (size_t i = 0; i < rows; i++)
      root[i] = 0.5 * (terms->columns[c * GK_BLOCK + i] - terms->log_total[i]);
    gk_kernels()->exp(root, rows, root);
    gk_kernels()->add_scaled(sum, 1, root, rows);
  }
  for (size_t i = 0; i < rows; i++) y[i] /= sum[i];
}

static void bridged(gk_block_space *space, size_t rows, double *y) {
  for (size_t i = 0; i < rows; i++) y[i] = 1;
  bridge_factor(&space->f, rows, y);
  bridge_factor(&space->g, rows, y);
}

gmmkl_status gk_bridged_integral(gmmkl_context *ctx, const gk_pair *pair,
                                 const gk_affinities *affinities, gk_integral *integral) {
  const size_t columns = pair->g->mixture.k, pairs = pair->f->mixture.k * columns;
  const double *logs = affinities->log_weights, log_scale = -affinities->distance.lower;
  /* Bridges that together hold less than this part of B are left out. Quadrature has no `tol`. */
  const double negligible = pair->f->mixture.d > 1 ? fmin(0.05 * pair->tol, 1e-4) : 1e-10;
  const double least =
      -affinities->distance.upper + log(fmax(negligible, DBL_EPSILON) / (double)pairs);
  size_t count = 0;
  for (size_t i = 0; i < pairs; i++) count += logs[i] >= least;
  gk_mixture *bridges = GK_NEW(ctx, gk_mixture, count);
  gk_draw_source *sources = GK_NEW(ctx, gk_draw_source, count);
  GK_TRY(ctx->status);
  const gk_side *f = pair->f, *g = pair->g;
  GK_TRY(gk_in_common_storage(ctx, &f, &g));
  for (size_t i = 0, s = 0; i < pairs; i++) {
    if (logs[i] < least) continue;
    GK_TRY(make_bridge(ctx, f, i / columns, g, i % columns, bridges + s));
    sources[s] = (gk_draw_source){bridges + s, 0, exp(logs[i] - log_scale)};
    s++;
  }
  *integral = (gk_integral){pair, GK_BRIDGED, bridged, .count = count, .sources = sources};
  integral->log_scale = log_scale;
  return GMMKL_OK;
}

gmmkl_status gk_bounded_measure(gmmkl_context *ctx, const gk_pair *pair, gk_integrand *shape,
                                gk_bounder *bound, bool root, gk_outcome *out) {
  gk_bounds bounds;
  gk_integral integral;
  GK_TRY(bound(ctx, pair, &bounds));
  GK_TRY(gk_integral_new(ctx, pair, GK_BALANCED, shape, &integral));
  if (root) integral.yardstick = GK_OF_ROOT;
  if (pair->plain || !gk_bounds_meet(bounds)) GK_TRY(gk_integrate(ctx, &integral, out));
  out->estimate = gk_confined(out->estimate, bounds);
  if (!root) return GMMKL_OK;
  out->estimate = sqrt(out->estimate);
  out->se = out->estimate > 0 ? out->se / (2 * out->estimate) : sqrt(out->se);
  return GMMKL_OK;
}
