/* Closed forms for two Gaussians: component a of f and component b of g, in the same storage. */
#ifndef GK_CLOSED_FORMS_H
#define GK_CLOSED_FORMS_H

#include "model/mixture.h"

/* The doubles of `scratch` that these need. */
static inline size_t gk_pair_scratch(const gk_mixture *m) { return m->cells + 2 * m->d; }

/* K(a,b), as a sum of terms that are never negative, so that a small value keeps its digits. */
double gk_gaussian_kl(gmmkl_context *ctx, const gk_mixture *f, size_t a, const gk_mixture *g,
                      size_t b, double *scratch);

/* The squared length of m_a - m_b in g_b's standard coordinates, where it leaves that vector in
 * `gap`. The storages may differ. */
double gk_mahalanobis(const gk_mixture *f, size_t a, const gk_mixture *g, size_t b, double *gap);

/* -log of the integral of f_a g_b. */
double gk_overlap_cost(gmmkl_context *ctx, const gk_mixture *f, size_t a, const gk_mixture *g,
                       size_t b, double *scratch);

/* -log of the integral of sqrt(f_a g_b). */
double gk_affinity_cost(gmmkl_context *ctx, const gk_mixture *f, size_t a, const gk_mixture *g,
                        size_t b, double *scratch);

/* For an average of covariances that rounding has left without a factor. */
gmmkl_status gk_fail_singular(gmmkl_context *ctx);

/* H_a. */
double gk_entropy(const gk_mixture *f, size_t a);

/* Row i of (g_b's whitener) (f_a's factor), up to the diagonal. The storages may differ. */
void gk_relative_factor_row(const gk_mixture *f, size_t a, const gk_mixture *g, size_t b, size_t i,
                            double *row);

#endif
