/* The measures other than KL. Each has a file, and a row in table.c. Those with bounds are given a
 * pair that gk_simplify() has seen. */
#ifndef GK_MEASURES_H
#define GK_MEASURES_H

#include "divergence/pair/pair.h"

gk_estimator gk_js, gk_sqrt_js, gk_cauchy_schwarz, gk_l2, gk_hellinger, gk_bhattacharyya, gk_mw2,
    gk_tv;
gk_bounder gk_js_bounds, gk_squared_hellinger_bounds, gk_bhattacharyya_bounds, gk_tv_bounds;

#endif
