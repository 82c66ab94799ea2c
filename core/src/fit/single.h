/* One Gaussian on complete rows, whose maximum needs no search and one pass. */
#ifndef GK_SINGLE_H
#define GK_SINGLE_H

#include "fit/em/em.h"

/* Writes `em` as a run that has ended on the maximum, without the room for further steps. If the
 * covariance is so near singular that only the rows can tell its likelihood, the run is not done.
 */
gmmkl_status gk_solve_single(gmmkl_context *ctx, const gk_rows *rows, const gk_rules *rules,
                             gk_em *em);

#endif
