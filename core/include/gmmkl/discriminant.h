/* Discriminant analysis: which of several models a row came from. */
#ifndef GMMKL_DISCRIMINANT_H
#define GMMKL_DISCRIMINANT_H

#include "gmmkl/model.h"

/* Bayes' rule, with a model for each of `count` groups. `priors` has a number per group, of which
 * only the ratios matter; absent, they are equal. `posterior` is rows x count, and `labels` the
 * likeliest group of each row, from 1. Either may be NULL. A row is judged by the values that it
 * has, and an empty one gets the priors. The options are those of gmmkl_density(). */
gmmkl_status gmmkl_discriminate(gmmkl_context *ctx, const gmmkl_model *const *models, size_t count,
                                const gmmkl_value *priors, const gmmkl_data *data,
                                const gmmkl_options *options, double *posterior, double *labels);

/* The same for `sets` whole recordings, whose rows are taken as independent. `membership` gives
 * each row's recording, from 1, or NaN for none. The results have a row for each recording. */
gmmkl_status gmmkl_discriminate_sets(gmmkl_context *ctx, const gmmkl_model *const *models,
                                     size_t count, const gmmkl_value *priors,
                                     const gmmkl_data *data, const double *membership, size_t sets,
                                     const gmmkl_options *options, double *posterior,
                                     double *labels);

#endif
