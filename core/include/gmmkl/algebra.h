/* Models made from other models. A marginal, a conditional and a reduced model keep a noise
 * component; the other calls concern the Gaussians alone. */
#ifndef GMMKL_ALGEBRA_H
#define GMMKL_ALGEBRA_H

#include "gmmkl/model.h"

/* `variables` are names, or numbers from 1. The result has them in that order. */
gmmkl_status gmmkl_marginal(gmmkl_context *ctx, const gmmkl_model *model,
                            const gmmkl_value *variables, const gmmkl_model **result);

/* The distribution of the other variables, given that `variables` have `values`. A variable whose
 * value is NaN is not given. With `variables` absent, there is a value for each of the model's. */
gmmkl_status gmmkl_conditional(gmmkl_context *ctx, const gmmkl_model *model,
                               const gmmkl_value *variables, const gmmkl_value *values,
                               const gmmkl_model **result);

/* One full Gaussian with the mixture's mean and covariance. */
gmmkl_status gmmkl_moments(gmmkl_context *ctx, const gmmkl_model *model,
                           const gmmkl_model **result);

/* A x + N(0, noise), from the model's d variables to p others. */
typedef struct {
  gmmkl_value matrix; /* p x d. A plain vector is one row, and a number that multiple of I */
  gmmkl_value noise;  /* p x p, p variances, or one variance for all; absent for none */
  gmmkl_value row_names, column_names; /* optional; the latter are matched to the model's */
} gmmkl_linear_map;

/* The distribution of the map's value plus `shift`, which is p numbers, one for all, or absent. The
 * noise may be singular, but the result must not be. Its covariances are full. */
gmmkl_status gmmkl_affine(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_linear_map *map,
                          const gmmkl_value *shift, const gmmkl_model **result);

/* All components of the models, in order. Only the ratios of `weights` matter, and absent ones are
 * equal. */
gmmkl_status gmmkl_mix(gmmkl_context *ctx, const gmmkl_model *const *models, size_t count,
                       const gmmkl_value *weights, const gmmkl_model **result);

/* A function that is a model's density times exp(log_evidence). */
typedef struct {
  const gmmkl_model *model;
  double log_evidence;
} gmmkl_scaled_model;

/* f times g. Components a of f and b of g give component a + b * f->k. */
gmmkl_status gmmkl_product(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                           gmmkl_scaled_model *result);

/* The Kalman update: the model times the likelihood that the map's value is `z`, in which NaN marks
 * what was not measured. The noise must be positive definite. The result's covariances are full. */
gmmkl_status gmmkl_observe(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *z,
                           const gmmkl_linear_map *map, gmmkl_scaled_model *result);

typedef struct {
  const gmmkl_model *model;
  const double *map; /* where each original component went, from 1; NaN if it was pruned */
} gmmkl_reduction;

/* A model of at most k components. The mean and covariance of what pruning leaves are kept, except
 * that a diagonal model stays diagonal and keeps the variances only. With the option "within", k
 * may be absent. */
gmmkl_status gmmkl_reduce_by(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *k,
                             const gmmkl_options *options, gmmkl_reduction *result);

/* That model alone, under the default options. */
gmmkl_status gmmkl_reduce(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *k,
                          const gmmkl_model **result);

#endif
