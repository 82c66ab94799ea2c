/* The choice among all families and several k, without a whole search for each. */
#ifndef GK_SCOUTING_H
#define GK_SCOUTING_H

#include "fit/rehearsal.h"

/* Finds the starts of the candidates that may win, and gives the others their fate. */
gmmkl_status gk_scout(gmmkl_context *ctx, const gk_stage *stage);

#endif
