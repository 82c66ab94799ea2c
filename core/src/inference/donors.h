/* Turns a model's draws into values that a column really holds.
 *
 * Each observed value is drawn afresh as if it were missing. A gap's draw has a rank among those
 * with a similar prediction, and becomes their observed value of that rank. So whatever the model
 * gets wrong about a column's shape or its regression cancels, where taking the nearest observed
 * value would shift the mean of a skewed one. */
#ifndef GK_DONORS_H
#define GK_DONORS_H

#include "fit/data/rows.h"
#include "model/mixture.h"

/* `completed` is rows x d, as gk_impute() leaves one draw from `m`. The rows are in the same order.
 * Columns with fewer than `fewest` observed values keep their draws. */
gmmkl_status gk_take_from_donors(gmmkl_context *ctx, const gk_mixture *m, const gk_rows *rows,
                                 size_t fewest, uint64_t seed, double *completed);

#endif
