/* The estimators of KL and the other measures. Each has a file, and a row in table.c. They leave
 * their memory for the caller to release, and never warn. */
#ifndef GK_ESTIMATORS_H
#define GK_ESTIMATORS_H

#include <math.h>

#include "base/options.h"
#include "divergence/side.h"

/* Asks the host for a seed only once something random is about to be done. */
typedef struct {
  const gmmkl_options *options; /* NULL once `value` is known */
  uint64_t value;
} gk_lazy_seed;

typedef struct gk_memo gk_memo;

typedef struct {
  const gk_side *f, *g;
  bool plain;   /* integrals are by plain Monte Carlo */
  size_t draws; /* their number if plain, and otherwise the cap */
  double tol;
  gk_lazy_seed *seed;
  uint64_t stream; /* tells apart the integrals that share a seed */
  gk_memo *memo;   /* f's earlier draws, or NULL */
} gk_pair;

typedef struct {
  double estimate, se, draws;
  bool capped; /* the cap on draws came before the tolerance */
} gk_outcome;

typedef struct {
  double lower, upper;
} gk_bounds;

/* Then there is nothing left to integrate. */
static inline bool gk_bounds_meet(gk_bounds bounds) {
  return bounds.upper > 0 && bounds.upper - bounds.lower <= 1e-12 * bounds.lower;
}

static inline double gk_confined(double value, gk_bounds bounds) {
  return fmax(bounds.lower, fmin(value, bounds.upper));
}

typedef gmmkl_status gk_estimator(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out);
typedef gmmkl_status gk_bounder(gmmkl_context *ctx, const gk_pair *pair, gk_bounds *bounds);

gk_estimator gk_kl_auto, gk_kl_monte_carlo, gk_kl_variational, gk_kl_unscented, gk_kl_gaussian,
    gk_kl_min, gk_kl_product, gk_kl_matched, gk_kl_vub, gk_kl_durrieu, gk_kl_lower, gk_kl_upper;

gk_estimator gk_js, gk_sqrt_js, gk_cauchy_schwarz, gk_l2, gk_hellinger, gk_bhattacharyya, gk_mw2;

gk_bounder gk_kl_bounds, gk_durrieu_bounds, gk_js_bounds, gk_sqrt_js_bounds, gk_hellinger_bounds,
    gk_bhattacharyya_bounds;

/* The variational upper bound. It may stop short once the bound is sure to stay above `enough`. */
gmmkl_status gk_vub(gmmkl_context *ctx, const gk_pair *pair, double enough, double *bound);

/* Moves an estimate of KL inside the bounds, working out no more of them than that takes. */
gmmkl_status gk_confine_kl(gmmkl_context *ctx, const gk_pair *pair, double *estimate);

static inline bool gk_both_gaussian(const gk_pair *pair) {
  return pair->f->mixture.k == 1 && pair->g->mixture.k == 1;
}

/* Gives both mixtures in one storage: full, unless both are diagonal. */
gmmkl_status gk_in_common_storage(gmmkl_context *ctx, const gk_pair *pair, gk_mixture *f,
                                  gk_mixture *g);

#endif
