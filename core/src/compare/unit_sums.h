/* What a permutation test needs of the rows: the sums of features over each unit. */
#ifndef GK_UNIT_SUMS_H
#define GK_UNIT_SUMS_H

#include "ratio/features.h"
#include "samples/units.h"

/* Further lines, which two groups are compared in. */
typedef struct {
  size_t gappy_count, paired_count;
  const size_t *gappy;          /* the columns whose gaps are counted */
  const size_t *paired;         /* the columns whose scores are multiplied in pairs, */
  const double *means, *scales; /* once standardised within each group, by these */
} gk_extra_lines;

typedef struct {
  const gk_units *units;
  size_t lines;   /* the features, the gaps, and the lower triangle of the pairs */
  double *values; /* a line has a sum for each unit */
  double *masses; /* each unit's weight */
  size_t removed;
  double *regressors; /* so many orthonormal lines, which adjusting has taken out of all others */
} gk_unit_sums;

gmmkl_status gk_sum_over_units(gmmkl_context *ctx, const gk_features *features,
                               const gk_extra_lines *extra, const gk_units *units,
                               gk_unit_sums *sums);

/* Leaves what is explained neither by the cells, the given columns, nor the fitting of a model. */
gmmkl_status gk_adjust_sums(gmmkl_context *ctx, const gk_features *features, gk_unit_sums *sums);

/* Replaces more lines than there are units by as many as those, with the same inner products
 * between the units. */
gmmkl_status gk_condense_lines(gmmkl_context *ctx, size_t units, double *lines, size_t *count);

#endif
