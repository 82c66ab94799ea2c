/* A quick mixture of pooled rows. It only supplies features, so it need not be the best. */
#ifndef GK_ROUGH_FIT_H
#define GK_ROUGH_FIT_H

#include "fit/search/scaled_rows.h"
#include "ratio/features.h"

/* Sets the Gaussian and any mixture, from a sample of standardised coordinates. `labels` are those
 * of its rows, if the components are given as a partition. */
gmmkl_status gk_fit_roughly(gmmkl_context *ctx, const gk_scaled_rows *sample,
                            const gk_components *components, uint32_t *labels,
                            gk_features *features);

#endif
