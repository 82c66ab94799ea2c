/* Adapting a model to few rows, and how sure a fit is. */
#ifndef GMMKL_INFERENCE_H
#define GMMKL_INFERENCE_H

#include "gmmkl/distribution.h"
#include "gmmkl/test.h"

/* Counted in the fitted family's storage; and in the model's, for the covariance matrix. */
#define GMMKL_MAX_PARAMETERS 2000
#define GMMKL_MAX_COVARIED 10000

typedef struct {
  gmmkl_model model;
  double n; /* the sample size */
} gmmkl_adapted;

/* One EM step from `model`, under a prior that is centred on it and worth "relevance" rows a
 * component, or "memory" rows in all. Gives a result for each of the names in `by` or, if that is
 * NULL, one. */
gmmkl_status gmmkl_adapt(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                         const gmmkl_labels *by, const gmmkl_options *options,
                         const gmmkl_adapted **results);

/* Sandwich standard errors and intervals for a fit of `data`. `fit_options` say what the fit
 * maximised; its family and noise come from the model, unless "covariance" is among them.
 *
 * The table has a row for each weight, each mean, each entry of the covariances' lower triangles
 * (column by column), and any noise. Its columns are parameter, component, variable, other,
 * estimate, se, lower, upper, and a note that says why a standard error is NaN. Unless it is NULL,
 * `covariance` gets the covariance matrix of those rows. */
gmmkl_status gmmkl_intervals(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                             const gmmkl_options *options, const gmmkl_options *fit_options,
                             gmmkl_table *table, const double **covariance);

/* gmmkl_impute(), but draws take observed values and, if these are the rows that were fitted, carry
 * the fit's uncertainty. It reads the fit's model, loglik, n and missing. `fit_options` are as
 * above.
 */
gmmkl_status gmmkl_impute_by_fit(gmmkl_context *ctx, const gmmkl_fit *fit, const gmmkl_data *data,
                                 const gmmkl_options *options, const gmmkl_options *fit_options,
                                 gmmkl_imputation *result);

#endif
