/* Products with X, the stored features of a logistic fit's rows. */
#ifndef GK_PASSES_H
#define GK_PASSES_H

#include "ratio/logistic.h"

/* out += X' in, for `width` numbers a row; and out += X in. */
gmmkl_status gk_sum_over_rows(gmmkl_context *ctx, const gk_logistic *fit, const double *in,
                              size_t width, double *out);
gmmkl_status gk_combine_features(gmmkl_context *ctx, const gk_logistic *fit, const double *in,
                                 size_t width, double *out);

/* out += X' W X, where W holds the rows' curvatures. */
gmmkl_status gk_sum_curvature(gmmkl_context *ctx, const gk_logistic *fit, double *out);

/* The posterior variance of the log ratio at each row. */
gmmkl_status gk_find_leverages(gmmkl_context *ctx, const gk_logistic *fit, double *out);

#endif
