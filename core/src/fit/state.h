/* How far a whole fit has come. */
#ifndef GK_STATE_H
#define GK_STATE_H

#include "fit/plan.h"
#include "fit/ties/component_rules.h"

typedef enum {
  GK_FITTED,
  GK_FEW_DISTINCT_ROWS,
  GK_FEW_ROWS,
  GK_STOPPED_EARLY, /* during EM on all the rows */
  GK_BEHIND,        /* before that, so that it has only its figures on the sample */
  GK_RULED_OUT,     /* by the likelihoods of other candidates */
  GK_CANDIDATE_STATE_COUNT
} gk_candidate_state;

/* How a start does on the sample's true rows. */
typedef struct {
  gk_figures per_row;
  double tie_gain; /* the score's lead over that on the smoothed rows */
  bool narrow;     /* enough to gain from the ties */
} gk_start_figures;

/* One family and one k, which compete for the fit. */
typedef struct {
  gk_candidate_state state;
  gk_rules rules;   /* with the same floors for all components */
  gk_mixture start; /* k is 0 if it has none */
  gk_start_figures on_sample;
  double tie_penalty; /* the part of its tie gain that does not count */
  size_t starts, starts_at_best;
  double rows_passed; /* before the last run */
  gk_em em;           /* of that run, if it gets one */
  gk_statistics sums; /* of that run's trial, unless the sample is whole */
  double criterion;   /* where that run stands, with the penalties */
} gk_candidate;

static inline bool gk_is_running(const gk_candidate *candidate) {
  return candidate->state == GK_FITTED && !candidate->em.done;
}

typedef enum {
  GK_ASK_SURVEY,     /* add to `totals`, and draw `quota` rows evenly into the piece's `records` */
  GK_ASK_ALL,        /* the same draw, with a quota that takes every row */
  GK_ASK_IMPORTANCE, /* draw by `importance` into the piece's `records` */
  GK_ASK_SUMS,       /* for each running candidate, add the statistics of its trial to its `sums` */
  GK_ASK_NOTHING
} gk_question;

typedef struct {
  const gk_fit_plan *plan;
  gk_variables variables;
  uint64_t seed;
  size_t pieces;
  const gk_rows *rows;       /* all of them, if they are in memory */
  const gk_columns *columns; /* found from the sample, unless set beforehand */

  gk_question question;
  size_t quota, passes;
  gk_importance importance;
  gk_totals totals;
  gmmkl_packet *records;
  gk_candidate *candidates;

  gk_sample sample;           /* on which the candidates find their starts */
  bool whole;                 /* it is all the rows, and so they end on it too */
  double total;               /* the weight of the rows on which they end */
  gk_row_floors row_floors;   /* of the sample */
  gk_search_rows search_rows; /* of the smoothed sample */
  /* Larger samples, which have no rows unless they are needed: to choose among close maxima, and
   * for growth.h. */
  gk_sample validation, reserve;
} gk_driver;

/* Its size over that of the data. */
static inline double gk_sample_share(const gk_driver *driver) {
  return fmin(1, (double)driver->sample.rows.data.rows / driver->totals.rows);
}

#endif
