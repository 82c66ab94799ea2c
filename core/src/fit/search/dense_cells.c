#include "fit/search/dense_cells.h"

#include <math.h>

#include "base/memory.h"
#include "kernels/normal.h"

enum { MOST_ROWS = 32, FEWEST_ROWS = 8 };

/* Cells of Gaussian rows reach about 1.5 by chance. */
static const double LEAST_LOG_CONTRAST = 2;

void gk_cell_moments(const gk_rows *rows, const size_t *members, size_t count, size_t j,
                     double *mean, double *variance) {
  const double origin = gk_value_at(rows, members[0], j);
  double sum = 0, squares = 0;
  for (size_t i = 0; i < count; i++) {
    const double z = gk_value_at(rows, members[i], j) - origin;
    sum += z;
    squares += z * z;
  }
  sum /= (double)count;
  *mean = origin + sum;
  *variance = fmax(0, squares / (double)count - sum * sum);
}

/* Rates the cell, and returns where its second half begins, or 0 if it stays whole. */
static size_t cut_cell(const gk_sample *sample, const gk_columns *columns, size_t *members,
                       gk_cell *cell) {
  const size_t count = cell->to - cell->from;
  size_t widest = 0, front = 0;
  double most = 0, cut = 0, log_det = 0;
  for (size_t j = 0; j < columns->d; j++) {
    double mean = 0, variance = 0;
    gk_cell_moments(&sample->rows, members, count, j, &mean, &variance);
    log_det += log(fmax(variance, columns->least[GK_DIAGONAL][j])) + GK_LOG_2PI + 1;
    const double width = sqrt(variance) / columns->each[j].width;
    if (width <= most) continue;
    most = width;
    widest = j;
    cut = mean;
  }
  cell->share = 0;
  for (size_t i = 0; i < count; i++) {
    const size_t member = members[i];
    cell->share += gk_weight_at(&sample->rows, member) / sample->total;
    if (gk_value_at(&sample->rows, member, widest) >= cut) continue;
    members[i] = members[front];
    members[front++] = member;
  }
  cell->log_density = log(cell->share) - 0.5 * log_det;
  return count > MOST_ROWS && most > 0 && front < count ? front : 0;
}

gmmkl_status gk_cut_into_cells(gmmkl_context *ctx, const gk_sample *sample,
                               const gk_columns *columns, gk_cells *cells) {
  const size_t n = sample->rows.complete;
  *cells = (gk_cells){.members = GK_NEW(ctx, size_t, n)};
  cells->each = GK_NEW(ctx, gk_cell, n / FEWEST_ROWS + 1);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) cells->members[i] = i;
  if (n >= FEWEST_ROWS) cells->each[cells->count++].to = n;
  for (size_t at = 0; at < cells->count;) {
    gk_cell *cell = &cells->each[at];
    GK_TRY(gk_poll(ctx, 8 * (double)((cell->to - cell->from) * columns->d)));
    const size_t middle = cell->from + cut_cell(sample, columns, cells->members + cell->from, cell);
    if (middle == cell->from) {
      at++;
    } else if (middle - cell->from < FEWEST_ROWS) {
      cell->from = middle;
    } else {
      if (cell->to - middle >= FEWEST_ROWS)
        cells->each[cells->count++] = (gk_cell){.from = middle, .to = cell->to};
      cell->to = middle;
    }
  }
  return GMMKL_OK;
}

const gk_cell *gk_densest_cell(const gk_cells *cells, const double *log_density) {
  const gk_cell *best = NULL;
  double most = 0;
  for (const gk_cell *cell = cells->each; cell < cells->each + cells->count; cell++) {
    double expected = -INFINITY;
    for (size_t i = cell->from; i < cell->to; i++)
      expected = fmax(expected, log_density[cells->members[i]]);
    const double gain = cell->share * (cell->log_density - expected - LEAST_LOG_CONTRAST);
    if (gain <= most) continue;
    most = gain;
    best = cell;
  }
  return best;
}
