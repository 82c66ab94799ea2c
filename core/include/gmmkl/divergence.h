/* Divergences between two models, and what rests on their integrals. */
#ifndef GMMKL_DIVERGENCE_H
#define GMMKL_DIVERGENCE_H

#include "gmmkl/model.h"

typedef struct {
  const char *method;
  double estimate;
  double se;           /* 0 for a formula or for quadrature */
  double lower, upper; /* guaranteed bounds on the true value; NaN without the option "details" */
  double n;            /* draws used */
} gmmkl_estimate;

typedef struct {
  size_t count; /* one per method asked for */
  const gmmkl_estimate *estimates;
} gmmkl_estimates;

/* KL(f || g), in nats. */
gmmkl_status gmmkl_kl(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                      const gmmkl_options *options, gmmkl_estimates *result);

/* 1 / (1 + KL), a negative estimate counting as 0. The error and bounds are on that scale too. */
gmmkl_status gmmkl_similarity(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                              const gmmkl_options *options, gmmkl_estimates *result);

gmmkl_status gmmkl_divergence(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                              const gmmkl_options *options, gmmkl_estimates *result);

typedef struct {
  size_t rows, columns;
  const double *values; /* column-major: the row's model against the column's */
  bool symmetric; /* one list and a symmetric measure; then exactly so, with 0 on the diagonal */
  const char *measure, *method;
} gmmkl_matrix;

/* All pairs of `x` or, unless `y` is NULL, each of `x` against each of `y`. */
gmmkl_status gmmkl_dist(gmmkl_context *ctx, const gmmkl_model *const *x, size_t x_count,
                        const gmmkl_model *const *y, size_t y_count, const gmmkl_options *options,
                        gmmkl_matrix *result);

/* By variable, the columns are variable, alone, given_rest, alone_se and given_rest_se. By
 * component of f, they are component, weight, contribution, share and se. */
gmmkl_status gmmkl_explain(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                           const gmmkl_options *options, gmmkl_table *result);

#endif
