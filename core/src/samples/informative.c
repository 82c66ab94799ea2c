/* Where heavy rows lie together, a sample that chances to lack them errs there, and shows no
 * variance for it. The weight that counts is then the heavy rows' own, not the mean one. */
#include "samples/informative.h"

#include <math.h>

/* The sample understates its heavy rows' weight too. This brought the size from 14% to 5%,
 * for weights that undo a shift of 0.8 sd in 150 rows. */
static const double SAFETY = 2.4;

enum { BINS = 8 };

/* The share of the weights' variance that lies between a column's bins, beyond chance. */
static double explained_by(const gk_pool_column *column, const uint32_t *codes, gk_pool_rows rows,
                           size_t from, size_t to, const double *powers) {
  double counts[BINS] = {0}, sums[BINS] = {0}, between = 0, used = 0;
  for (size_t i = from; i < to; i++) {
    const uint32_t code = codes[gk_pool_row(rows, i)];
    const size_t bin = column->count <= BINS ? code : (size_t)(column->ranks[code] * BINS);
    counts[bin]++;
    sums[bin] += rows.weights[i] - powers[1] / powers[0];
  }
  for (size_t bin = 0; bin < BINS; bin++) {
    used += counts[bin] > 0;
    between += sums[bin] * sums[bin] / fmax(1, counts[bin]);
  }
  return between / (powers[2] - powers[1] * powers[1] / powers[0]) - (used - 1) / powers[0];
}

double gk_unseen_variance(const gk_pool *pool, const uint32_t *codes, gk_grouped_rows grouped) {
  if (!pool->weighted || pool->counted || pool->kind == GK_SUBJECTS) return 1;
  double shown = 0, unseen = 0;
  for (const size_t *from = grouped.starts; from < grouped.starts + grouped.groups; from++) {
    double powers[4] = {0}, explained = 0;
    for (size_t i = from[0]; i < from[1]; i++)
      for (size_t order = 0; order < 4; order++)
        powers[order] += pow(grouped.rows.weights[i], (double)order);
    const double excess = powers[3] * powers[1] / (powers[2] * powers[2]) - 1;
    for (size_t j = 0; excess > 1e-6 && j < pool->d; j++)
      explained += explained_by(&pool->columns[j], gk_codes_of(pool, codes, j), grouped.rows,
                                from[0], from[1], powers);
    shown += 1 / powers[1];
    unseen += SAFETY * fmin(1, fmax(0, explained)) * excess / powers[1];
  }
  return 1 + unseen / shown;
}
