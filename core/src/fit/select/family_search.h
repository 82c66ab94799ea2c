/* The choice among all families and several k, without a whole search for each. */
#ifndef GK_FAMILY_SEARCH_H
#define GK_FAMILY_SEARCH_H

#include "fit/ties/true_rows.h"

/* Of the candidates from number `first` on, finds the starts of those that may win, and sets the
 * state of the others. `given` is a further start for all of them, or NULL. */
gmmkl_status gk_search_families(gmmkl_context *ctx, gk_driver *driver, size_t first,
                                const gk_mixture *given);

#endif
