#include "divergence/pair/side.h"

#include <math.h>

#include "base/memory.h"
#include "model/gaps.h"

static void lay_out(const gk_mixture *m, size_t c, double *panels, double *precision) {
  double *lane = panels + c / GK_PANEL * gk_panel_size(m->d) + c % GK_PANEL;
  for (size_t j = 0; j < m->d; j++, lane += 2 * GK_PANEL) {
    lane[0] = gk_mean(m, c)[j];
    lane[GK_PANEL] = gk_covariance(m, c)[j];
    precision[j] = 1 / gk_covariance(m, c)[j];
  }
  lane[0] = m->log_dets[c];
}

gmmkl_status gk_side_new(gmmkl_context *ctx, const gk_mixture *mixture, gk_side *side) {
  gk_mixture m = *mixture;
  bool all_weigh = true;
  for (size_t c = 0; c < m.k; c++) all_weigh = all_weigh && m.weights[c] > 0;
  if (!all_weigh) GK_TRY(gk_copy_components(ctx, mixture, &m));
  gk_drop_empty(&m);
  const size_t panel_cells = m.diagonal ? gk_ceil_div(m.k, GK_PANEL) * gk_panel_size(m.d) : 0;
  double *panels = GK_NEW(ctx, double, panel_cells + m.k * (m.cells + 1));
  GK_TRY(ctx->status);
  double *precisions = panels + panel_cells, *log_weights = precisions + m.k * m.cells;
  for (size_t c = 0; c < m.k; c++) {
    log_weights[c] = log(m.weights[c]);
    if (m.diagonal) lay_out(&m, c, panels, precisions + c * m.cells);
    GK_TRY(gk_poll(ctx, 10 * (double)m.cells));
  }
  *side = (gk_side){m, log_weights, precisions, .panels = panels};
  return gk_precisions(ctx, &m, precisions);
}

gmmkl_status gk_side_of(gmmkl_context *ctx, const gmmkl_model *model, gk_side *side) {
  gk_mixture m;
  GK_TRY(gk_prepare(ctx, model, &m));
  GK_TRY(gk_side_new(ctx, &m, side));
  bool *marks = NULL;
  for (size_t c = 0, at = 0; model->collapsed && c<m.k; at += m.weights[c++]> 0) {
    if (!model->collapsed[c] || m.weights[c] == 0) continue;
    if (!marks) side->collapsed = marks = GK_NEW(ctx, bool, m.k);
    GK_TRY(ctx->status);
    marks[at] = true;
  }
  return GMMKL_OK;
}

gmmkl_status gk_side_as_full(gmmkl_context *ctx, const gk_side *side, gk_side *full) {
  *full = *side;
  if (!side->mixture.diagonal) return GMMKL_OK;
  gk_mixture m;
  GK_TRY(gk_with_storage(ctx, &side->mixture, false, &m));
  return gk_side_new(ctx, &m, full);
}
