/* The costs between all the components of two mixtures, f = sum p_a f_a and g = sum q_b g_b. */
#ifndef GK_COSTS_H
#define GK_COSTS_H

#include "divergence/pair/side.h"

/* cost(a,b) at [a * (g's k) + b]. */
gmmkl_status gk_cost_matrix(gmmkl_context *ctx, gk_cost cost, const gk_side *f, const gk_side *g,
                            double **matrix);

typedef struct {
  size_t component;
  double kl;
} gk_partner;

/* For each a, the b with the least K(a,b). */
gmmkl_status gk_find_partners(gmmkl_context *ctx, const gk_side *f, const gk_side *g,
                              const gk_partner **partners);

/* For each a, log sum_b q_b exp(-cost(a,b)). */
gmmkl_status gk_blend(gmmkl_context *ctx, gk_cost cost, const gk_side *f, const gk_side *g,
                      const double **blend);

/* sum_a p_a log [sum_a' p_a' exp(-above(a,a')) / sum_b q_b exp(-below(a,b))]. */
gmmkl_status gk_blend_ratio(gmmkl_context *ctx, gk_cost above, gk_cost below, const gk_side *f,
                            const gk_side *g, double *ratio);

/* log sum exp. */
double gk_log_total(const double *logs, size_t count);

#endif
