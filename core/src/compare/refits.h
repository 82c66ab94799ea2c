/* Whole fits of a pool's rows, on the columns' own scales. */
#ifndef GK_REFITS_H
#define GK_REFITS_H

#include "fit/in_memory.h"
#include "ratio/features.h"

typedef struct {
  gk_rows rows; /* all the pool's, in its order */
  gk_fit_plan plan;
  gk_columns columns; /* their steps and floors, which fits of parts share */
} gk_fitting;

/* Of the measured columns, or of all. `codes` may have gaps. */
gmmkl_status gk_prepare_fitting(gmmkl_context *ctx, const gk_pool *pool, const uint32_t *codes,
                                bool only_measured, const gmmkl_options *fit_options,
                                gk_fitting *fitting);

/* The pool's features. Their mixture is a rough one, unless the options ask more of a fit than k.
 */
gmmkl_status gk_study_features(gmmkl_context *ctx, const gk_pool *pool, gk_completed completed,
                               const gmmkl_options *fit_options, gk_features *features);

/* A fit of each group from the features' mixture, or NULL where there can be none. */
gmmkl_status gk_fit_each_group(gmmkl_context *ctx, const gk_features *features,
                               const gmmkl_options *fit_options, const gmmkl_fit **fits);

/* Clears the failure if it says only that these rows could not be fitted. */
static inline bool gk_forgive_unfitted(gmmkl_context *ctx) {
  if (ctx->status != GMMKL_CANNOT_FIT && ctx->status != GMMKL_BAD_DATA) return false;
  ctx->status = GMMKL_OK;
  return true;
}

/* The first of the options for integrals that was given, or GK_OPTION_COUNT. */
gk_option gk_integration_option(const gmmkl_options *options);
gmmkl_status gk_refuse_integration(gmmkl_context *ctx, const gmmkl_options *options,
                                   const char *job);

#endif
