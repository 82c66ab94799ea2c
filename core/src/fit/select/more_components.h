/* Whether a fit whose k was left open needs more components than the usual range has. */
#ifndef GK_MORE_COMPONENTS_H
#define GK_MORE_COMPONENTS_H

#include "fit/ties/true_rows.h"

/* Looks for a larger mixture of the best candidate's family that beats it, and in which every
 * component is a cluster of its own. `found->k` is 0 if there is none. The search's rows are made
 * ready for it. */
gmmkl_status gk_find_more_components(gmmkl_context *ctx, gk_driver *driver, gk_mixture *found);

#endif
