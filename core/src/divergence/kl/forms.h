/* KL as an integral, in forms that have one value and very different variances. */
#ifndef GK_FORMS_H
#define GK_FORMS_H

#include "divergence/integrate/integral.h"

/* h = (f log(f/g) - f + g) / (f + g), which is never negative. KL = E_f[h] + E_g[h]. */
gk_integrand gk_balanced_kl;

/* The entropy of f's posteriors. */
gk_integrand gk_posterior_entropy;

/* The integral, by whichever form is quickest. It is not kept within the bounds. */
gmmkl_status gk_integrate_kl(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out);

#endif
