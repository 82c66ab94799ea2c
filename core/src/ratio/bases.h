/* The fits of the pooled rows from which both samples are refitted. They see no labels, so a
 * permutation of the labels may keep them. */
#ifndef GK_BASES_H
#define GK_BASES_H

#include "compare/resample.h"

/* The criterion's number of components suits the pooled rows, but may be too few for what sets the
 * samples apart. So the next two are used as well, and their spread counts as uncertainty. */
enum { GK_MOST_BASES = 3 };

/* Each side's fit is drawn towards the base by this many rows a component. That keeps it regular,
 * and keeps a component alive where only the other side has rows. With 2, the bias at a KL of 3
 * was two to three times as large; with 1, the noise between equal populations is up to 15% more.
 */
#define GK_BASE_ROWS 1.0

typedef struct {
  gk_pool pool; /* its columns are transformed, if that fits better */
  size_t count;
  gk_refit each[GK_MOST_BASES];
} gk_bases;

/* Fits some of the rows from a base. */
gmmkl_status gk_refit_from_base(gmmkl_context *ctx, const gk_refit *base, const gk_rows *rows,
                                gk_stopping stopping, gk_mixture *fit);

/* `chosen` is the pool's own fit, or NULL to make a quicker one. */
gmmkl_status gk_find_bases(gmmkl_context *ctx, const gk_pool *pool, const gk_refit *chosen,
                           gk_bases *bases);

#endif
