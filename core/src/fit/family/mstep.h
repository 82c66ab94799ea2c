/* The M-step, and the families of covariance that it keeps to. */
#ifndef GK_MSTEP_H
#define GK_MSTEP_H

#include "fit/family/statistics.h"

/* In the order of the option's choices. */
typedef enum { GK_FULL, GK_DIAGONAL, GK_SPHERICAL } gk_structure;

typedef struct {
  size_t k;
  gk_structure shape;
  bool shared;
} gk_family;

typedef struct {
  bool weights, means, covariances;
} gk_fixed;

typedef struct {
  gk_family family;
  gk_fixed fixed;
  double ridge;
  const double *floors; /* a variance per column */
} gk_rules;

/* Writes the factored maximiser to `next`, given sums about the means of `previous`. */
gmmkl_status gk_maximise(gmmkl_context *ctx, const gk_rules *rules, const gk_statistics *sums,
                         const gk_mixture *previous, const gk_mixture *next);

/* Applies the floors to a mixture of the family, and factors it. */
gmmkl_status gk_settle(gmmkl_context *ctx, const gk_rules *rules, const gk_mixture *m);

double gk_free_parameters(const gk_rules *rules, size_t d);

#endif
