/* A finished fit: first as a packet, so that it can come from another process, then as users see
 * it. */
#ifndef GK_RESULT_H
#define GK_RESULT_H

#include "fit/select/ranking.h"
#include "gmmkl/fit.h"
#include "gmmkl/pieces.h"

/* Chooses among the driver's candidates, and packs the result. */
gmmkl_status gk_conclude(gmmkl_context *ctx, const gk_driver *driver, gmmkl_packet *outcome);

/* What a fit has to be warned about, besides its columns. */
typedef struct {
  size_t chosen; /* among the plan's candidates */
  bool unconverged;
  const gk_collapse *collapsed; /* k */
  size_t spike_count;           /* of those that are not sound */
} gk_concerns;

/* The fit borrows the packet and the names. */
gmmkl_status gk_publish(gmmkl_context *ctx, gmmkl_packet outcome, const gk_fit_plan *plan,
                        gk_variables variables, gmmkl_fit *fit, gk_concerns *concerns);

void gk_warn_of_columns(gmmkl_context *ctx, const gk_columns *columns, const char *const *names,
                        bool diagonal);

void gk_warn_unconverged(gmmkl_context *ctx, const gmmkl_fit *fit, const gk_concerns *concerns);

/* All three steps for a single fit, with its warnings. */
gmmkl_status gk_finish(gmmkl_context *ctx, const gk_driver *driver, const gmmkl_fit **fit);

/* Warns of a column's extreme values, if they make most of a component's variance or have a
 * component to themselves. */
void gk_warn_of_wild_rows(gmmkl_context *ctx, const gk_driver *driver, const gk_candidate *chosen);

/* A row of the table of candidates. All numbers, so that it can travel in a packet. */
typedef struct {
  double state, loglik, icl_penalty, df, converged, collapsed, factors;
  double narrow; /* it was judged as on the smoothed rows */
} gk_candidate_summary;

gmmkl_status gk_tabulate(gmmkl_context *ctx, const gk_fit_plan *plan,
                         const gk_candidate_summary *rows, size_t chosen, double n, size_t d,
                         gmmkl_table *table);

#endif
