/* Where the legend of a single panel goes. */
#include <math.h>

#include "gmmkl/picture.h"

/* Lines are followed in steps of this share of the panel. */
#define STEP (1.0 / 64)
#define MOST_STRETCH 2.5 /* the data keep 40% of an axis */

typedef struct {
  const double *places[2];
  size_t count;
  const gmmkl_legend *legend;
} ink;

typedef struct {
  gmmkl_corner corner;
  size_t axis;
  double stretch, reach, hidden;
} placing;

static bool at_far_end(gmmkl_corner corner, size_t axis) {
  if (axis == 0) return corner == GMMKL_TOP_RIGHT || corner == GMMKL_BOTTOM_RIGHT;
  return corner == GMMKL_TOP_RIGHT || corner == GMMKL_TOP_LEFT;
}

/* From 0 at the opposite edge to 1 at the corner's own. */
static double towards(const ink *drawn, gmmkl_corner corner, size_t axis, size_t i) {
  const double *ends = drawn->legend->limits[axis];
  const double share = (drawn->places[axis][i] - ends[0]) / (ends[1] - ends[0]);
  return at_far_end(corner, axis) ? share : 1 - share;
}

static bool under(double share, double extent) { return share > 1 - extent && share <= 1; }

/* Finds how far the ink in line with the legend reaches along the axis, and how much is hidden. */
static void survey(const ink *drawn, placing *way) {
  const size_t axis = way->axis, other = 1 - axis;
  const double *extent = drawn->legend->extent;
  way->reach = way->hidden = 0;
  for (size_t i = 0; i < drawn->count; i++) {
    const size_t next = i + 1 < drawn->count ? i + 1 : i;
    const double along = towards(drawn, way->corner, axis, i),
                 beside = towards(drawn, way->corner, other, i);
    double forward = towards(drawn, way->corner, axis, next) - along,
           sideways = towards(drawn, way->corner, other, next) - beside;
    if (!isfinite(forward + sideways)) forward = sideways = 0;
    const size_t steps = 1 + (size_t)(fmin(hypot(forward, sideways), 3) / STEP);
    for (size_t step = 0; step < steps; step++) {
      const double part = (double)step / (double)steps, place = along + part * forward;
      if (!(place <= 2) || !under(beside + part * sideways, extent[other])) continue;
      way->reach = fmax(way->reach, place);
      way->hidden += under(place / way->stretch, extent[axis]);
    }
  }
}

void gmmkl_place_legend(const double *x, const double *y, size_t count, gmmkl_legend *legend) {
  const ink drawn = {{x, y}, count, legend};
  const bool asked = legend->corner != GMMKL_ANY_CORNER;
  const bool heights = legend->limits[1][0] == 0; /* which must start at the axis */
  const gmmkl_corner first = asked ? legend->corner : GMMKL_TOP_RIGHT;
  const gmmkl_corner last = asked ? first : heights ? GMMKL_TOP_LEFT : GMMKL_BOTTOM_LEFT;
  placing best = {first, .stretch = 1, .hidden = INFINITY};
  for (gmmkl_corner corner = first; corner <= last; corner++)
    for (size_t axis = 0; axis < 2; axis++) {
      placing way = {corner, axis, .stretch = 1};
      survey(&drawn, &way);
      const double needed = way.reach / fmax(0.98 - legend->extent[axis], 0.01);
      if (!legend->fixed[axis] && needed > 1 && needed <= MOST_STRETCH) {
        way.stretch = needed;
        survey(&drawn, &way);
      }
      if (way.stretch + way.hidden < best.stretch + best.hidden - 1e-9) best = way;
    }
  double *ends = legend->limits[best.axis];
  const double added = (best.stretch - 1) * (ends[1] - ends[0]);
  if (at_far_end(best.corner, best.axis))
    ends[1] += added;
  else
    ends[0] -= added;
  legend->corner = best.corner;
}
