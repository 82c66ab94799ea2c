/* One family that competes for a fit. */
#ifndef GK_CANDIDATE_H
#define GK_CANDIDATE_H

#include "fit/plan.h"
#include "fit/search/search.h"

typedef enum {
  GK_FITTED,
  GK_FEW_DISTINCT_ROWS,
  GK_FEW_ROWS,
  GK_STOPPED_EARLY, /* during EM on all the rows */
  GK_BEHIND,        /* before that, so that it has only its figures on the sample */
  GK_RULED_OUT,     /* by the likelihoods of other candidates */
  GK_CANDIDATE_STATE_COUNT
} gk_candidate_state;

/* How a start does on the sample's true rows. The first four are per row. */
typedef struct {
  double loglik, icl_penalty;
  double score;    /* the objective, less the penalty on small components */
  double tie_gain; /* the score's lead over that on the smoothed rows */
  bool narrow;     /* enough to gain from the ties */
  double rows_passed;
} gk_sample_figures;

typedef struct {
  gk_candidate_state state;
  gk_rules rules;
  gk_mixture start; /* k is 0 if it has none */
  gk_sample_figures on_sample;
  double tie_penalty; /* the part of its tie gain that does not count */
  gk_em em;           /* of the last run, if it gets one */
  gk_start_count starts;
  double rows_passed; /* before that run */
} gk_candidate;

static inline bool gk_has_model(gk_candidate_state state) {
  return state == GK_FITTED || state == GK_STOPPED_EARLY;
}

static inline bool gk_is_running(const gk_candidate *candidate) {
  return candidate->state == GK_FITTED && !candidate->em.done;
}

bool gk_same_row(const gk_rows *rows, size_t a, size_t b);

/* Counts distinct rows, up to `enough`. */
gmmkl_status gk_count_distinct(gmmkl_context *ctx, const gk_rows *rows, size_t enough,
                               size_t *count);

/* The fewest rows that leave every covariance regular; 0 where a collapsed one is accepted. */
size_t gk_rows_needed(const gk_rules *rules, size_t d);

static inline gk_effort gk_effort_of(const gk_fit_plan *plan, uint64_t seed) {
  return (gk_effort){plan->starts, plan->quick ? GK_QUICK_SEARCH : GK_WHOLE_SEARCH,
                     plan->stopping.max_iter, plan->stopping.tol, .seed = seed};
}

/* Adds what depends on the columns. All components get the same floors; gk_set_component_rules()
 * gives each its own. */
gk_rules gk_with_floors(gk_rules rules, const gk_columns *columns);

/* Writes the start that the options give. `rows` are those of any labels. */
gmmkl_status gk_given_start(gmmkl_context *ctx, const gk_fit_plan *plan, const gk_rules *rules,
                            const gk_columns *columns, gk_variables variables, const gk_rows *rows,
                            gk_mixture *start);

#endif
