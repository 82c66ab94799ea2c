#include "ratio/grids.h"

#include "base/memory.h"

/* From a variance of step^2 / 12 to step^2 / 4, at which the values of a Gaussian on the grid add
 * up to its weight within 1.5%. */
static const double WIDENING = 3;

/* A column that spans only a step or two has no smooth shape, and needs a component per value. */
static bool has_fine_grid(const gk_column *column) {
  return column->ties.step > 0 && column->spread >= column->ties.step;
}

gmmkl_status gk_widen_on_grids(gmmkl_context *ctx, gk_pool *pool) {
  gk_columns *columns = &pool->columns;
  columns->each = gk_clone(ctx, columns->each, columns->d, sizeof(gk_column));
  GK_TRY(ctx->status);
  for (gk_column *column = columns->each; column < columns->each + columns->d; column++) {
    gk_ties *ties = &column->ties;
    if (!has_fine_grid(column)) continue;
    ties->each = gk_clone(ctx, ties->each, ties->count, sizeof(gk_tie));
    GK_TRY(ctx->status);
    for (size_t i = 0; i < ties->count; i++)
      ties->each[i].floor *= ties->each[i].on_grid ? WIDENING : 1;
  }
  return GMMKL_OK;
}

bool gk_leans_on_grid(const gk_pool *pool, const gk_refit *refit) {
  const gk_mixture *m = &refit->mixture;
  for (size_t j = 0; j < m->d; j++)
    for (size_t c = 0; has_fine_grid(&pool->columns.each[j]) && c < m->k; c++)
      if (gk_covariance(m, c)[gk_variance_at(m, j)] <
          WIDENING * gk_floors_of(refit->rules.floors, c)[j])
        return true;
  return false;
}
