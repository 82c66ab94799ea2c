#ifndef GK_WILD_ROWS_H
#define GK_WILD_ROWS_H

#include "fit/state.h"

/* Warns of a column's extreme values, if they make most of a component's variance or have a
 * component to themselves. */
void gk_warn_of_wild_rows(gmmkl_context *ctx, const gk_driver *driver, const gk_candidate *chosen);

#endif
