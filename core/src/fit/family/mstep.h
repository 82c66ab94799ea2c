/* The M-step. */
#ifndef GK_MSTEP_H
#define GK_MSTEP_H

#include "fit/family/families.h"
#include "fit/family/objective.h"
#include "fit/family/statistics.h"

typedef struct {
  bool weights, means, covariances;
} gk_fixed;

/* All that defines a maximum, besides the rows. */
typedef struct {
  size_t k;
  const gk_family *family;
  gk_fixed fixed;
  gk_objective objective;
  gk_floors floors;
  bool noise;
  const double *noise_box; /* from gk_noise_box(), once the rows are known */
  size_t factors;          /* in each covariance of a factor family; otherwise 0 */
  gk_accuracy accuracy;
} gk_rules;

/* A covariance is regular only if it has more rows than this. */
static inline double gk_rank_of(const gk_rules *rules, const gk_mixture *m) {
  return m->diagonal ? 1 : (double)(rules->factors ? rules->factors + 1 : m->d);
}

/* Writes the factored maximiser to `next`, given sums about the means of `previous`. */
gmmkl_status gk_maximise(gmmkl_context *ctx, const gk_rules *rules, const gk_statistics *sums,
                         const gk_mixture *previous, gk_mixture *next);

/* Brings a mixture into the family and above the floors, and factors it. `near` is as in
 * gk_projection. */
gmmkl_status gk_settle_near(gmmkl_context *ctx, const gk_rules *rules, const gk_mixture *near,
                            gk_mixture *m);

static inline gmmkl_status gk_settle(gmmkl_context *ctx, const gk_rules *rules, gk_mixture *m) {
  return gk_settle_near(ctx, rules, NULL, m);
}

/* A stored model of a factor family lacks its uniquenesses. This finds them, and changes nothing
 * else. */
gmmkl_status gk_recover_uniquenesses(gmmkl_context *ctx, const gk_rules *rules, gk_mixture *m);

/* Writes the box between the columns' extremes. A side is no shorter than the width at which noise
 * is as dense as a Gaussian on its floor, so that a constant column favours neither. */
void gk_noise_box(size_t d, const double *lowest, const double *highest, const double *floors,
                  double *box);

/* Gives a start the noise that the rules call for: none, or their box and a share above 0. */
void gk_admit_noise(const gk_rules *rules, gk_mixture *start);

double gk_free_parameters(const gk_rules *rules, size_t d);

/* The fewest rows that leave every covariance regular; 0 where a collapsed one is accepted. */
size_t gk_rows_needed(const gk_rules *rules, size_t d);

#endif
