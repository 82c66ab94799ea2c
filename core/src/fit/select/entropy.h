#ifndef GK_SELECT_ENTROPY_H
#define GK_SELECT_ENTROPY_H

#include "fit/data/rows.h"
#include "model/mixture.h"

/* One less the mean entropy of the rows' posteriors over its largest value, as latent-profile
 * analyses report it: 1 if every row is sure of its component. */
gmmkl_status gk_classification_entropy(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *m,
                                       double *entropy);

#endif
