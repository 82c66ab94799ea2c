/* How far a whole fit has come. */
#ifndef GK_STATE_H
#define GK_STATE_H

#include "fit/select/candidate.h"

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
  size_t quota;
  gk_importance importance;
  gk_totals totals;
  gmmkl_packet *records;
  gk_candidate *candidates;
  gk_statistics *sums;

  const gk_sample *reserve; /* a larger sample than the search needs (growth.h), or NULL */
  gk_rows sample;           /* on which the candidates were launched */
  double sample_share;      /* its size over that of the data */
  bool extended;            /* the plan now has a k beyond the usual ones */
  size_t distinct_rows, passes;
  double total; /* the weight of the rows on which the candidates' EM runs */
} gk_driver;

#endif
