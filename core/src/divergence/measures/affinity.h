/* Bhattacharyya's coefficient B, the integral of sqrt(f g), on which several measures rest. */
#ifndef GK_AFFINITY_H
#define GK_AFFINITY_H

#include "divergence/integrate/integral.h"

/* log w_ab, where w_ab is the integral of sqrt(p_a f_a q_b g_b), and the bounds on -log B that
 * follow from sqrt(sum w^2) <= B <= sum w. They meet for two Gaussians. */
typedef struct {
  const double *log_weights;
  gk_bounds distance;
} gk_affinities;

gmmkl_status gk_find_affinities(gmmkl_context *ctx, const gk_pair *pair, gk_affinities *out);

/* B / sum w as a bridged integral. Its sources are the Gaussians sqrt(f_a g_b), which lie where
 * the integrand does, however far apart f and g are. */
gmmkl_status gk_bridged_integral(gmmkl_context *ctx, const gk_pair *pair,
                                 const gk_affinities *affinities, gk_integral *integral);

/* A measure that is the balanced integral of `shape` within `bounds`, or the root of that. */
gmmkl_status gk_bounded_measure(gmmkl_context *ctx, const gk_pair *pair, gk_integrand *shape,
                                gk_bounder *bound, bool root, gk_outcome *out);

#endif
