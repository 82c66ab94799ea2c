#ifndef GK_REPEATS_H
#define GK_REPEATS_H

#include "samples/pool.h"

/* Warns if rows seem to have been copied, as by a join: ties by chance would also occur between the
 * two samples. */
gmmkl_status gk_warn_of_repeats(gmmkl_context *ctx, const gk_pool *pool);

#endif
