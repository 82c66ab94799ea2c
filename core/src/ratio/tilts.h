/* The log ratio of each of many groups to all the rows. A pair's is then a difference of two. */
#ifndef GK_TILTS_H
#define GK_TILTS_H

#include "ratio/divergences.h"

typedef struct {
  gk_log_ratio *each;
  double *pulls; /* how much each row has raised its own group's at that row */
} gk_tilts;

gmmkl_status gk_fit_tilts(gmmkl_context *ctx, const gk_features *features, gk_tilts *tilts);

#endif
