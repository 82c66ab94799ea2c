/* From a partition of the rows to a mixture. */
#ifndef GK_FROM_LABELS_H
#define GK_FROM_LABELS_H

#include "fit/data/columns.h"

/* Gives each class's weight, mean and covariance, within the rules' family and floors. A missing
 * value counts as its class's mean. Each covariance gets `prior_rows` rows' worth of the pooled
 * one, or one row's if the class is too small to have its own. An empty class gets a weight of 0.
 */
gmmkl_status gk_mixture_from_labels(gmmkl_context *ctx, const gk_rows *rows, const uint32_t *labels,
                                    const gk_columns *columns, const gk_rules *rules,
                                    double prior_rows, gk_mixture *m);

#endif
