/* The E-step as two matrix products.
 *
 * A log density is a linear function of the monomials 1, z_i and z_i z_j of z = x - origin, and the
 * M-step needs only their weighted sums. With one origin for all components, a block's monomials
 * are formed once, and each then costs one multiply-add per component and product. That loses
 * digits for a component that is narrow and far from the origin, so such a one is left out. */
#ifndef GK_EXPANSION_H
#define GK_EXPANSION_H

#include "fit/family/statistics.h"

typedef struct {
  const gk_mixture *m;
  size_t varying;                   /* the monomials but for 1 */
  size_t size;                      /* all of them, padded with zeros to a multiple of 3 */
  bool usable;                      /* few components are left out */
  bool *left_out;                   /* k */
  double *origin;                   /* d */
  double *constants, *coefficients; /* k, and k x varying */
  double *steepest;                 /* d: each variable's largest precision */
  double *precision;
} gk_expansion;

/* Makes one, or NULL if it would not pay for such a mixture on so many rows. */
gmmkl_status gk_expansion_new(gmmkl_context *ctx, const gk_mixture *shape, size_t rows,
                              gk_expansion **expansion);

gmmkl_status gk_expand(gmmkl_context *ctx, gk_expansion *expansion, const gk_mixture *m);

/* Writes a block of `size` monomials for complete rows. False if the terms could overflow. */
bool gk_write_monomials(const gk_expansion *expansion, const double *x, size_t rows,
                        double *monomials);

/* gk_log_terms(), given the block's monomials too. */
gmmkl_status gk_expanded_terms(gmmkl_context *ctx, const gk_expansion *expansion, const double *x,
                               const double *monomials, size_t rows, double *scratch,
                               double *terms);

/* Moves the k x size weighted sums of monomials into the statistics, but for those left out. */
void gk_move_moments(const gk_expansion *expansion, double *moments, gk_statistics *sums);

#endif
