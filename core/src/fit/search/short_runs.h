/* Short runs of EM that compete. */
#ifndef GK_SHORT_RUNS_H
#define GK_SHORT_RUNS_H

#include "fit/data/columns.h"
#include "fit/em/em.h"

/* A run is looked at every few iterations, and must be on course to pass the best in a few looks.
 */
enum { GK_LOOK_EVERY = 4, GK_LOOKS_TO_CATCH_UP = 10 };

typedef struct {
  double loglik, icl_penalty;
  double score; /* the objective, less the penalty on small components */
} gk_figures;

/* Those of a run's current mixture, per row. Its rows weigh `total`. */
gmmkl_status gk_figures_of(gmmkl_context *ctx, const gk_columns *columns, const gk_em *em,
                           double total, gk_figures *per_row);

typedef struct {
  gk_mixture mixture;
  gk_figures per_row;
  size_t passes; /* in its last run */
  size_t starts; /* that led here */
} gk_solution;

/* Writes the start of run number `index`. */
typedef gmmkl_status (*gk_starter)(gmmkl_context *ctx, const void *source, size_t index,
                                   gk_mixture *start);

typedef struct {
  const gk_columns *columns;
  const gk_rules *rules;
  const gk_sample *sample;
  gk_stopping stopping;
  gk_starter starter; /* NULL to go on from where the solutions are */
  const void *source;
  const gk_solution *incumbent; /* or NULL; a run ends once it joins this, or cannot catch up */
  const double *needed;         /* or NULL; and once it cannot reach this score */
} gk_short_runs;

/* Sorts them, best first, and joins those that reached the same maximum; `count` falls to the
 * number of distinct ones. */
void gk_rank_solutions(gk_solution *solutions, size_t *count);

/* Runs them in parallel, ranks them, and adds to `rows_passed`. */
gmmkl_status gk_make_short_runs(gmmkl_context *ctx, const gk_short_runs *runs,
                                gk_solution *solutions, size_t *count, double *rows_passed);

/* Whether two mixtures have all but the same components, in any order. */
bool gk_same_maximum(const gk_mixture *a, const gk_mixture *b);

#endif
