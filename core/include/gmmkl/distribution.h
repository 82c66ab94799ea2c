/* A model as a distribution: densities, posteriors, draws and quantiles. */
#ifndef GMMKL_DISTRIBUTION_H
#define GMMKL_DISTRIBUTION_H

#include "gmmkl/model.h"

/* `out` has room for a number per row. An incomplete row gets the density of what it holds, an
 * empty row NaN, and an infinite one a density of 0. */
gmmkl_status gmmkl_density(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                           const gmmkl_options *options, bool logarithm, double *out);

/* `posterior` is rows x k, and `labels` the likeliest component of each row, from 1. Either may be
 * NULL. An empty row gets the weights; an infinite value is an error. */
gmmkl_status gmmkl_posterior(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                             const gmmkl_options *options, double *posterior, double *labels);

/* Checks that a result of rows x columns is within the limits, before a host allocates it. */
gmmkl_status gmmkl_check_size(gmmkl_context *ctx, size_t rows, size_t columns);

/* Checks a requested number of draws from `model`, and the size of their matrix. */
gmmkl_status gmmkl_sample_size(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *n,
                               size_t *rows);

/* `out` is rows x d. `labels` may be NULL. */
gmmkl_status gmmkl_sample(gmmkl_context *ctx, const gmmkl_model *model, size_t rows,
                          const gmmkl_options *options, double *out, double *labels);

/* One-dimensional models only. `out` has room for as many numbers as come in; NaN gives NaN. With
 * `upper`, probabilities are of the upper tail. */
gmmkl_status gmmkl_cdf(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *q,
                       bool upper, double *out);
gmmkl_status gmmkl_quantile(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *p,
                            bool upper, double *out);

#endif
