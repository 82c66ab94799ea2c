#include "divergence/pair/side.h"

#include <math.h>

#include "base/memory.h"
#include "linalg/linalg.h"

static void lay_out(const gk_mixture *m, size_t c, double *panels) {
  double *lane = panels + c / GK_PANEL * gk_panel_size(m->d) + c % GK_PANEL;
  for (size_t j = 0; j < m->d; j++, lane += 2 * GK_PANEL) {
    lane[0] = gk_mean(m, c)[j];
    lane[GK_PANEL] = gk_covariance(m, c)[j];
  }
  lane[0] = m->log_dets[c];
}

static gmmkl_status make_side(gmmkl_context *ctx, const gk_mixture *mixture, const bool *collapsed,
                              const gk_side **side) {
  gk_mixture m = *mixture;
  if (gk_least(m.weights, m.k) == 0) GK_TRY(gk_copy_components(ctx, mixture, &m));
  gk_drop_empty(&m);
  const size_t panel_cells = m.diagonal ? gk_ceil_div(m.k, GK_PANEL) * gk_panel_size(m.d) : 0;
  double *panels = GK_NEW(ctx, double, panel_cells + m.k * (m.cells + 1));
  GK_TRY(ctx->status);
  double *precisions = panels + panel_cells, *log_weights = precisions + m.k * m.cells;
  for (size_t c = 0; c < m.k; c++) {
    double *precision = precisions + c * m.cells;
    log_weights[c] = log(m.weights[c]);
    if (m.diagonal) {
      for (size_t j = 0; j < m.d; j++) precision[j] = 1 / gk_covariance(&m, c)[j];
      lay_out(&m, c, panels);
    } else {
      gk_gram_of_lower(ctx, gk_whitener(&m, c), m.d, precision);
    }
    GK_TRY(gk_poll(ctx, 10 * (double)m.cells));
  }
  const gk_side made = {m, log_weights, precisions, panels, .collapsed = collapsed};
  *side = gk_clone(ctx, &made, 1, sizeof made);
  return ctx->status;
}

gmmkl_status gk_side_new(gmmkl_context *ctx, const gk_mixture *mixture, const gk_side **side) {
  return make_side(ctx, mixture, NULL, side);
}

gmmkl_status gk_side_of(gmmkl_context *ctx, const gmmkl_model *model, const gk_side **side) {
  gk_mixture m;
  GK_TRY(gk_prepare(ctx, model, &m));
  bool *marks = model->collapsed ? GK_NEW(ctx, bool, m.k) : NULL, any = false;
  for (size_t c = 0, at = 0; marks && c < m.k; c++)
    if (m.weights[c] > 0) any |= marks[at++] = model->collapsed[c];
  return make_side(ctx, &m, any ? marks : NULL, side);
}

gmmkl_status gk_in_common_storage(gmmkl_context *ctx, const gk_side **f, const gk_side **g) {
  if ((*f)->mixture.diagonal == (*g)->mixture.diagonal) return GMMKL_OK;
  const gk_side **diagonal = (*f)->mixture.diagonal ? f : g;
  gk_mixture full;
  GK_TRY(gk_with_storage(ctx, &(*diagonal)->mixture, false, &full));
  return gk_side_new(ctx, &full, diagonal);
}
