/* The measured columns of some rows, described on their own scales. */
#ifndef GK_MOMENTS_H
#define GK_MOMENTS_H

#include "ratio/features.h"

/* How many sub-populations the rows show. */
static inline size_t gk_populations(const gk_features *features) {
  return features->one_population || features->k == 0 ? 1 : features->k;
}

/* Gives each row's posterior for each of those, row after row. */
gmmkl_status gk_posteriors_of(gmmkl_context *ctx, const gk_features *features, gk_pool_rows rows,
                              double **posteriors);

/* Fills and factors `m`, which has its shape. With one component, `posteriors` may be NULL. Unless
 * `prior` is NULL, each of its components adds one row. */
gmmkl_status gk_moments_of(gmmkl_context *ctx, const gk_features *features, gk_pool_rows rows,
                           const double *posteriors, const gk_mixture *prior, gk_mixture *m);

#endif
