/* Growing a log ratio, from the terms for which the residuals show most evidence. */
#ifndef GK_RATIO_SEARCH_H
#define GK_RATIO_SEARCH_H

#include "ratio/logistic.h"

/* What the search knows of the signal that it did not fit, as a chi-squared of independent rows. */
typedef struct {
  double remainder; /* clearly there, in a block too large to fit */
  double hidden;    /* the sd of what may be too thinly spread to be found */
  double chosen;    /* what picking the best terms could have given by chance */
  double noise;     /* the largest design effect among the blocks */
} gk_unfitted;

/* Adds each column's score or levels, unshrunk. Few units cannot show that a covariate matters, and
 * the variables that go with it would then take up its effect. */
gmmkl_status gk_fit_main_effects(gmmkl_context *ctx, const gk_features *features, gk_logistic *fit);

/* Adds terms of these features to the fit, which may have others. */
gmmkl_status gk_grow_ratio(gmmkl_context *ctx, const gk_features *features, gk_logistic *fit,
                           gk_unfitted *unfitted);

#endif
