/* The integrals behind KL and the other measures, each as a sum over Gaussian sources of
 * weight * E[y], and the three ways to work one out. Throughout, delta = log f - log g. */
#ifndef GK_INTEGRAL_H
#define GK_INTEGRAL_H

#include "divergence/estimators.h"

/* Writes h(delta), where (f + g) h is a measure's integrand, and is never negative. */
typedef void gk_shape(const double *delta, size_t rows, double *out);

typedef enum {
  GK_DIRECT,   /* y = delta, under f's components */
  GK_BALANCED, /* y = h(delta), under the components of f and of g */
  GK_BRIDGED   /* y = sqrt(f g) / sum_ab sqrt(p_a f_a q_b g_b), under the terms of that sum */
} gk_form;

typedef struct {
  const gk_mixture *mixture;
  size_t component;
  double weight;
} gk_source;

typedef struct {
  const gk_pair *pair;
  gk_form form;
  gk_shape *shape;
  bool may_be_direct; /* the direct form, on the sources from f, has the same value */
  size_t count;
  const gk_source *sources; /* those from f come first */
  double log_scale;         /* if bridged, the log of what the weights were divided by */
  /* The standard error is to be at most tol times this function of the integral and `context`. */
  double (*yardstick)(double integral, double context);
  double context;
} gk_integral;

/* A direct or balanced integral, to be found relative to its own size. */
gmmkl_status gk_integral_new(gmmkl_context *ctx, const gk_pair *pair, gk_form form, gk_shape *shape,
                             gk_integral *integral);

/* By the way that suits the pair: one of the three below. */
gmmkl_status gk_integrate(gmmkl_context *ctx, const gk_integral *integral, gk_outcome *out);

gmmkl_status gk_monte_carlo(gmmkl_context *ctx, const gk_integral *integral, gk_outcome *out);
gmmkl_status gk_quadrature(gmmkl_context *ctx, const gk_integral *integral, gk_outcome *out);
gmmkl_status gk_stratified(gmmkl_context *ctx, const gk_integral *integral, gk_outcome *out);

/* The seed of the pair's draws. Call it before any parallel loop. */
uint64_t gk_pair_seed(gmmkl_context *ctx, const gk_pair *pair);

/* The standard error that is good enough when the integral comes to `value`. */
double gk_allowed_error(const gk_integral *integral, double value);

/* For a measure that is the root of an integral. */
double gk_root_yardstick(double integral, double context);
void gk_take_root(gk_outcome *outcome);
gk_bounds gk_root_bounds(gk_bounds bounds);

#endif
