/* Shortlists: for a stretch of complete rows, the rows in which each component has any weight.
 *
 * In a large mixture a row has weight in only a few components. EM on those pairs alone maximises a
 * lower bound on the likelihood, which is tight while the mixture stays near the one that made the
 * lists (Neal and Hinton's sparse EM). */
#ifndef GK_SHORTLIST_H
#define GK_SHORTLIST_H

#include "fit/data/rows.h"
#include "fit/family/statistics.h"

typedef struct {
  size_t from, count; /* of the rows */
  bool listed;        /* false if the pairs are too many to save time */
  uint32_t *starts;   /* k + 1 places in `members` */
  uint16_t *members;  /* rows, counted from `from` */
} gk_shortlist;

/* Component c's part of the statistics. */
static inline gk_sums gk_sums_of(const gk_statistics *sums, size_t c, const double *centre) {
  return (gk_sums){centre, sums->counts + c, sums->first + c * sums->stride,
                   sums->second + c * sums->cells};
}

/* One thread's room. */
typedef struct gk_list_space gk_list_space;

/* The most rows in a stretch. */
size_t gk_shortlist_rows(const gk_mixture *shape);

gmmkl_status gk_list_space_new(gmmkl_context *ctx, const gk_mixture *shape, gk_list_space **space);

/* Takes the log terms of a stretch's blocks in order, `at` rows into it. False as soon as the lists
 * are too long. */
bool gk_shortlist_block(gk_list_space *space, const gk_mixture *m, const double *terms, size_t at,
                        size_t count);

/* Makes the lists after the last block. The first time, it allocates them. */
gmmkl_status gk_shortlist_finish(gmmkl_context *ctx, const gk_list_space *space, size_t k,
                                 gk_shortlist *list);

/* Adds the listed pairs' statistics. `centres` and `scales` are the means and, if diagonal, the
 * whiteners, in rows of gk_stride(d). */
gmmkl_status gk_add_listed(gmmkl_context *ctx, gk_list_space *space, const gk_rows *rows,
                           const gk_mixture *m, const double *centres, const double *scales,
                           const gk_shortlist *list, gk_statistics *sums);

#endif
