/* Rows that are surely not noise. k-means gives its centres to the farthest rows, and so the starts
 * of a fit with noise need to be made without them. */
#ifndef GK_DENSE_ROWS_H
#define GK_DENSE_ROWS_H

#include "fit/search/scaled_rows.h"

/* Cuts the rows in two by the distance to their nearest neighbours, as Byers and Raftery's cleaning
 * does, and gives the denser part. `dense` borrows the data. */
gmmkl_status gk_find_dense_rows(gmmkl_context *ctx, const gk_scaled_rows *points, gk_rows *dense);

#endif
