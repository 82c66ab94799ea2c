/* Clusters of any shape. */
#ifndef GMMKL_CLUSTERS_H
#define GMMKL_CLUSTERS_H

#include "gmmkl/inference.h"

/* Fits a mixture of many components, and joins them into `count` clusters, each a model with its
 * number of rows. The options are a fit's, but "k" is the number of clusters, and may be absent. */
gmmkl_status gmmkl_clusters(gmmkl_context *ctx, const gmmkl_data *data,
                            const gmmkl_options *options, size_t *count,
                            const gmmkl_adapted **clusters);

#endif
