/* The posteriors of a mixture's Gaussians, a stretch of rows at a time:
 *
 *   for (gk_posteriors p = {rows, .m = m}; gk_next_posteriors(ctx, &p);) ...
 */
#ifndef GK_POSTERIORS_H
#define GK_POSTERIORS_H

#include "fit/data/rows.h"
#include "kernels/kernels.h"
#include "model/mixture.h"

typedef struct {
  const gk_rows *rows;
  const gk_mixture *m;
  size_t from, count;
  double *each; /* component c's at c * count */
  double *weights;
  size_t *index;
} gk_posteriors;

/* False after the last stretch, and on a failure. */
bool gk_next_posteriors(gmmkl_context *ctx, gk_posteriors *p);

#endif
