/* One Gaussian on complete rows, whose maximum needs no search and one pass. */
#ifndef GK_SINGLE_H
#define GK_SINGLE_H

#include "fit/em/em.h"

/* Under `em`'s rules, writes the maximum as its current mixture, and ends the run. A covariance so
 * near singular that only the rows can tell its likelihood leaves the run unfinished. */
gmmkl_status gk_solve_single(gmmkl_context *ctx, const gk_rows *rows, gk_em *em);

#endif
