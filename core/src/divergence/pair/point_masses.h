/* A fit gives a point mass a width that depends on the sample, and means nothing. Two models that
 * have one at the same place must be compared by its shares, not by the ratio of those widths. */
#ifndef GK_POINT_MASSES_H
#define GK_POINT_MASSES_H

#include "divergence/pair/pair.h"

/* Gives the masses that the two sides share the largest of their widths.
 * `floored` says whether a collapsed component is left that the other side does not share. */
gmmkl_status gk_share_widths(gmmkl_context *ctx, gk_pair *pair, bool *floored);

#endif
