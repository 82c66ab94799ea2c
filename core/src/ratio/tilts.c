/* Two groups may both differ from the rest but not from each other. Their tilts are then hardly
 * shrunk, and at their own rows would differ by noise. So each row is left out of its own group's,
 * by one step of Newton's. */
#include "ratio/tilts.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "ratio/passes.h"

/* Every group is set against the same rows of the pool, whose noise therefore cancels in a pair. */
enum { FEWEST_POOLED = 1000, POOLED_PER_ROW = 2 };

typedef struct {
  const gk_features *features;
  gk_tilts *tilts;
} job;

static gmmkl_status leave_rows_out(gmmkl_context *ctx, const gk_logistic *fit, double *pulls) {
  const gk_contrast *c = fit->contrast;
  double *leverages = GK_NEW(ctx, double, fit->blocks * GK_BLOCK);
  GK_TRY(ctx->status);
  GK_TRY(gk_find_leverages(ctx, fit, leverages));
  for (size_t i = 0; i < c->first; i++)
    pulls[c->rows.rows[i]] = leverages[i] * fit->residuals[i] / c->copies[i] /
                             fmax(0.1, 1 - leverages[i] * fit->curvatures[i] / c->copies[i]);
  return GMMKL_OK;
}

static gmmkl_status fit_tilt(gmmkl_context *ctx, size_t g, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const gk_pool *pool = work->features->pool;
  const gk_mark mark = gk_mark_now(ctx);
  gk_contrast contrast;
  gk_logistic *fit = GK_NEW(ctx, gk_logistic, 1);
  GK_TRY(gk_contrast_new(
      ctx, pool, g, GK_ALL_GROUPS,
      (const size_t[]){SIZE_MAX, gk_max(FEWEST_POOLED, POOLED_PER_ROW * pool->rows / pool->groups)},
      &contrast));
  GK_TRY(gk_logistic_new(ctx, &contrast, fit));
  GK_TRY(gk_grow_ratio(ctx, work->features, fit, &(gk_unfitted){0}));
  GK_TRY(leave_rows_out(ctx, fit, work->tilts->pulls));
  gmmkl_context keeper;
  gk_context_init(&keeper, NULL);
  (void)gk_keep_ratio(&keeper, fit, work->tilts->each + g);
  return gk_release_but_kept(ctx, mark, &keeper);
}

gmmkl_status gk_fit_tilts(gmmkl_context *ctx, const gk_features *features, gk_tilts *tilts) {
  const gk_pool *pool = features->pool;
  *tilts = (gk_tilts){GK_NEW(ctx, gk_log_ratio, pool->groups), GK_NEW(ctx, double, pool->rows)};
  return gk_parallel(ctx, "Samples fitted", pool->groups, fit_tilt, &(job){features, tilts});
}
