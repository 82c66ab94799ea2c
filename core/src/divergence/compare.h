/* Comparing two mixtures, for the public calls and for the analyses.
 *
 *   gk_plan_from(ctx, options, 0, &plan);                 // once
 *   gk_compare_models(ctx, &plan, &f, &g, seed, &out);    // in any task
 *   gk_tally_add(&tally, &plan, &out);                    // then, on the calling thread,
 *   gk_warn_tally(ctx, &plan, &tally); */
#ifndef GK_COMPARE_H
#define GK_COMPARE_H

#include "divergence/pair/pair.h"

typedef enum { GK_FORMULA, GK_ACCURATE, GK_PLAIN } gk_approach;

typedef struct {
  const char *name;
  gk_estimator *kl;
  gk_approach approach;
  unsigned own_costs; /* a bit per gk_cost whose own blend it uses */
} gk_method;

typedef struct {
  const char *name;
  gk_estimator *estimator; /* NULL for a sum of KLs, which takes any method */
  gk_bounder *bounds;      /* NULL if it is exact. If not, it depends on f / g alone */
  double ceiling;          /* 0 if there is none */
  unsigned own_costs;
  bool symmetric;
  bool root;   /* `bounds` are those of its square */
  bool metric; /* it grows in proportion to a small change, where the others grow as its square */
  bool always_integrated; /* even two Gaussians have no closed form */
} gk_measure;

typedef struct {
  const gk_measure *measure;
  const gk_method *method;
  size_t draws;
  double tol;
} gk_plan;

/* Reads the measure (KL if the job has none), the method at `index` (auto if it has none), and the
 * draws and tolerance. Refuses unknown names, and a method that the measure does not take. */
gmmkl_status gk_plan_from(gmmkl_context *ctx, const gmmkl_options *options, size_t index,
                          gk_plan *plan);

/* Jeffreys' divergence is KL both ways. */
static inline bool gk_both_ways(const gk_plan *plan) {
  return plan->measure->symmetric && !plan->measure->estimator;
}

/* Whether comparing mixtures of d variables and at most k components can take random draws. */
bool gk_may_draw(const gk_plan *plan, size_t d, size_t k);

/* A pair with the plan's settings, and no sides yet. */
gk_pair gk_pair_for(const gk_plan *plan, gk_lazy_seed *seed);

/* These never warn, and leave nothing allocated. The second does one direction of Jeffreys'. */
gmmkl_status gk_compare(gmmkl_context *ctx, const gk_plan *plan, const gk_pair *pair,
                        gk_outcome *out);
gmmkl_status gk_compare_one_way(gmmkl_context *ctx, const gk_plan *plan, const gk_pair *pair,
                                gk_outcome *out);
gmmkl_status gk_compare_models(gmmkl_context *ctx, const gk_plan *plan, const gmmkl_model *f,
                               const gmmkl_model *g, uint64_t seed, gk_outcome *out);

gmmkl_status gk_find_bounds(gmmkl_context *ctx, const gk_plan *plan, const gk_pair *pair,
                            gk_bounds *bounds);

/* Checks two models, and makes them the pair's sides, with g's variables matched to f's. */
gmmkl_status gk_set_sides(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                          gk_pair *pair);

/* What there is to warn about. Start from all zeros. */
typedef struct {
  size_t count, capped, negative, at_ceiling, floored;
  double worst_error; /* the largest standard error of a capped estimate, relative to it */
} gk_tally;

void gk_tally_add(gk_tally *tally, const gk_plan *plan, const gk_outcome *outcome);

/* Gives at most one warning of each kind. */
void gk_warn_tally(gmmkl_context *ctx, const gk_plan *plan, const gk_tally *tally);

/* One warning for all the models that have a collapsed component of some weight. It is due
 * when an outcome is `floored`. */
void gk_warn_collapsed(gmmkl_context *ctx, const gmmkl_model *const *models, size_t count);

#endif
