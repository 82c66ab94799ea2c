/* Models, and views of data. */
#ifndef GMMKL_MODEL_H
#define GMMKL_MODEL_H

#include "gmmkl/calls.h"

/* ---- Models ---- */

/* k components in d variables, stored component by component. A C program may fill one in itself:
 * every call checks the models that it is given. */
struct gmmkl_model {
  size_t k, d;
  bool diagonal;
  const double *weights;     /* k */
  const double *means;       /* variable j of component c at [c * d + j] */
  const double *covariances; /* k symmetric d x d matrices or, if diagonal, laid out as the means */
  const char *const *names;  /* d, or NULL */
  const bool *collapsed;     /* k, or NULL */
  const char *label;         /* what messages call it, such as the argument's name; or NULL */
  /* A uniform component has the share `noise` of the whole, and the weights share out the rest. Its
   * density is 1 over the volume of its box, outside the box too, so that it takes any wild row.
   * Densities and posteriors count it; divergences and algebra concern the Gaussians alone. */
  double noise;
  const double *noise_box; /* d lower limits and then d upper ones; NULL without noise */
  /* The covariance structure that it was fitted with, for its use as a start; NULL if unknown. */
  const char *family;
  bool shared;
  bool tentative_names; /* perhaps made up: they count only where the other side has them all */
  size_t factors;       /* of the family "factor"; otherwise 0 */
};

typedef enum {
  GMMKL_COVARIANCES, /* d x d x k, one shared d x d or, in one dimension, a vector of variances */
  GMMKL_VARIANCES,   /* k x d */
  GMMKL_SD,          /* k x d */
  GMMKL_SIGMA        /* gmdistribution's: d x d x k, 1 x d x k, d x d, 1 x d, or such a vector */
} gmmkl_spread;

/* A model as a host holds it. The means are k x d; a vector is k values in one dimension or, if k
 * is 1, one point. */
typedef struct {
  const char *label; /* NULL while the user is building the model from its parts */
  gmmkl_value weights, means, spread;
  gmmkl_spread spread_kind;
  /* The rest are optional. */
  gmmkl_value names, collapsed;
  gmmkl_value noise, noise_box; /* a share, and 2 x d lower and upper limits */
  gmmkl_value family, shared;   /* ignored unless a word and a flag */
  gmmkl_value factors;          /* ignored unless a number that the variables allow */
  gmmkl_value diagonal;         /* a flag, for one variable, where the spread's shape cannot tell */
  bool normalize;               /* the weights may have any positive sum */
  gmmkl_value tentative_names;  /* a flag */
} gmmkl_model_parts;

/* Checks every shape and value, and copies the numbers. Weights are rescaled if their sum is off by
 * more than 1e-12 but by no more than typing explains. */
gmmkl_status gmmkl_model_new(gmmkl_context *ctx, const gmmkl_model_parts *parts,
                             const gmmkl_model **model);

/* ---- Data ---- */

/* A factor, or text. */
typedef struct {
  size_t count;
  const char *const *levels;
  const double *codes; /* each row's level, from 1; NaN if missing. NULL for any other column */
} gmmkl_categories;

/* A view of a host's rows. NaN marks a missing value. Where both the data and a model name their
 * variables, columns are matched by name and the others are ignored. */
typedef struct {
  size_t rows, d;
  const double *const *columns; /* d; NULL for a column that holds no numbers */
  const char *const *types;     /* d, or NULL: what each such column holds, as "a factor" */
  const size_t *index;          /* `rows` positions in the columns, or NULL for the first `rows` */
  const char *const *names;     /* d, or NULL */
  const char *label;
  const gmmkl_categories *categories; /* d, or NULL. Only the calls on samples take them */
} gmmkl_data;

/* Views a matrix. A plain vector, or in MATLAB's spelling a single row, is one variable to a fit
 * (`model` is NULL) or to a one-dimensional model, and otherwise one point. `names` may be NULL or
 * absent; those of a plain vector count only when it is a point. */
gmmkl_status gmmkl_data_new(gmmkl_context *ctx, const char *label, const gmmkl_value *matrix,
                            const gmmkl_value *names, const gmmkl_model *model, gmmkl_data *data);

#endif
