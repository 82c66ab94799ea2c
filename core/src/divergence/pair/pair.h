/* Two mixtures to compare, and what comes of it. */
#ifndef GK_PAIR_H
#define GK_PAIR_H

#include <math.h>

#include "base/options.h"
#include "base/random.h"
#include "divergence/pair/costs.h"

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
  gk_memo *memo;   /* or NULL; it has no lock, so it needs a context of one thread */
  uint64_t stream; /* tells apart the integrals that share a seed */
  /* More components of g, or NULL. They count only where log f - log g is above `rest_above`. */
  const gk_mixture *rest;
  double rest_above;
  const gk_partner *partners; /* of f's components, for an integrand that pairs them */
} gk_pair;

typedef struct {
  double estimate, se, draws;
  bool capped;  /* the cap on draws came before the tolerance */
  bool floored; /* a collapsed component's floor has a say in the value */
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

/* These leave their memory for the caller to release, and never warn. */
typedef gmmkl_status gk_estimator(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out);
typedef gmmkl_status gk_bounder(gmmkl_context *ctx, const gk_pair *pair, gk_bounds *bounds);

/* The seed of the pair's draws. Call it before any parallel loop. */
static inline uint64_t gk_pair_seed(gmmkl_context *ctx, const gk_pair *pair) {
  gk_lazy_seed *seed = pair->seed;
  if (seed->options) *seed = (gk_lazy_seed){.value = gk_seed(ctx, seed->options)};
  return gk_child_seed(seed->value, pair->stream);
}

static inline bool gk_both_gaussian(const gk_pair *pair) {
  return pair->f->mixture.k == 1 && pair->g->mixture.k == 1;
}

#endif
