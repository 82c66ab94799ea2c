/* Pairs of mixtures whose divergence is known, and a short way to ask the core for it. */
#ifndef TEST_PAIRS_H
#define TEST_PAIRS_H

#include "gmmkl.h"

/* Fields left at 0 keep the option's default, except that details are always on. */
typedef struct {
  const char *measure, *method;
  double seed, tol, n, threads;
} request;

gmmkl_options *options_of(gmmkl_context *ctx, gmmkl_job job, request ask);

#define COMPARE(ctx, f, g, ...) compare((ctx), (f), (g), (request){__VA_ARGS__})
gmmkl_estimate compare(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g, request ask);

/* The text of the context's only warning, which must be of this kind. Clears the warnings. */
const char *only_warning(gmmkl_context *ctx, const char *kind);

/* A model of one variable, which lives as long as the enclosing block. */
#define OF(...) ((const double[]){__VA_ARGS__})
#define LINE(w, m, v)                                                                              \
  ((gmmkl_model){sizeof(w) / sizeof(double), 1, true, (w), (m), .covariances = (v)})

/* By Gauss and Legendre's three-point rule in long double, on a fine grid around each component. */
typedef struct {
  double kl, js, affinity, l2;
} line_integrals;
line_integrals integrate_line(const gmmkl_model *f, const gmmkl_model *g);

/* The joint model of two independent diagonal ones. */
gmmkl_model product_of(gmmkl_context *ctx, const gmmkl_model *a, const gmmkl_model *b);

/* Pads to d variables with standard normal ones, and applies the affine map that `seed` names. */
gmmkl_model mapped(gmmkl_context *ctx, const gmmkl_model *model, size_t d, uint64_t seed);

gmmkl_model as_full(gmmkl_context *ctx, const gmmkl_model *model);
gmmkl_model in_reverse_order(gmmkl_context *ctx, const gmmkl_model *model);

#endif
