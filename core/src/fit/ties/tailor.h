/* The parts of the rules that depend on which rows each component holds. */
#ifndef GK_TAILOR_H
#define GK_TAILOR_H

#include "fit/data/columns.h"

typedef struct {
  const gk_columns *columns;
  const gk_rows *rows;
  double row_worth; /* how many rows of the data a weight of 1 stands for */
  double **floors;  /* of each value, column by column; NULL for a column without ties */
} gk_tailoring;

gmmkl_status gk_tailoring_new(gmmkl_context *ctx, const gk_columns *columns, const gk_rows *rows,
                              double row_worth, gk_tailoring *tailoring);

/* Whether gk_tailor() has anything to do. */
static inline bool gk_needs_tailoring(const gk_tailoring *t) {
  return t->columns->tied || t->rows->complete < t->rows->data.rows;
}

/* Gives each component of `m` the mean floors of its own rows. One that has seen a variable in too
 * few rows borrows from the others how that variable depends on the rest. `row_weight` is what a
 * row weighs where the rules will be used. */
gmmkl_status gk_tailor(gmmkl_context *ctx, const gk_tailoring *tailoring, const gk_mixture *m,
                       double row_weight, gk_rules *rules);

#endif
