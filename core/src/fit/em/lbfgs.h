/* Quasi-Newton acceleration of EM.
 *
 * An EM step r is, to first order, the gradient g of the log-likelihood per row times the inverse
 * of the complete-data information. So g comes free from r, and limited-memory BFGS can run with EM
 * as its preconditioner, as in Jamshidian and Jennrich's QN2. Unlike extrapolation to a fixed
 * point, it moves away from saddles, and it ignores the columns' units. */
#ifndef GK_LBFGS_H
#define GK_LBFGS_H

#include "fit/em/scoring.h"

typedef struct gk_accelerator gk_accelerator;

gmmkl_status gk_accelerator_new(gmmkl_context *ctx, const gk_rules *rules, const gk_mixture *shape,
                                gk_accelerator **accelerator);
void gk_accelerator_reset(gk_accelerator *accelerator);

/* Learns from an accepted mixture and the EM step from it, which leads to `plain`. Unless `guide`
 * is NULL, it takes over as the preconditioner. */
gmmkl_status gk_accelerator_observe(gmmkl_context *ctx, gk_accelerator *accelerator,
                                    const gk_mixture *current, const gk_mixture *plain,
                                    gk_guide *guide);

/* Tries to write a valid mixture beyond `plain`, at `fraction` of the quasi-Newton step. */
gmmkl_status gk_accelerator_leap(gmmkl_context *ctx, gk_accelerator *accelerator,
                                 const gk_rules *rules, const gk_mixture *plain, double fraction,
                                 gk_mixture *leap, bool *found);

#endif
