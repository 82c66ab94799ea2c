/* Exact facts about all the rows, which add up over pieces. */
#ifndef GK_TOTALS_H
#define GK_TOTALS_H

#include "base/packet.h"
#include "fit/data/rows.h"

typedef struct {
  size_t d;
  double rows, missing;
  double weight_sum, weight_norm;
  bool fractional;          /* some weight is not a count */
  double *lowest, *highest; /* per column; the wrong way round while it has no value */
} gk_totals;

gmmkl_status gk_totals_new(gmmkl_context *ctx, size_t d, gk_totals *totals);
gmmkl_status gk_totals_add_rows(gmmkl_context *ctx, gk_totals *totals, const gk_rows *rows);

void gk_totals_write(gk_writer *out, const gk_totals *totals);
void gk_totals_add_written(gk_reader *in, gk_totals *totals);

/* The sample size: the sum of counts, or the effective size of other weights. */
double gk_totals_size(const gk_totals *totals);

/* Refuses data without rows, and columns that are empty or beyond the range of doubles. */
gmmkl_status gk_totals_check(gmmkl_context *ctx, const gk_totals *totals, gk_variables variables);

#endif
