#include "samples/thinning.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "samples/urn.h"

/* Each unit gets the least of the sizes that the groups have at its own rank. */
static gmmkl_status match_stratum(gmmkl_context *ctx, const gk_units *units, size_t s,
                                  const double *sizes, size_t *order, double *targets) {
  size_t starts[GMMKL_MAX_CONDITIONS + 1] = {units->stratum_starts[s]}, present = 0;
  for (size_t u = starts[0], end = units->stratum_starts[s + 1]; u < end; u++)
    if (u + 1 == end || units->group[u + 1] != units->group[u]) starts[++present] = u + 1;
  for (size_t g = 0; g < present; g++)
    GK_TRY(gk_order(ctx, sizes + starts[g], starts[g + 1] - starts[g], order + starts[g]));
  /* A subject's own visits differ symmetrically, whatever their sizes. */
  const bool one_each = starts[present] - starts[0] == present;
  for (size_t g = 0; g < present && !one_each; g++)
    for (size_t rank = 0, count = starts[g + 1] - starts[g]; rank < count; rank++)
      for (size_t h = 0; h < present; h++) {
        double *target = targets + starts[g] + order[starts[g] + rank];
        const size_t same = (2 * rank + 1) * (starts[h + 1] - starts[h]) / (2 * count);
        *target = fmin(*target, sizes[starts[h] + order[starts[h] + same]]);
      }
  return GMMKL_OK;
}

gmmkl_status gk_thin_visits(gmmkl_context *ctx, const gk_pool *pool, gk_thinning thinning,
                            gk_units *units) {
  const size_t entries = units->starts[units->count];
  double *copies = GK_NEW(ctx, double, 2 * entries),
                          *sizes = GK_NEW(ctx, double, 2 * units->count), fewest = INFINITY;
  size_t *order = GK_NEW(ctx, size_t, units->count);
  GK_TRY(ctx->status);
  double *taken = copies + entries, *targets = sizes + units->count;
  for (size_t u = 0; u < units->count; u++) {
    for (size_t at = units->starts[u]; at < units->starts[u + 1]; at++)
      sizes[u] += copies[at] = gk_copies_of(pool, units->rows[at]);
    fewest = fmin(fewest, targets[u] = sizes[u]);
  }
  for (size_t s = 0; thinning == GK_MATCHED_SIZES && s < units->strata; s++)
    GK_TRY(match_stratum(ctx, units, s, sizes, order, targets));
  gk_random random = gk_pool_stream(pool, GK_SEED_UNITS, 1);
  for (size_t u = 0; u < units->count; u++) {
    const size_t from = units->starts[u], count = units->starts[u + 1] - from;
    double *weights = units->weights + from, total = 0;
    gk_draw_from_urn(copies + from, count, thinning == GK_EQUAL_SIZES ? fewest : targets[u],
                     &random, taken);
    for (size_t i = 0; i < count; i++) total += weights[i] *= taken[i] / copies[from + i];
    for (size_t i = 0; i < count; i++) weights[i] *= fewest / total;
  }
  return gk_poll(ctx, 100 * (double)entries);
}
