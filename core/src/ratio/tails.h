/* Rows of one sample that lie where the other has none. */
#ifndef GK_TAILS_H
#define GK_TAILS_H

#include "ratio/divergences.h"

/* Widens the limits of the unbounded measures, for what the fit cannot have seen. */
gmmkl_status gk_allow_for_tails(gmmkl_context *ctx, const gk_features *features,
                                const gk_logistic *fit, gk_divergence *each);

gmmkl_status gk_gaussian_of(gmmkl_context *ctx, const gk_features *features, gk_pool_rows rows,
                            gk_mixture *m);

/* Labels cannot tell far from farther. Between samples that hardly overlap, a KL is therefore at
 * least that of their Gaussians. `apart` runs from 0 to 1 as that comes to hold. */
gmmkl_status gk_raise_to_gaussians(gmmkl_context *ctx, const gk_mixture *f, const gk_mixture *g,
                                   double apart, double *kl);

#endif
