/* Rewriting two mixtures in ways that leave their divergence as it is. */
#ifndef GK_SIMPLIFY_H
#define GK_SIMPLIFY_H

#include "divergence/pair/pair.h"

/* Whether the two are the same density, to rounding, however their components are ordered, split
 * or stored. Also true once the context has failed. */
bool gk_same_density(gmmkl_context *ctx, const gk_mixture *f, const gk_mixture *g);

/* Merges repeated components, and drops each variable that is independent of the rest and has one
 * distribution throughout or, among many, each such direction. That suits any measure that depends
 * on f / g alone. */
gmmkl_status gk_simplify(gmmkl_context *ctx, gk_pair *pair);

/* Replaces two mixtures by their marginals along the directions in which any components differ, if
 * those are few. */
gmmkl_status gk_keep_differing_directions(gmmkl_context *ctx, gk_mixture *both);

#endif
