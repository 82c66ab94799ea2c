/* Exact facts about all the rows, which add up over pieces. */
#ifndef GK_CENSUS_H
#define GK_CENSUS_H

#include "base/packet.h"
#include "fit/rows.h"

typedef struct {
  size_t d;
  double rows, missing;
  double weight_sum, weight_norm;
  bool fractional;          /* some weight is not a count */
  double *lowest, *highest; /* per column; the wrong way round while it has no value */
} gk_census;

gmmkl_status gk_census_new(gmmkl_context *ctx, size_t d, gk_census *census);
gmmkl_status gk_census_add_rows(gmmkl_context *ctx, gk_census *census, const gk_rows *rows);

void gk_census_write(gk_writer *out, const gk_census *census);
void gk_census_add_written(gk_reader *in, gk_census *census);

/* The sample size: the sum of counts, or the effective size of other weights. */
double gk_census_size(const gk_census *census);

/* Refuses data without rows, and columns that are empty or beyond the range of doubles. */
gmmkl_status gk_census_check(gmmkl_context *ctx, const gk_census *census, gk_variables variables);

#endif
