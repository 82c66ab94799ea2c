/* The choice among all families and several k, without a whole search for each. */
#ifndef GK_FAMILY_SEARCH_H
#define GK_FAMILY_SEARCH_H

#include "fit/ties/rehearsal.h"

/* Finds the starts of the candidates that may win, and gives the others their fate. */
gmmkl_status gk_scout(gmmkl_context *ctx, const gk_stage *stage);

#endif
