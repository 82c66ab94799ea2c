/* One pass over the rows: the E-step and the M-step's sums, fused, a block at a time. */
#ifndef GK_ESTEP_H
#define GK_ESTEP_H

#include "fit/data/rows.h"
#include "fit/family/statistics.h"

typedef struct gk_pass gk_pass;

/* Room for passes over these rows, by mixtures of this shape. */
gmmkl_status gk_pass_new(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *shape,
                         gk_pass **pass);

/* From this many components on, a row has weight in few of them, so that shortlists pay. And a
 * start is seldom right everywhere, so that regrouping does more than further starts. */
enum { GK_MANY_COMPONENTS = 12 };

/* gk_pass_new(), with room for any shortlists (shortlist.h). */
gmmkl_status gk_listing_pass_new(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *shape,
                                 gk_pass **pass);

/* Later runs look only at the pairs of row and component that matter under `m`. It
 * allocates, so release no mark that was made after the pass while the pass is in use. */
gmmkl_status gk_pass_list(gmmkl_context *ctx, gk_pass *pass, const gk_mixture *m);

/* The share of all pairs that a run looks at: exactly 1 if nothing is listed. */
double gk_listed_share(const gk_pass *pass);

/* The statistics stay valid until the next run. */
gmmkl_status gk_pass_run(gmmkl_context *ctx, gk_pass *pass, const gk_mixture *m,
                         const gk_statistics **sums);

/* Adds a single pass to `sums`. */
gmmkl_status gk_add_pass(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *m,
                         gk_statistics *sums);

/* Roughly the operations that a pass spends on each row. */
static inline double gk_row_cost(size_t k, size_t d, bool diagonal) {
  return (double)(k * ((diagonal ? 4 * d : d * (d + 4)) + 30));
}

#endif
