/* The last steps in making a model from others. */
#ifndef GK_DERIVED_H
#define GK_DERIVED_H

#include "model/mixture.h"

/* The weights of `m` hold logarithms. Turns them into weights that sum to 1, and gives the
 * logarithm of what they summed to. False if that, or a mean, is beyond the range of numbers. */
bool gk_weigh_by_logs(gk_mixture *m, double *log_sum);

bool gk_means_are_finite(const gk_mixture *m);

/* A model that views `m`. `names` and `collapsed` may be NULL. */
gmmkl_status gk_hand_over(gmmkl_context *ctx, const gk_mixture *m, const char *const *names,
                          const bool *collapsed, const gmmkl_model **result);

#endif
