/* The steps that take components out of a mixture. */
#ifndef GK_RUNNALLS_H
#define GK_RUNNALLS_H

#include "model/mixture.h"

#define GK_PRUNED SIZE_MAX

typedef struct {
  gk_mixture m; /* shrinks in place, so it cannot be copied whole */
  bool *collapsed;
  size_t originals;
  size_t *map;       /* the component that each original one is now part of, or GK_PRUNED */
  size_t *successor; /* during a step, the same for the components that it began with */
} gk_reduction;

gmmkl_status gk_reduction_new(gmmkl_context *ctx, const gmmkl_model *model, gk_reduction *r);

/* Drops components that weigh less than `least`, but never the heaviest. */
void gk_prune(gk_reduction *r, double least);

/* The rule of Vo and Ma's tracker: the heaviest component that is left takes in all that have its
 * mean within `distance` of their own, each by its own covariance. */
gmmkl_status gk_merge_within(gmmkl_context *ctx, gk_reduction *r, double distance);

/* Merges light components that cost next to nothing into their nearest heavy ones, at a small part
 * of gk_merge_down()'s effort. It leaves at least `wanted`. */
gmmkl_status gk_absorb_negligible(gmmkl_context *ctx, gk_reduction *r, size_t wanted);

gmmkl_status gk_merge_down(gmmkl_context *ctx, gk_reduction *r, size_t wanted);

#endif
