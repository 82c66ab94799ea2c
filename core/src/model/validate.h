/* Messages about a model's faults. */
#ifndef GK_VALIDATE_H
#define GK_VALIDATE_H

#include "base/text.h"

/* Fails with GMMKL_BAD_MODEL, and says which model is meant if it has a label. */
gmmkl_status gk_fail_model(gmmkl_context *ctx, const char *label, gk_text fault);

#endif
