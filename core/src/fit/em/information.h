/* What a sample says about a mixture's information, by the outer products of its rows' scores, as
 * in Berndt, Hall, Hall and Hausman (1974). Unlike a Hessian's, their relative error is small even
 * in the flattest directions.
 *
 * With y = whitener (x - mean), a row that belongs to a component of weight w has the score
 *
 *   u = (1;  for each i:  y_i,  (y_i^2 - 1) / sqrt(2),  y_i y_j for j < i) / sqrt(w)
 *
 * in that component's standard coordinates, where the model expects u u' to average I. */
#ifndef GK_INFORMATION_H
#define GK_INFORMATION_H

#include "fit/data/rows.h"
#include "model/mixture.h"

#define GK_ROOT_HALF 0.7071067811865476

static inline size_t gk_score_size(size_t d, bool diagonal) {
  return 1 + d + (diagonal ? d : d * (d + 1) / 2);
}

/* With r the posterior: `observed` is F, the mean outer product of all the components' r u, and
 * `complete` is C, each component's mean of r u u'. The lower triangles are set. Incomplete rows
 * are left out. */
gmmkl_status gk_estimate_information(gmmkl_context *ctx, const gk_rows *sample, const gk_mixture *m,
                                     double *observed, double *complete);

#endif
