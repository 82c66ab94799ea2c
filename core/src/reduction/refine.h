#ifndef GK_REFINE_H
#define GK_REFINE_H

#include "model/mixture.h"

/* Moves g, which has f's storage, to a local minimum of KL(f || g), unless no gain can be shown. If
 * it `moved`, `homes` has for each component of f the one of g that takes most of it. */
gmmkl_status gk_refine(gmmkl_context *ctx, const gk_mixture *f, gk_mixture *g, size_t *homes,
                       bool *moved);

#endif
