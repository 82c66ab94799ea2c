/* Keeping components from gaining likelihood on a grid. At its usual floor, a component on one
 * rounded value gives that value 1.38 times its weight. Two fits that use this in different measure
 * have a ratio that says nothing about the samples. */
#ifndef GK_GRIDS_H
#define GK_GRIDS_H

#include "compare/resample.h"

/* Raises the floors on the grids of the pool's columns, which it first copies. */
gmmkl_status gk_widen_on_grids(gmmkl_context *ctx, gk_pool *pool);

/* Whether a fit made before that has a component so narrow that the new floors may bind. */
bool gk_leans_on_grid(const gk_pool *pool, const gk_refit *refit);

#endif
