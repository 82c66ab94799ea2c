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

/* The sentence to show beside any standard error or bound on this page. */
const char *gmmkl_error_note(const gmmkl_context *ctx);

/* KL from each component of f to each of g, into `out`: f's k rows by g's k, column-major. */
gmmkl_status gmmkl_kl_components(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                                 double *out);

/* The differential entropy. Its "tol" is in nats. The bounds are always given. */
gmmkl_status gmmkl_entropy(gmmkl_context *ctx, const gmmkl_model *model,
                           const gmmkl_options *options, gmmkl_estimate *result);

/* The mutual information between two sets of variables, given by names or by numbers from 1. An
 * absent `b` stands for all the variables that are not in `a`. */
gmmkl_status gmmkl_mi(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *a,
                      const gmmkl_value *b, const gmmkl_options *options, gmmkl_estimate *result);

/* `slope` and its standard errors are laid out as the model that "wrt" names, and borrow its names.
 * A small change in that model changes KL by the sum of slope * change over all its numbers, if the
 * covariances stay symmetric and the weights are divided by their sum. */
typedef struct {
  gmmkl_model slope, se;
  double kl; /* under one seed and with no "tol", `slope` is this kl's exact derivative */
} gmmkl_gradient;

gmmkl_status gmmkl_kl_gradient(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                               const gmmkl_options *options, gmmkl_gradient *result);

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
 * component of f, they are component, weight, contribution, share, se and other_weight. */
gmmkl_status gmmkl_explain(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                           const gmmkl_options *options, gmmkl_table *result);

#endif
