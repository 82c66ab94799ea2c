/* One mixture's log density at a block of points, with its terms log(weight * density). Points are
 * held relative to an origin, such as the mean of the component that they came from, so that a
 * large offset costs no digits. */
#ifndef GK_NEAR_TERMS_H
#define GK_NEAR_TERMS_H

#include "model/mixture.h"

typedef struct {
  const gk_mixture *mixture;
  size_t component;
  double weight;
} gk_draw_source;

static inline const double *gk_source_mean(const gk_draw_source *source) {
  return gk_mean(source->mixture, source->component);
}

typedef struct {
  const double *origin;
  double *x; /* d columns */
  /* Draws from a source lie within `radius` of the origin, in its standard coordinates. */
  gk_draw_source source;
  double radius; /* or 0, if that is not known */
} gk_points_about;

/* Components too far from all the points to change the sum have no column. */
typedef struct {
  const gk_mixture *mixture;
  size_t count;
  size_t *components; /* of each column */
  size_t *places;     /* of each component among the columns, or SIZE_MAX */
  double *columns, *log_total;
} gk_near_terms;

/* The doubles of `scratch` that these need. */
size_t gk_terms_scratch(const gk_mixture *m);

/* Whether gk_find_near_terms() would make use of a radius. */
bool gk_may_skip(const gk_mixture *m, size_t rows);

gmmkl_status gk_find_near_terms(gmmkl_context *ctx, const gk_points_about *at, size_t rows,
                                double *scratch, gk_near_terms *terms);

/* Component c's column or, if it has none, the same worked out in `spare`. */
const double *gk_term(const gk_near_terms *terms, size_t c, const gk_points_about *at, size_t rows,
                      double *scratch, double *spare);

#endif
