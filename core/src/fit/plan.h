/* What the options ask of a fit. */
#ifndef GK_PLAN_H
#define GK_PLAN_H

#include "base/options.h"
#include "fit/search/search.h"

/* In the order of the option's choices. */
typedef enum { GK_BIC, GK_AIC, GK_ICL } gk_criterion;

typedef enum { GK_SEARCHED, GK_FROM_MODEL, GK_FROM_LABELS, GK_FROM_MEANS } gk_start_kind;

typedef struct {
  const gmmkl_options *options;
  size_t count;
  gk_rules *rules;  /* of each candidate, without floors */
  gk_rules largest; /* the most components, in a separate family that holds every candidate's */
  gk_stopping stopping;
  gk_criterion criterion;
  size_t starts; /* 0 for the default */
  bool quick;
  bool automatic;    /* the families are those of "auto" */
  bool open_k;       /* k was not given, so the data may call for one beyond these */
  bool extended;     /* by one such k */
  bool open_factors; /* candidates choose their number of factors; their rules here say 1 */
  size_t start_k;    /* the components that the start implies, or 0 */
  gk_start_kind start_kind;
  const uint32_t *labels; /* of the start, read like a column */
  const uint32_t *held;   /* the same for the option "labels", or NULL */
  size_t classes;         /* the components that those fill; any others follow them */
} gk_fit_plan;

gmmkl_status gk_fit_plan_new(gmmkl_context *ctx, const gmmkl_options *options, gk_fit_plan *plan);

/* The same for a job that can hold rows by the option "labels". */
gmmkl_status gk_labelled_plan_new(gmmkl_context *ctx, const gmmkl_options *options,
                                  gk_fit_plan *plan);

/* Lists the candidates again once the number of variables is known: in one variable most families
 * coincide, and "auto" leaves out those that are past the limits. */
gmmkl_status gk_plan_for_variables(gmmkl_context *ctx, gk_fit_plan *plan, size_t d);

/* Points `plan` to a copy that also has each family at that larger k, and so at most twice as many
 * candidates. */
gmmkl_status gk_extend_plan(gmmkl_context *ctx, size_t k, const gk_fit_plan **plan);

/* Reads the options "start" and "labels". */
gmmkl_status gk_read_start(gmmkl_context *ctx, gk_fit_plan *plan);

/* Checks that any labels cover the data, and gives the rows those that hold them. */
gmmkl_status gk_bind_labels(gmmkl_context *ctx, const gk_fit_plan *plan, const gmmkl_data *data,
                            gk_rows *rows);

/* The seed, which is drawn only if the fit is random. */
static inline uint64_t gk_plan_seed(gmmkl_context *ctx, const gk_fit_plan *plan) {
  return plan->start_kind == GK_SEARCHED ? gk_seed(ctx, plan->options) : 0;
}

static inline gk_effort gk_effort_of(const gk_fit_plan *plan, uint64_t seed) {
  return (gk_effort){plan->starts, plan->quick ? GK_QUICK_SEARCH : GK_WHOLE_SEARCH, plan->stopping,
                     .seed = seed};
}

#endif
