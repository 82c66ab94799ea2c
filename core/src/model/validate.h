/* Messages about a model's faults. */
#ifndef GK_VALIDATE_H
#define GK_VALIDATE_H

#include "base/memory.h"
#include "base/text.h"

/* Fails with GMMKL_BAD_MODEL, and says which model is meant if it has a label. */
gmmkl_status gk_fail_model(gmmkl_context *ctx, const char *label, const char *format, ...)
    GK_PRINTF(3);

/* gk_prepare()'s checks, for a call that has no use for the factors. */
gmmkl_status gk_check_model(gmmkl_context *ctx, const gmmkl_model *model);

/* Checks a model that came from outside, and replaces its parameters by copies whose weights sum to
 * 1 and whose covariances are symmetric. Frees all else that was allocated since `mark`. */
gmmkl_status gk_settle_model(gmmkl_context *ctx, gk_mark mark, gmmkl_model *model);

#endif
