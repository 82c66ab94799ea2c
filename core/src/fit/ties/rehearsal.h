/* From the search on smoothed rows to a start on the true ones. */
#ifndef GK_REHEARSAL_H
#define GK_REHEARSAL_H

#include "fit/state.h"
#include "fit/ties/tailor.h"

/* What all the candidates of a fit work on. */
typedef struct {
  gk_driver *driver;
  const gk_sample *sample;
  const gk_sample *jury; /* more rows than the sample, to choose among close maxima; or NULL */
  bool whole;            /* the sample is all the rows */
  gk_tailoring tailoring;
  gk_landscape landscape; /* of the smoothed sample */
} gk_stage;

/* A candidate's rules for rows of that total weight, with floors for the components of `m`. Without
 * `m` they are the rules for smoothed rows. */
gmmkl_status gk_rules_on(gmmkl_context *ctx, const gk_stage *stage, const gk_candidate *candidate,
                         const gk_mixture *m, double total, gk_rules *rules);

/* Runs `m` loosely on the true rows of the sample, until its floors suit it. */
gmmkl_status gk_rehearse(gmmkl_context *ctx, const gk_stage *stage, const gk_candidate *candidate,
                         const gk_mixture *m, gk_prospect *prospect);

/* Searches, and leaves the candidate with its best start and that start's prospect. */
gmmkl_status gk_find_start(gmmkl_context *ctx, const gk_stage *stage, gk_candidate *candidate,
                           gk_effort effort);

#endif
