/* Places where the rows are far denser than around them. EM does not find a point mass, or a very
 * narrow cluster inside a wide one, unless it starts there. */
#ifndef GK_DENSE_CELLS_H
#define GK_DENSE_CELLS_H

#include "fit/data/columns.h"

/* A few neighbouring rows. */
typedef struct {
  size_t from, to;    /* in `members` */
  double share;       /* of the sample's weight */
  double log_density; /* that a Gaussian on them gives them */
} gk_cell;

typedef struct {
  size_t count;
  gk_cell *each;
  size_t *members;
} gk_cells;

/* Halves the complete rows across their widest column, again and again. */
gmmkl_status gk_cut_into_cells(gmmkl_context *ctx, const gk_sample *sample,
                               const gk_columns *columns, gk_cells *cells);

void gk_cell_moments(const gk_rows *rows, const size_t *members, size_t count, size_t j,
                     double *mean, double *variance);

/* The cell that a fit with these log densities of the rows explains worst, if it is far denser than
 * the fit expects; or NULL. */
const gk_cell *gk_densest_cell(const gk_cells *cells, const double *log_density);

#endif
