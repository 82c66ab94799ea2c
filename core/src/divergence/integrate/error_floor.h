/* What a source's draws may have missed: regions that they reach less than once in a sample, where
 * another component takes over. No sample variance knows of those, so a standard error always
 * counts what one hit of such a region would add. */
#ifndef GK_ERROR_FLOOR_H
#define GK_ERROR_FLOOR_H

#include "divergence/integrate/integral.h"

/* How far y might stray in the source's tails, and inside a much thinner component. */
typedef struct {
  double tail, thin;
} gk_depths;

typedef struct {
  gk_depths depths;
  double rarity;  /* about how many draws it takes to hit the thinnest component */
  double in_tail; /* the weight of a draw some way out in the tail */
} gk_error_floor;

double gk_rarity(const gk_pair *pair, const gk_draw_source *source);

/* `sd` is that of y under the source. */
gk_error_floor gk_error_floor_of(const gk_integral *integral, const gk_draw_source *source,
                                 double rarity, double sd);

/* How far log g can stray inside a spike that is as narrow as can still hold any mass. */
double gk_deepest_spike(void);

/* The error in a mean of so many draws, where y is known to stay within `limits`. */
double gk_unseen_error(gk_error_floor spot, gk_depths limits, double draws);

/* Drawing this much too widely, with weights to match, visits the tails sooner. It also makes the
 * integrand vanish at the faces of the cube, where Sobol' points do worst. */
static inline double gk_widening(size_t d) { return sqrt(1 + 1.5 / (double)d); }

#endif
