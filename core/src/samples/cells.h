/* Rows that are alike in the given columns. */
#ifndef GK_CELLS_H
#define GK_CELLS_H

#include "samples/units.h"

/* Numbers each row's cell, from 0. The rows of a subject's visit or of a stretch share one. With
 * given columns, the rows get new weights. */
gmmkl_status gk_find_cells(gmmkl_context *ctx, const gk_pool *pool, const uint32_t *codes,
                           gk_grouped_rows *grouped, double **cells);

#endif
