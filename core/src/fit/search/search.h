/* The search for the best of the likelihood's many maxima. */
#ifndef GK_SEARCH_H
#define GK_SEARCH_H

#include "fit/search/short_runs.h"
#include "fit/search/starts.h"

typedef enum {
  GK_WHOLE_SEARCH,
  GK_QUICK_SEARCH, /* for the many refits of a test */
  GK_FEW_STARTS,   /* and no moves */
  GK_WARM_STARTS_ONLY
} gk_depth;

typedef struct {
  size_t starts; /* 0 to let the depth and the size of the problem decide */
  gk_depth depth;
  gk_stopping stopping;
  uint64_t seed;
  const gk_mixture *const *warm_starts; /* further starts, of any family */
  size_t warm_start_count;
  const double *needed; /* or NULL; a run ends once it cannot reach this score */
} gk_effort;

/* Close enough to a maximum to tell it from the others. */
static inline gk_stopping gk_loosely(gk_stopping asked) {
  return (gk_stopping){fmax(asked.tol, 1e-6), gk_max(1, gk_min(asked.max_iter, 100))};
}

typedef struct {
  gk_solution *each; /* distinct, and the best first */
  size_t count, starts;
  gk_stopping stopping; /* by which they were reached */
  double rows_passed;
} gk_maxima;

/* How many passes over the rows fit into about a millisecond. */
double gk_cheapness(const gk_rows *rows, const gk_rules *rules);

/* The best few maxima on the sample. */
gmmkl_status gk_find_maxima(gmmkl_context *ctx, const gk_search_rows *search_rows,
                            const gk_rules *rules, gk_effort effort, gk_maxima *found);

#endif
