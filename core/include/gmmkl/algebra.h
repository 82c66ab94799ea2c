/* Exact operations on models. */
#ifndef GMMKL_ALGEBRA_H
#define GMMKL_ALGEBRA_H

#include "gmmkl/model.h"

/* `variables` are names, or numbers from 1. The result has them in that order. */
gmmkl_status gmmkl_marginal(gmmkl_context *ctx, const gmmkl_model *model,
                            const gmmkl_value *variables, const gmmkl_model **result);

/* The distribution of the other variables, given that `variables` have `values`. */
gmmkl_status gmmkl_conditional(gmmkl_context *ctx, const gmmkl_model *model,
                               const gmmkl_value *variables, const gmmkl_value *values,
                               const gmmkl_model **result);

/* One full Gaussian with the mixture's mean and covariance. */
gmmkl_status gmmkl_moments(gmmkl_context *ctx, const gmmkl_model *model,
                           const gmmkl_model **result);

#endif
