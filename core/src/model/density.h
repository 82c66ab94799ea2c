#ifndef GK_DENSITY_H
#define GK_DENSITY_H

#include "gmmkl/distribution.h"
#include "model/mixture.h"

typedef gmmkl_evaluation gk_evaluation;

/* The data's columns are the mixture's variables. Rows may be incomplete. Only the Gaussians count,
 * whatever noise the mixture has. */
gmmkl_status gk_evaluate(gmmkl_context *ctx, const gk_mixture *m, const gmmkl_data *data,
                         gk_evaluation out);

#endif
