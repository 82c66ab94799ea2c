/* Item by item, the number taken is hypergeometric, given those taken before. */
#include "samples/urn.h"

#include <math.h>

/* From this variance on a rounded normal stands in, whose distribution function is off by less than
 * 0.4 / (6 sd), or 0.007. */
static const double NORMAL_FROM = 100;

/* Below that variance, less than 1e-17 of the mass lies farther than this from the mode. */
enum { REACH = 100 };

static double walk_from_mode(double own, double others, double wanted, gk_random *random) {
  const double mode = floor((wanted + 1) * (own + 1) / (own + others + 2)), spare = others - wanted;
  double chances[2 * REACH + 1];
  size_t low = REACH, high = REACH;
  chances[REACH] = 1;
  for (; low > 0 && chances[low] > 1e-17; low--) {
    const double at = mode - (double)(REACH - low);
    chances[low - 1] = chances[low] * at * (spare + at) / ((own - at + 1) * (wanted - at + 1));
  }
  for (; high + 1 < sizeof chances / sizeof *chances && chances[high] > 1e-17; high++) {
    const double at = mode + (double)(high - REACH);
    chances[high + 1] = chances[high] * (own - at) * (wanted - at) / ((at + 1) * (spare + at + 1));
  }
  for (size_t i = low; i < high; i++) chances[i + 1] += chances[i];
  return mode + (double)(low + gk_random_pick(random, chances + low, high - low + 1)) - REACH;
}

static double hypergeometric(double own, double total, double wanted, gk_random *random) {
  const double least = fmax(0, wanted - (total - own)), most = fmin(own, wanted);
  if (least == most) return most;
  const double mean = wanted * (own / total),
               variance = mean * (1 - own / total) * (total - wanted) / (total - 1);
  double drawn = 0;
  if (variance < NORMAL_FROM) {
    drawn = walk_from_mode(own, total - own, wanted, random);
  } else {
    const double radius = sqrt(-2 * variance * log(gk_uniform(random)));
    drawn = round(mean + radius * cos(6.283185307179586 * gk_uniform(random)));
  }
  return fmax(least, fmin(most, drawn));
}

void gk_draw_from_urn(const double *copies, size_t items, double wanted, gk_random *random,
                      double *taken) {
  double total = 0;
  for (size_t i = 0; i < items; i++) total += copies[i];
  for (size_t i = 0; i < items; i++) {
    taken[i] = copies[i] == 1 ? (double)(gk_uniform(random) * total < wanted)
                              : hypergeometric(copies[i], total, wanted, random);
    wanted -= taken[i];
    total -= copies[i];
  }
}
