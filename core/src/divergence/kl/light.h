/* Setting aside components that are too light to matter, with a guarantee. */
#ifndef GK_LIGHT_H
#define GK_LIGHT_H

#include "divergence/pair/pair.h"

/* `bias` is the most by which that changes KL: within `budget`, and 0 if the pair stays whole. The
 * weights that are left stay as they are. */
gmmkl_status gk_lighten(gmmkl_context *ctx, double budget, gk_pair *pair, double *bias);

#endif
