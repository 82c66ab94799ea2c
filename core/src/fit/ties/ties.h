/* The width of each tied value: the stretch of the axis for which its rows stand.
 *
 * From a value, walk outwards until the rows met number a tenth of its own. On a grid that is one
 * step, whatever the steps are. For a point mass among continuous values it is a short stretch that
 * does not depend on the size of the sample.
 *
 * Where some rows were rounded more coarsely than the others, values stand out at even distances.
 * The same walk among these heaps alone gives the width of the rows that they have in excess. */
#ifndef GK_TIES_H
#define GK_TIES_H

#include "fit/ties/tally.h"

/* The fewest rows whose variance has an inverse with a finite mean. Fewer can win no component. */
enum { GK_FEWEST_ROWS = 4 };

typedef struct {
  double blur;  /* the sd over which the search spreads its rows; 0 if the value is not tied */
  double floor; /* the least variance of a component on these rows */
  double heaped,
      heap_blur; /* the share of its rows that were rounded more coarsely, and their blur */
  bool on_grid;  /* its ties come from rounding; otherwise they are a point mass */
  bool lone;     /* one of two values, or of a few uneven ones */
} gk_tie;

typedef struct {
  size_t count; /* of the column's values; 0 if none has a width */
  const double *values;
  gk_tie *each;
  double step;       /* the middle width, if most rows lie on a grid; or 0 */
  double mean_floor; /* over the rows */
  bool lone;         /* some value is */
} gk_ties;

/* Of a value that is spread evenly over the width. */
static inline double gk_rounding_variance(double width) { return width * width / 12; }

/* `step` is a width for all values, or NaN to find each one's. The result borrows the values. */
gmmkl_status gk_find_ties(gmmkl_context *ctx, const gk_frequencies *tally, double step,
                          gk_ties *ties);

static inline const gk_tie *gk_tie_at(const gk_ties *ties, double x) {
  return &ties->each[gk_nearest(ties->values, ties->count, x)];
}

#endif
