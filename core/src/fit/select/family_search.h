/* The choice among all families and several k, without a whole search for each. */
#ifndef GK_FAMILY_SEARCH_H
#define GK_FAMILY_SEARCH_H

#include "fit/ties/true_rows.h"

/* Finds the starts of the candidates that may win, and sets the state of the others. */
gmmkl_status gk_search_families(gmmkl_context *ctx, gk_fit_setup *setup);

#endif
