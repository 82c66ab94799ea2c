#include "fit/em/posteriors.h"

#include "base/memory.h"
#include "model/density.h"

bool gk_next_posteriors(gmmkl_context *ctx, gk_posteriors *p) {
  const size_t room = gk_min(GK_STRETCH_ROWS, p->rows->data.rows);
  if (!p->each) {
    p->each = GK_NEW(ctx, double, p->m->k * room);
    p->weights = GK_NEW(ctx, double, room);
    p->index = GK_NEW(ctx, size_t, room);
  }
  p->from += p->count;
  p->count = gk_min(room, p->rows->data.rows - p->from);
  if (p->count == 0 || ctx->status != GMMKL_OK) return false;
  for (size_t i = 0; i < p->count; i++) p->weights[i] = gk_weight_at(p->rows, p->from + i);
  const gmmkl_data stretch = gk_stretch_of(p->rows, p->from, p->count, p->index);
  return gk_evaluate(ctx, p->m, &stretch, (gk_evaluation){.posterior = p->each}) == GMMKL_OK;
}
