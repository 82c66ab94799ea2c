/* The table of covariance families. Code elsewhere reads a row's fields, and never asks which row
 * it is. */
#ifndef GK_FAMILIES_H
#define GK_FAMILIES_H

#include "fit/family/projection.h"

/* What one covariance can follow: nothing but its size, the columns' widths, or any direction. */
typedef enum { GK_FULL, GK_DIAGONAL, GK_SPHERICAL, GK_SHAPE_COUNT } gk_shape;

typedef struct {
  /* mclust's: whether volume, shape and orientation are Equal, Variable, or the Identity's. A
   * last letter F is ours, for factors. */
  const char *code;
  const char *name; /* which, with `shared`, also tells the row */
  gk_shape shape;
  bool shared;   /* all components have one covariance */
  bool separate; /* nothing ties one component's covariance to another's */
  size_t (*rows_needed)(size_t k, size_t d); /* for regular covariances */
  gmmkl_status (*project)(gmmkl_context *ctx, gk_projection *p);
  gk_variance_rule rule; /* for a `project` that takes one */
} gk_family;

static inline bool gk_stored_diagonal(const gk_family *family) { return family->shape != GK_FULL; }

static inline bool gk_has_factors(const gk_family *family) { return family->code[2] == 'F'; }

/* The most factors that have no more parameters than a full covariance. */
size_t gk_most_factors(size_t d);

/* The rows, each before those that contain it. NULL past the last. */
const gk_family *gk_family_at(size_t index);

/* The family of that name, or of that code whatever `shared` says; NULL if there is none. */
const gk_family *gk_family_named(const char *name, bool shared);

/* The family that a model declares or, failing that, the freest of its storage. */
const gk_family *gk_family_of(const gmmkl_model *model);

/* The free numbers in k covariances. */
size_t gk_family_parameters(const gk_family *family, size_t k, size_t d, size_t factors);

/* Whether every mixture of `inner`, of k components in d variables, is one of `outer`. */
bool gk_family_contains(const gk_family *outer, const gk_family *inner, size_t k, size_t d);

/* mclust's code, which in one variable is "E" or "V". */
const char *gk_family_code(const gk_family *family, size_t d);

#endif
