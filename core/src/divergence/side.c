#include "divergence/side.h"

#include <math.h>

#include "base/memory.h"
#include "linalg/linalg.h"

static gmmkl_status without_empty(gmmkl_context *ctx, const gk_mixture *m, gk_mixture *kept) {
  size_t count = 0;
  for (size_t c = 0; c < m->k; c++) count += m->weights[c] > 0;
  *kept = *m;
  if (count == m->k) return GMMKL_OK;
  GK_TRY(gk_mixture_new(ctx, count, m->d, m->diagonal, kept));
  for (size_t c = 0, at = 0; c < m->k; c++)
    if (m->weights[c] > 0) gk_component_copy(kept, at++, m, c);
  return GMMKL_OK;
}

static void lay_out_diagonal(const gk_mixture *m, size_t c, double *precision, double *panels) {
  double *lane = panels + c / GK_PANEL * gk_panel_size(m->d) + c % GK_PANEL;
  for (size_t j = 0; j < m->d; j++, lane += 2 * GK_PANEL) {
    lane[0] = gk_mean(m, c)[j];
    lane[GK_PANEL] = gk_covariance(m, c)[j];
    precision[j] = 1 / lane[GK_PANEL];
  }
  lane[0] = m->log_dets[c];
}

gmmkl_status gk_side_new(gmmkl_context *ctx, const gk_mixture *mixture, gk_side *side) {
  gk_mixture m;
  GK_TRY(without_empty(ctx, mixture, &m));
  const size_t panel_cells = m.diagonal ? gk_ceil_div(m.k, GK_PANEL) * gk_panel_size(m.d) : 0;
  double *panels = GK_NEW(ctx, double, panel_cells + m.k * (m.cells + 1));
  GK_TRY(ctx->status);
  double *precisions = panels + panel_cells, *log_weights = precisions + m.k * m.cells;
  for (size_t c = 0; c < m.k; c++) {
    log_weights[c] = log(m.weights[c]);
    if (m.diagonal)
      lay_out_diagonal(&m, c, precisions + c * m.cells, panels);
    else
      gk_gram_of_lower(ctx, gk_whitener(&m, c), m.d, precisions + c * m.cells);
    GK_TRY(gk_poll(ctx, 10 * (double)m.cells));
  }
  *side = (gk_side){
      .mixture = m, .log_weights = log_weights, .precisions = precisions, .panels = panels};
  return GMMKL_OK;
}

gmmkl_status gk_side_as_full(gmmkl_context *ctx, const gk_side *side, gk_side *full) {
  *full = *side;
  if (!side->mixture.diagonal) return GMMKL_OK;
  gk_mixture m;
  GK_TRY(gk_with_storage(ctx, &side->mixture, false, &m));
  return gk_side_new(ctx, &m, full);
}
