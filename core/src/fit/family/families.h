/* The table of covariance families. Code elsewhere reads a row's fields, and never asks which row
 * it is. */
#ifndef GK_FAMILIES_H
#define GK_FAMILIES_H

#include "fit/family/floors.h"

/* What one covariance can follow: nothing but its size, the columns' widths, or any direction. */
typedef enum { GK_FULL, GK_DIAGONAL, GK_SPHERICAL, GK_SHAPE_COUNT } gk_shape;

typedef struct {
  const char *code; /* mclust's */
  const char *name;
  gk_shape shape;
  bool shared;   /* all components have one covariance */
  bool separate; /* nothing ties one component's covariance to another's */
  size_t (*parameters)(size_t k, size_t d);
  size_t (*rows_needed)(size_t k, size_t d); /* for regular covariances */
  /* Replaces m's covariances, each the scatter of `counts` rows, by the likeliest ones of the
   * family that clear the floors, and factors them. Members that clear them stay as they are. */
  gmmkl_status (*project)(gmmkl_context *ctx, const double *counts, gk_floors floors,
                          const gk_mixture *m);
} gk_family;

static inline bool gk_stored_diagonal(const gk_family *family) { return family->shape != GK_FULL; }

/* The family of that name; NULL if there is none. */
const gk_family *gk_family_named(const char *name, bool shared);

#endif
