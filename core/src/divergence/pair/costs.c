#include "divergence/pair/costs.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/linalg.h"
#include "model/closed_forms.h"

typedef struct {
  gk_cost cost;
  const gk_side *f, *g;
  bool blended;
  double *out;
  double *scratch; /* `room` doubles per slot */
  size_t room;
} job;

/* The trace of (g_b's precision) (f_a's covariance) takes d^2 operations instead of d^3. Where its
 * rounding error would show, the slow form takes over. */
static double full_kl(gmmkl_context *ctx, const gk_side *from, size_t a, const gk_side *to,
                      size_t b, double *scratch) {
  const gk_mixture *f = &from->mixture, *g = &to->mixture;
  const double *precision = to->precisions + b * g->cells, *covariance = gk_covariance(f, a);
  const double kl = 0.5 * (gk_dot(precision, covariance, f->cells) - (double)f->d +
                           (g->log_dets[b] - f->log_dets[a]) + gk_mahalanobis(f, a, g, b, scratch));
  double magnitude = 0;
  for (size_t at = 0; at < f->cells; at += f->d + 1) magnitude += precision[at] * covariance[at];
  return kl > 1e-4 * magnitude ? kl : gk_gaussian_kl(ctx, f, a, g, b, scratch);
}

static double one_cost(gmmkl_context *ctx, const job *work, size_t a, size_t b, double *scratch) {
  const gk_mixture *f = &work->f->mixture, *g = &work->g->mixture;
  switch (work->cost) {
  case GK_COST_KL: return full_kl(ctx, work->f, a, work->g, b, scratch);
  case GK_COST_OVERLAP: return gk_overlap_cost(ctx, f, a, g, b, scratch);
  default: return gk_affinity_cost(ctx, f, a, g, b, scratch);
  }
}

static gmmkl_status fill_panel(gmmkl_context *ctx, const job *work, size_t panel, size_t width,
                               double *costs) {
  const gk_mixture *g = &work->g->mixture;
  if (g->diagonal && work->cost == GK_COST_KL) {
    const gk_diagonals others = {g->k, g->d, g->means, work->g->precisions, g->log_dets};
    gk_kernels()->diagonal_kl(work->f->panels + panel * gk_panel_size(g->d), &others, costs);
    return gk_poll(ctx, (double)(GK_PANEL * g->k * (3 * g->d + 20)));
  }
  double *scratch = costs + g->k * GK_PANEL;
  for (size_t b = 0; b < g->k; b++)
    for (size_t lane = 0; lane < width; lane++) {
      costs[b * GK_PANEL + lane] = one_cost(ctx, work, panel * GK_PANEL + lane, b, scratch);
      GK_TRY(gk_poll(ctx, (double)(10 * g->cells + 100)));
    }
  return GMMKL_OK;
}

static gmmkl_status do_panel(gmmkl_context *ctx, size_t panel, size_t slot, void *shared) {
  job *work = shared;
  const size_t first = panel * GK_PANEL, width = gk_min(GK_PANEL, work->f->mixture.k - first);
  const size_t k = work->g->mixture.k;
  double *costs = work->scratch + slot * work->room;
  GK_TRY(fill_panel(ctx, work, panel, width, costs));
  if (work->blended)
    gk_kernels()->blend(costs, work->g->log_weights, k, work->out + first);
  else
    for (size_t lane = 0; lane < width; lane++)
      for (size_t b = 0; b < k; b++) work->out[(first + lane) * k + b] = costs[b * GK_PANEL + lane];
  return GMMKL_OK;
}

static gmmkl_status run(gmmkl_context *ctx, job work, double **out) {
  GK_TRY(gk_in_common_storage(ctx, &work.f, &work.g));
  const gk_mixture *f = &work.f->mixture, *g = &work.g->mixture;
  const size_t panels = gk_ceil_div(f->k, GK_PANEL);
  const size_t results = panels * GK_PANEL * (work.blended ? 1 : g->k);
  const double operations = (double)(f->k * g->k) * (double)(10 * f->cells + 30);
  const size_t slots = gk_worth_threads(operations) ? gk_slots(ctx, panels) : 1;
  const bool by_kernel = f->diagonal && work.cost == GK_COST_KL;
  work.room = GK_PANEL * (g->k + (by_kernel ? 0 : gk_ceil_div(gk_pair_scratch(f), GK_PANEL)));
  /* A matrix comes here once for each of its pairs, where allocating the scratch would show. */
  _Alignas(64) double small[32 * GK_PANEL];
  *out = work.out = GK_NEW(ctx, double, results);
  work.scratch = by_kernel && work.room * slots <= GK_COUNT(small)
                     ? small
                     : GK_NEW(ctx, double, work.room * slots);
  GK_TRY(ctx->status);
  return gk_parallel_if_large(ctx, operations, panels, do_panel, &work);
}

gmmkl_status gk_cost_matrix(gmmkl_context *ctx, gk_cost cost, const gk_side *f, const gk_side *g,
                            double **matrix) {
  return run(ctx, (job){.cost = cost, .f = f, .g = g}, matrix);
}

gmmkl_status gk_find_partners(gmmkl_context *ctx, const gk_side *f, const gk_side *g,
                              const gk_partner **partners) {
  gk_partner *best = GK_NEW(ctx, gk_partner, f->mixture.k);
  const gk_mark mark = gk_mark_now(ctx);
  double *kl = NULL;
  GK_TRY(gk_cost_matrix(ctx, GK_COST_KL, f, g, &kl));
  for (size_t a = 0; a < f->mixture.k; a++, kl += g->mixture.k) {
    best[a] = (gk_partner){0, INFINITY};
    for (size_t b = 0; b < g->mixture.k; b++)
      if (kl[b] < best[a].kl) best[a] = (gk_partner){b, kl[b]};
    best[a].kl = fmax(0, best[a].kl);
  }
  gk_release(ctx, mark);
  *partners = best;
  return GMMKL_OK;
}

gmmkl_status gk_blend(gmmkl_context *ctx, gk_cost cost, const gk_side *f, const gk_side *g,
                      const double **blend) {
  *blend = f == g ? f->own_blends[cost] : NULL;
  if (*blend) return GMMKL_OK;
  double *out = NULL;
  const gmmkl_status status = run(ctx, (job){.cost = cost, .f = f, .g = g, .blended = true}, &out);
  *blend = out;
  return status;
}

gmmkl_status gk_blend_ratio(gmmkl_context *ctx, gk_cost above, gk_cost below, const gk_side *f,
                            const gk_side *g, double *ratio) {
  const double *own = NULL, *other = NULL;
  GK_TRY(gk_blend(ctx, above, f, f, &own));
  GK_TRY(gk_blend(ctx, below, f, g, &other));
  double sum = 0;
  for (size_t a = 0; a < f->mixture.k; a++) sum += f->mixture.weights[a] * (own[a] - other[a]);
  *ratio = sum;
  return GMMKL_OK;
}

double gk_log_total(const double *logs, size_t count) {
  double top = GK_LOWEST_LOG, total = 0;
  for (size_t i = 0; i < count; i++) top = fmax(top, logs[i]);
  for (size_t i = 0; i < count; i++) total += exp(logs[i] - top);
  return top + log(total);
}
