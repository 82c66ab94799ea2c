/* The divergences between the populations behind a pool of two samples. */
#ifndef GK_ESTIMATE_H
#define GK_ESTIMATE_H

#include "ratio/interval.h"
#include "ratio/log_ratios.h"

/* Each half of a sample needs two rows. */
enum { GK_FEWEST_COMPARED = 4 };

/* `chosen` is the pool's own fit, or NULL. */
gmmkl_status gk_estimate_divergences(gmmkl_context *ctx, const gk_pool *pool,
                                     const gk_refit *chosen, double level,
                                     gk_interval intervals[GK_MEASURES]);

#endif
