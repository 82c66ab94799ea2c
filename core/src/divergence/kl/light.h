/* Setting aside components that are too light to matter, with a guarantee. */
#ifndef GK_LIGHT_H
#define GK_LIGHT_H

#include "divergence/pair/pair.h"

typedef struct {
  gk_pair pair;
  double bias; /* the most by which its KL can differ from the whole one; 0 if it is the whole */
  gk_side sides[2], rest;
} gk_lightened;

/* Keeps the bias within `budget`. The weights that are left stay as they are. */
gmmkl_status gk_lighten(gmmkl_context *ctx, const gk_pair *pair, double budget, gk_lightened *out);

#endif
