/* One family that competes for a fit. */
#ifndef GK_CANDIDATE_H
#define GK_CANDIDATE_H

#include "fit/plan.h"
#include "fit/search/search.h"

typedef enum { GK_FITTED, GK_FEW_DISTINCT_ROWS, GK_FEW_ROWS, GK_GIVEN_UP } gk_fate;

typedef struct {
  gk_fate fate;
  gk_rules rules;
  gk_em em; /* unset if it could not be fitted */
  gk_start_count starts;
} gk_candidate;

static inline bool gk_has_model(gk_fate fate) { return fate == GK_FITTED || fate == GK_GIVEN_UP; }

static inline bool gk_is_running(const gk_candidate *candidate) {
  return candidate->fate == GK_FITTED && !candidate->em.done;
}

/* Counts distinct rows, up to `enough`. */
gmmkl_status gk_count_distinct(gmmkl_context *ctx, const gk_rows *rows, size_t enough,
                               size_t *count);

/* The fewest rows that leave every covariance regular; 0 where a collapsed one is accepted. */
size_t gk_rows_needed(const gk_rules *rules, size_t d);

gk_rules gk_with_floors(gk_rules rules, const gk_columns *columns);

/* Writes the start that the options give. `rows` are those of any labels. */
gmmkl_status gk_given_start(gmmkl_context *ctx, const gk_fit_plan *plan, const gk_rules *rules,
                            const gk_columns *columns, gk_variables variables, const gk_rows *rows,
                            const gk_mixture *start);

#endif
