/* Which two components a fit could best spare one of. */
#ifndef GK_SEARCH_MERGE_H
#define GK_SEARCH_MERGE_H

#include "fit/data/rows.h"
#include "model/mixture.h"

enum { GK_MOST_PAIRS = 24 };

typedef struct {
  size_t count;
  struct gk_merger {
    size_t heavier, lighter;
    double loss;
  } each[GK_MOST_PAIRS]; /* least loss first */
} gk_mergers;

/* `classes` has each row's likeliest component, from 1. */
gmmkl_status gk_rank_mergers(gmmkl_context *ctx, const gk_mixture *m, const gk_rows *rows,
                             const double *classes, gk_mergers *mergers);

#endif
