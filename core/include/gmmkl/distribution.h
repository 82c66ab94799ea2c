/* A model as a distribution: densities, posteriors, imputation, draws and quantiles. All count its
 * noise component, if it has one. */
#ifndef GMMKL_DISTRIBUTION_H
#define GMMKL_DISTRIBUTION_H

#include "gmmkl/model.h"

/* `out` has room for a number per row. An incomplete row gets the density of what it holds. An
 * empty row gets its own first NaN, and an infinite one a density of 0 under the Gaussians. */
gmmkl_status gmmkl_density(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                           const gmmkl_options *options, bool logarithm, double *out);

/* The columns of a posterior: the components, and then the noise if there is any. */
static inline size_t gmmkl_class_count(const gmmkl_model *model) {
  return model->k + (model->noise > 0);
}

/* `posterior` is rows x classes, and `labels` the likeliest component of each row, from 1, or 0 for
 * the noise. Either may be NULL. An empty row gets the weights. Without noise, an infinite value is
 * an error. */
gmmkl_status gmmkl_posterior(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                             const gmmkl_options *options, double *posterior, double *labels);

/* Where to write what is wanted of the rows; NULL for what is not. */
typedef struct {
  double *log_density, *posterior, *labels; /* as above */
  double *distances; /* rows x k squared Mahalanobis distances, over the values that a row holds */
  double *loglik;    /* the sum of `log_density`, which it needs, over rows that are not empty */
} gmmkl_evaluation;

/* Any of those, in one pass. */
gmmkl_status gmmkl_evaluate(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                            const gmmkl_options *options, const gmmkl_evaluation *out);

/* For each row, the model's mass where its density is lower than at that row, in the marginal over
 * the variables that the row holds. An empty row gets its own first NaN. */
gmmkl_status gmmkl_outlier_p(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                             const gmmkl_options *options, double *out);

typedef struct {
  size_t draws;          /* 0 for the one copy that holds conditional means */
  const size_t *columns; /* where each of the model's d variables stands in the data, from 0 */
  double *values;        /* rows x d x copies */
  double *covariances;   /* d x d x rows, about the conditional means; NULL unless asked for */
} gmmkl_imputation;

/* The data's values of the model's variables, with the missing ones filled in. */
gmmkl_status gmmkl_impute(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                          const gmmkl_options *options, gmmkl_imputation *result);

/* Checks that a result of rows x columns is within the limits, before a host allocates it. */
gmmkl_status gmmkl_check_size(gmmkl_context *ctx, size_t rows, size_t columns);

/* Checks a requested number of draws from `model`, and the size of their matrix. */
gmmkl_status gmmkl_sample_size(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *n,
                               size_t *rows);

/* `out` is rows x d. `labels` may be NULL. */
gmmkl_status gmmkl_sample(gmmkl_context *ctx, const gmmkl_model *model, size_t rows,
                          const gmmkl_options *options, double *out, double *labels);

/* One-dimensional models only. `out` has room for as many numbers as come in; NaN gives NaN. With
 * `upper`, probabilities are of the upper tail. Noise lies within its box. */
gmmkl_status gmmkl_cdf(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *q,
                       bool upper, double *out);
gmmkl_status gmmkl_quantile(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *p,
                            bool upper, double *out);

/* Where each component of a one-dimensional model gives way to the next in the order of the means.
 * The columns are cut, which ascends, and the components below and above it. A component that never
 * beats its neighbours is passed over, with a warning. */
gmmkl_status gmmkl_cuts(gmmkl_context *ctx, const gmmkl_model *model, gmmkl_table *result);

#endif
