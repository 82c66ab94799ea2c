/* Components that owe their likelihood to a floor or to a handful of rows. */
#ifndef GK_DEGENERACY_H
#define GK_DEGENERACY_H

#include "fit/data/columns.h"

/* For a mixture fitted to `rows` rows. `spikes` marks each component that is a point mass, or is
 * flat in a direction where the data are not; it may be NULL. `unearned` receives the
 * log-likelihood per row that should not count when fits are compared. */
gmmkl_status gk_inspect_spikes(gmmkl_context *ctx, const gk_columns *columns, const gk_rules *rules,
                               const gk_mixture *m, double rows, bool *spikes, double *unearned);

#endif
