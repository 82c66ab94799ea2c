/* Many splits and merges at once.
 *
 * A start for a large mixture is wrong in many places: two components share a cluster here, and one
 * covers two there. Other starts are as wrong elsewhere, and single moves mend one place for each
 * run of EM. But each place can be judged on its own few rows. */
#ifndef GK_REGROUP_H
#define GK_REGROUP_H

#include "fit/data/columns.h"

typedef struct {
  const gk_sample *sample;
  const gk_columns *columns;
  const gk_rules *rules; /* with the same floors for all components */
  bool more_rows_follow; /* more rows are to come, which may bear out a split that these cannot */
  uint64_t seed;
} gk_regrouping;

/* Writes `fit` with every merge and split that together promise a gain, and counts those pairs. */
gmmkl_status gk_regroup(gmmkl_context *ctx, const gk_regrouping *how, const gk_mixture *fit,
                        gk_mixture *start, size_t *changes);

#endif
