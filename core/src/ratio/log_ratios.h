/* What one split of the pooled rows says, before any correction: both sides are refitted from a
 * base, and the log ratio of the two fits is averaged over each side's own rows. */
#ifndef GK_LOG_RATIOS_H
#define GK_LOG_RATIOS_H

#include "ratio/bases.h"

typedef enum { GK_FORWARD, GK_REVERSE, GK_JEFFREYS, GK_JENSEN_SHANNON, GK_MEASURES } gk_estimand;

typedef struct {
  /* Jensen-Shannon is held as -log(2) log(1 - JS / log(2)). That has no ceiling, and on it the
   * optimism of the fits adds to the true value, as it does for KL. */
  double value;
  /* The share of the rows that lie where less than one row of the other side is to be expected. */
  double unmatched;
  /* What the value would gain if Gaussian tails were trusted where the other side has no rows. */
  double tails;
} gk_reading;

/* `hands` holds the copies that x gets of each of the pool's units, and then those that y gets.
 * `seed` serves to complete rows with gaps. */
gmmkl_status gk_read_split(gmmkl_context *ctx, const gk_pool *pool, const gk_refit *base,
                           const double *hands, uint64_t seed, gk_reading readings[GK_MEASURES]);

/* From the scale of a reading back to Jensen-Shannon. */
double gk_jensen_shannon_of(double value);

#endif
