/* Closed forms for two Gaussians: component a of f and component b of g, in the same storage. */
#ifndef GK_GAUSSIANS_H
#define GK_GAUSSIANS_H

#include "model/mixture.h"

/* The doubles of `scratch` that these need. */
static inline size_t gk_pair_scratch(const gk_mixture *m) { return m->cells + 2 * m->d; }

/* K(a,b), as a sum of terms that are never negative, so that a small value keeps its digits. */
double gk_gaussian_kl(gmmkl_context *ctx, const gk_mixture *f, size_t a, const gk_mixture *g,
                      size_t b, double *scratch);

/* The squared distance between the means, in g_b's standard coordinates. Leaves the gap m_a - m_b
 * in `gap`. */
double gk_mahalanobis(const gk_mixture *f, size_t a, const gk_mixture *g, size_t b, double *gap);

/* -log of the integral of f_a g_b. */
double gk_overlap_cost(gmmkl_context *ctx, const gk_mixture *f, size_t a, const gk_mixture *g,
                       size_t b, double *scratch);

/* -log of the integral of sqrt(f_a g_b). */
double gk_affinity_cost(gmmkl_context *ctx, const gk_mixture *f, size_t a, const gk_mixture *g,
                        size_t b, double *scratch);

/* H_a. */
double gk_entropy(const gk_mixture *f, size_t a);

/* Row i of (g_b's whitener) (f_a's factor), for full covariances: its first i + 1 entries. */
void gk_relative_factor_row(const gk_mixture *f, size_t a, const gk_mixture *g, size_t b, size_t i,
                            double *row);

#endif
