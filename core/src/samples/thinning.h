/* The mean of few rows varies more than that of many, so subjects of unequal size are not
 * exchangeable between groups. */
#ifndef GK_THINNING_H
#define GK_THINNING_H

#include "samples/units.h"

/* Equal sizes make any test exact. For one that is studentised it is enough that all groups have
 * the same sizes among their subjects, and then one small subject costs little. */
typedef enum { GK_EQUAL_SIZES, GK_MATCHED_SIZES } gk_thinning;

/* Sets random rows' weights to 0, and gives all units the same mass. */
gmmkl_status gk_thin_visits(gmmkl_context *ctx, const gk_pool *pool, gk_thinning thinning,
                            gk_units *units);

#endif
