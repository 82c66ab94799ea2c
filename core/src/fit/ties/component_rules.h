/* The parts of the rules that depend on which rows each component holds. */
#ifndef GK_COMPONENT_RULES_H
#define GK_COMPONENT_RULES_H

#include "fit/data/columns.h"

typedef struct {
  const gk_columns *columns;
  const gk_rows *rows;
  double row_worth; /* how many rows of the data a weight of 1 stands for */
  double **floors;  /* of each value, column by column; NULL for a column without ties */
} gk_row_floors;

gmmkl_status gk_row_floors_new(gmmkl_context *ctx, const gk_columns *columns, const gk_rows *rows,
                               double row_worth, gk_row_floors *row_floors);

/* Whether gk_set_component_rules() has anything to do. */
static inline bool gk_components_need_own_rules(const gk_row_floors *t) {
  return t->columns->tied || t->rows->complete < t->rows->data.rows;
}

/* Gives each component of `m` the mean floors of its own rows. One that has seen a variable in too
 * few rows borrows from the others how that variable depends on the rest. `row_weight` is what a
 * row weighs where the rules will be used. */
gmmkl_status gk_set_component_rules(gmmkl_context *ctx, const gk_row_floors *row_floors,
                                    const gk_mixture *m, double row_weight, gk_rules *rules);

#endif
