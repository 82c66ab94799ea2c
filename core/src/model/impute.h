#ifndef GK_IMPUTE_H
#define GK_IMPUTE_H

#include "gmmkl/distribution.h"
#include "model/mixture.h"

/* Copies the rows to `out`, which is rows x d x copies, and fills their gaps: with `draws` random
 * completions or, if that is 0, once with conditional means. The data's columns are the mixture's
 * variables, and its noise counts. */
gmmkl_status gk_impute(gmmkl_context *ctx, const gk_mixture *m, const gmmkl_data *data,
                       size_t draws, uint64_t seed, double *out);

/* Makes room for the result, and picks the model's variables from the data. */
gmmkl_status gk_imputation_new(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                               const gmmkl_options *options, gmmkl_data *picked,
                               gmmkl_imputation *result);

#endif
