/* Control variates for one source: functions of a draw whose mean is known, fitted to the integrand
 * on a pilot block and then subtracted from it. They are the log densities of the components that
 * matter there, which are computed anyway, and one squared log ratio, which is nearly all of a
 * balanced integrand when the mixtures are close. */
#ifndef GK_CONTROLS_H
#define GK_CONTROLS_H

#include "divergence/integrate/block.h"

enum { GK_TERMS_PER_MIXTURE = 8, GK_MOST_CONTROLS = 2 * GK_TERMS_PER_MIXTURE + 2 };

/* Control 0 is the constant, and control 1 is the square. */
typedef struct {
  size_t count;
  size_t terms[GK_MOST_CONTROLS]; /* components of f, and then of g, counted together */
  double means[GK_MOST_CONTROLS];
  size_t squared[2]; /* the two controls whose difference is squared */
} gk_controls;

typedef struct {
  double coefficients[GK_MOST_CONTROLS]; /* the first is the pilot's estimate of E[y] */
  double sd;                             /* of what the fit leaves */
  double largest;                        /* of y in the pilot */
  double raw_sd;                         /* of y itself */
} gk_regression;

/* Chooses the controls from an evaluated pilot block, and fits each of `count` integrands. */
gmmkl_status gk_fit_controls(gmmkl_context *ctx, const gk_draw_source *source,
                             gk_block_space *space, size_t count, const double *const *y,
                             gk_controls *controls, gk_regression *fits);

/* out = (point's weight) (y - fit), for an evaluated block. Its mean is E[y] - coefficients[0]. */
void gk_residuals(const gk_controls *controls, const gk_regression *fit, gk_block_space *space,
                  const double *y, double *out);

#endif
