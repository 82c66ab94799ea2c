/* From the search on smoothed rows to a start on the true ones. */
#ifndef GK_TRUE_ROWS_H
#define GK_TRUE_ROWS_H

#include "fit/state.h"

/* A candidate's rules for rows of that total weight. */
gk_rules gk_rules_for(const gk_driver *driver, const gk_candidate *candidate, double total);

/* The same for the search's smoothed rows, where ties need no floors. */
gk_rules gk_search_rules(const gk_driver *driver, const gk_candidate *candidate);

/* The same for true rows, with floors of their own for the components of `m`. */
gmmkl_status gk_own_rules(gmmkl_context *ctx, const gk_driver *driver,
                          const gk_candidate *candidate, const gk_mixture *m, double total,
                          gk_rules *rules);

/* Runs `m` on the true rows of the sample, until its floors suit it. */
gmmkl_status gk_refit_on_true_rows(gmmkl_context *ctx, const gk_driver *driver,
                                   gk_candidate *candidate, gk_stopping stopping, gk_mixture *m,
                                   gk_start_figures *figures);

/* Searches, and leaves the candidate with its best start and that start's figures on the sample. */
gmmkl_status gk_find_start(gmmkl_context *ctx, const gk_driver *driver, gk_candidate *candidate,
                           gk_effort effort);

#endif
