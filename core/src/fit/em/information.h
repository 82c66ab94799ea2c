/* What a sample says about a mixture's information, by the outer products of its rows' scores, as
 * in Berndt, Hall, Hall and Hausman (1974). Unlike a Hessian's, their relative error is small even
 * in the flattest directions. Scores u are in standard coordinates. */
#ifndef GK_INFORMATION_H
#define GK_INFORMATION_H

#include "fit/data/rows.h"
#include "fit/em/parameters.h"

/* With r the posterior: `observed` is F, the mean outer product of all the components' r u, and
 * `complete` is C, each component's mean of r u u'. The lower triangles are set. Incomplete rows
 * are left out. */
gmmkl_status gk_estimate_information(gmmkl_context *ctx, const gk_rows *sample, const gk_mixture *m,
                                     double *observed, double *complete);

#endif
