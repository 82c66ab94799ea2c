#ifndef GK_DISTRIBUTION_H
#define GK_DISTRIBUTION_H

#include "model/mixture.h"

/* gk_prepare() for a model that must have one variable. */
gmmkl_status gk_prepare_line(gmmkl_context *ctx, const gmmkl_model *model, gk_mixture *m);

#endif
