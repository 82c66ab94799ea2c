/* Drawing without replacement, from items that may come in many copies. */
#ifndef GK_URN_H
#define GK_URN_H

#include "base/random.h"

/* Draws `wanted` of all the copies, and writes how many it took of each item. All numbers are
 * whole. The cost does not grow with the copies. */
void gk_draw_from_urn(const double *copies, size_t items, double wanted, gk_random *random,
                      double *taken);

#endif
