/* From the readings of many splits to an estimate and its interval. */
#ifndef GK_INTERVAL_H
#define GK_INTERVAL_H

#include <stdbool.h>

/* What the splits say of one measure. All are means over the bases. */
typedef struct {
  double observed;
  double null_mean, null_variance; /* after permuting the labels; the variance is that of the
                                      observed value less this mean */
  double growth;      /* the observed excess over the null mean, less that of half as many rows */
  double variance;    /* of the observed value, from pairs of halves */
  double spread;      /* the variance among the bases */
  double least_slope; /* the variance for each unit of divergence, between close populations */
  double unmatched;   /* that reading, less its null mean */
  double tails;       /* that reading, less its greatest null value */
  bool uneven;        /* the rows' weights differ, so permutations only approximate the null */
} gk_evidence;

typedef struct {
  double estimate, low, high;
} gk_interval;

gk_interval gk_interval_from(const gk_evidence *evidence, double level);

#endif
