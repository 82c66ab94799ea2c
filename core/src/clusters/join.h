/* Joining a mixture's components into clusters. */
#ifndef GK_JOIN_H
#define GK_JOIN_H

#include "fit/data/rows.h"
#include "model/mixture.h"

/* Gives each component the number of the first component in its cluster. There are `wanted`
 * clusters or, if that is 0, as many as the rows show. The rows are complete, and a weight of 1
 * among them is worth `row_worth` observations. */
gmmkl_status gk_join_components(gmmkl_context *ctx, const gk_mixture *m, const gk_rows *rows,
                                double row_worth, size_t wanted, size_t *leaders);

#endif
