/* A component's log density is a quadratic in another's standard coordinates z, so its mean and
 * variance there have closed forms. */
#ifndef GK_QUADRATIC_H
#define GK_QUADRATIC_H

#include "divergence/integrate/near_terms.h"

/* constant - z' curvature z / 2 - slope' z. */
typedef struct {
  size_t d;
  bool diagonal;
  double *curvature; /* its lower triangle, or its diagonal */
  double *slope, *scratch;
} gk_quadratic;

/* Zero. It may be diagonal only if all the components that go into it are. */
gmmkl_status gk_quadratic_new(gmmkl_context *ctx, size_t d, bool diagonal, gk_quadratic *q);

/* Adds `sign` times the log of the term's weighted density, and returns that log's mean. */
double gk_add_log_term(gmmkl_context *ctx, const gk_draw_source *source, const gk_draw_source *term,
                       double sign, gk_quadratic *q);

double gk_quadratic_variance(const gk_quadratic *q);

#endif
