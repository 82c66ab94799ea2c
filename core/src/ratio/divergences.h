/* Divergences with intervals, read from a fitted log ratio. */
#ifndef GK_DIVERGENCES_H
#define GK_DIVERGENCES_H

#include "ratio/search.h"

typedef enum {
  GK_KL,
  GK_KL_REVERSE,
  GK_JEFFREYS,
  GK_JS,
  GK_TV,
  GK_HELLINGER,
  GK_MEASURES
} gk_ratio_measure;

/* Each measure is the mean of a function of the log ratio r under x, less its mean under y.
 * Hellinger's distance and total variation stand for their squares, which are additive as KL is. */
double gk_ratio_function(gk_ratio_measure measure, double r);

/* An estimate, and its variance at a true value K: constant + slope K (1 - K / ceiling). */
typedef struct {
  double estimate, slope, ceiling;
  double sd_below, sd_above; /* the roots of the constant, for each limit */
  double below, above;       /* allowances for bias; the second may be infinite */
  double freedom;
} gk_divergence;

typedef struct {
  double estimate, low, high;
} gk_interval;

/* On the measure's own scale. */
gk_interval gk_interval_of(const gk_divergence *each, gk_ratio_measure measure, double level);

typedef struct {
  gk_divergence each[GK_MEASURES];
  gk_log_ratio of_all, of_given; /* of all columns, and of the given ones alone */
  double given_overlap;          /* one less their total variation */
} gk_ratio;

/* `given` are the features of the given columns, or NULL. */
gmmkl_status gk_estimate_ratio(gmmkl_context *ctx, const gk_contrast *contrast,
                               const gk_features *features, const gk_features *given,
                               gk_ratio *ratio);

#endif
