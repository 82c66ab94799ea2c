/* Reading a user's linear map and its noise. */
#ifndef GK_LINEAR_MAP_H
#define GK_LINEAR_MAP_H

#include "gmmkl/algebra.h"
#include "model/mixture.h"

/* Both matrices are row-major. */
typedef struct {
  size_t p;
  double *matrix; /* p x d, with its columns in the model's order */
  double *noise;  /* p x p, and symmetric */
} gk_linear_map;

/* `name` is the matrix's in messages. */
gmmkl_status gk_read_map(gmmkl_context *ctx, const gmmkl_model *model, const char *name,
                         const gmmkl_linear_map *given, gk_linear_map *map);

/* Refuses numbers that are infinite or, unless `gaps`, NaN. */
gmmkl_status gk_require_finite(gmmkl_context *ctx, const char *name, const gmmkl_value *value,
                               bool gaps);

#endif
