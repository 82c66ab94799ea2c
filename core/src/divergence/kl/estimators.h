/* The estimators of KL. Each has a file, and a row in table.c. */
#ifndef GK_ESTIMATORS_H
#define GK_ESTIMATORS_H

#include "divergence/pair/pair.h"

gk_estimator gk_kl_auto, gk_kl_monte_carlo, gk_kl_variational, gk_kl_unscented, gk_kl_gaussian,
    gk_kl_min, gk_kl_product, gk_kl_matched, gk_kl_vub, gk_kl_durrieu, gk_kl_lower, gk_kl_upper;
gk_bounder gk_kl_bounds;

/* A lower bound that is sure to lie below `enough` may come out as 0. */
gmmkl_status gk_durrieu_bounds(gmmkl_context *ctx, const gk_pair *pair, double enough,
                               gk_bounds *bounds);

/* The variational upper bound. It may stop short once the bound is sure to stay above `enough`. */
gmmkl_status gk_vub(gmmkl_context *ctx, const gk_pair *pair, double enough, double *bound);

/* Moves an estimate of KL inside the bounds, working out no more of them than that takes. */
gmmkl_status gk_confine_kl(gmmkl_context *ctx, const gk_pair *pair, double *estimate);

#endif
