/* Working integrals out. For an expectation under one mixture, the pair's g is &gk_no_side. */
#ifndef GK_INTEGRATE_H
#define GK_INTEGRATE_H

#include "divergence/integrate/integral.h"

gmmkl_status gk_monte_carlo(gmmkl_context *ctx, const gk_integral *integral, gk_outcome *out);
gmmkl_status gk_quadrature(gmmkl_context *ctx, const gk_integral *integral, gk_outcome *out);
gmmkl_status gk_stratified(gmmkl_context *ctx, const gk_integral *integral, gk_outcome *out);

/* Plain draws up to the tolerance, for a direct integral whose depth is known. It gives up, with
 * `capped` set, as soon as `most` draws seem too few. */
gmmkl_status gk_short_run(gmmkl_context *ctx, const gk_integral *integral, size_t most,
                          gk_outcome *out);

/* To the pair's tolerance, by the way that suits it. */
static inline gmmkl_status gk_integrate(gmmkl_context *ctx, const gk_integral *integral,
                                        gk_outcome *out) {
  if (integral->pair->plain) return gk_monte_carlo(ctx, integral, out);
  return (integral->pair->f->mixture.d == 1 ? gk_quadrature : gk_stratified)(ctx, integral, out);
}

/* Adds to `sums` each row's vector times space->weights, at evaluated points. It runs in a
 * parallel loop, and what it allocates is freed after each block. */
typedef gmmkl_status gk_summand(gmmkl_context *ctx, const gk_draw_source *source,
                                gk_block_space *space, size_t rows, const void *data, double *sums);

enum { GK_REPLICATES = 16 };

/* A vector's integral, with the summand in place of y and `data` passed on to it. Writes
 * GK_REPLICATES independent estimates of `length` numbers each, and counts the draws. Every source
 * gets equally many, pair->draws at most in all if that leaves each a tile per replicate. So under
 * one seed the result is a smooth function of the mixtures. */
gmmkl_status gk_integrate_vector(gmmkl_context *ctx, const gk_integral *integral, gk_summand *add,
                                 const void *data, size_t length, double *replicates,
                                 size_t *draws);

/* Each number's mean over the replicates, and its standard error. */
gmmkl_status gk_pool_replicates(gmmkl_context *ctx, const double *replicates, size_t length,
                                double *means, double *errors);

#endif
