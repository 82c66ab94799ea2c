/* From the search on smoothed rows to a start on the true ones. */
#ifndef GK_TRUE_ROWS_H
#define GK_TRUE_ROWS_H

#include "fit/state.h"
#include "fit/ties/component_rules.h"

/* What all the candidates of a fit work on. */
typedef struct {
  gk_driver *driver;
  const gk_sample *sample;
  const gk_sample
      *validation; /* more rows than the sample, to choose among close maxima; or NULL */
  bool whole;      /* the sample is all the rows */
  gk_row_floors row_floors;
  gk_search_rows search_rows; /* of the smoothed sample */
} gk_fit_setup;

/* A candidate's rules for rows of that total weight, with floors for the components of `m`. Without
 * `m` they are the rules for smoothed rows. */
gmmkl_status gk_rules_on(gmmkl_context *ctx, const gk_fit_setup *setup,
                         const gk_candidate *candidate, const gk_mixture *m, double total,
                         gk_rules *rules);

/* Runs `m` on the true rows of the sample, until its floors suit it. */
gmmkl_status gk_refit_on_true_rows(gmmkl_context *ctx, const gk_fit_setup *setup,
                                   const gk_candidate *candidate, gk_stopping stopping,
                                   gk_mixture *m, gk_sample_figures *on_sample);

/* Searches, and leaves the candidate with its best start and that start's figures on the sample. */
gmmkl_status gk_find_start(gmmkl_context *ctx, const gk_fit_setup *setup, gk_candidate *candidate,
                           gk_effort effort);

#endif
