/* Exact facts about all the rows, which add up over pieces. */
#ifndef GK_TOTALS_H
#define GK_TOTALS_H

#include "base/packet.h"
#include "fit/data/rows.h"

typedef struct {
  bool sampling; /* only ratios matter; otherwise a row of weight w stands for w rows */
  bool guessed;  /* neither the option "weight_type" nor the sum of the weights told */
} gk_weighing;

enum { GK_MOST_LEVELS = 64 };

typedef struct {
  double value, rows, weight;
} gk_level;

/* A column's values in ascending order, while they are few. One more than the most means many. */
typedef struct {
  size_t count;
  gk_level each[GK_MOST_LEVELS];
} gk_levels;

typedef struct {
  size_t d;
  double rows, left_out;
  double weight_sum, weight_norm;
  bool weighted, fractional; /* some weight is not 1; some is not whole */
  gk_weighing weighing;
  double *lowest, *highest; /* per column; the wrong way round while it has no value */
  double *seen;             /* per column, the rows that have it */
  gk_levels *levels;
} gk_totals;

gmmkl_status gk_totals_new(gmmkl_context *ctx, size_t d, gk_totals *totals);
gmmkl_status gk_totals_add_rows(gmmkl_context *ctx, gk_totals *totals, const gk_rows *rows);

void gk_totals_write(gk_writer *out, const gk_totals *totals);
void gk_totals_add_written(gk_reader *in, gk_totals *totals);

/* Sets `weighing`, once all the rows are in. `type` is the option "weight_type". */
void gk_decide_weighing(gk_totals *totals, const gmmkl_value *type);

/* Refuses a guess. `purpose` is what needs the sample size, such as "a test". */
gmmkl_status gk_require_weight_type(gmmkl_context *ctx, gk_weighing weighing, const char *purpose);

/* The sample size: the sum of counts, or the effective size of other weights. */
double gk_totals_size(const gk_totals *totals);

static inline double gk_missing_values(const gk_totals *totals) {
  return (double)totals->d * totals->rows - gk_sum(totals->seen, totals->d);
}

/* How many rows were observed. */
static inline double gk_observations(const gk_totals *totals) {
  return totals->weighing.sampling ? totals->rows : totals->weight_sum;
}

/* Refuses data without rows, and columns that are empty or beyond the range of doubles. */
gmmkl_status gk_totals_check(gmmkl_context *ctx, const gk_totals *totals, gk_variables variables);

#endif
