/* Cross-fitting: each group's rows in folds, with the fits that did not see them. */
#ifndef GK_FOLDS_H
#define GK_FOLDS_H

#include "compare/resample.h"

enum { GK_FOLDS = 5 };

typedef struct {
  gk_rows held;
  gk_mixture fit;  /* of the other folds, with every component of the pooled fit */
  gk_mixture bare; /* the same, without the components that those rows do not need */
  bool trimmed;    /* the two differ */
} gk_fold;

/* Gives GK_FOLDS folds for each group in turn. */
gmmkl_status gk_fit_folds(gmmkl_context *ctx, const gk_pool *pool, const gk_refit *pooled,
                          const gk_fold **folds);

#endif
