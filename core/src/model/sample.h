#ifndef GK_SAMPLE_H
#define GK_SAMPLE_H

#include "model/mixture.h"

/* `out` is rows x d, and `labels` may be NULL. The mixture's noise counts, with the label 0. */
gmmkl_status gk_draw_rows(gmmkl_context *ctx, const gk_mixture *m, size_t rows, uint64_t seed,
                          double *out, double *labels);

#endif
