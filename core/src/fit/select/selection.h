/* The table of a fit's candidates. */
#ifndef GK_SELECTION_H
#define GK_SELECTION_H

#include "fit/select/candidate.h"

/* All numbers, so that it can travel in a packet. */
typedef struct {
  double state, loglik, icl_penalty, df, converged, collapsed, factors;
  double narrow; /* it was judged as on the smoothed rows */
} gk_candidate_summary;

gmmkl_status gk_tabulate(gmmkl_context *ctx, const gk_fit_plan *plan,
                         const gk_candidate_summary *rows, size_t chosen, double n, size_t d,
                         gmmkl_table *table);

#endif
