#include "fit/ties/ties.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"

/* A cluster's commonest value has neighbours this full unless its sd is below 0.4 steps. */
static const double COMPANY = 0.1;

/* Neighbouring steps differ by less: by 1.7 for the logarithms of 1, 2 and 3. */
static const double MOST_STEP_RATIO = 2;

/* Gaussians of this sd, one step apart, add up to a density that is flat to 0.2%. */
static const double BLUR_PER_WIDTH = 0.6;

/* Two values make no grid, and nor do a few uneven ones, so each is a point mass. Its width is this
 * share of the distance to the next, while its blur is that of a grid. */
static const double LONE_WIDTH = 1e-3;

/* Fewer values than this can be roughly even by chance, as a scale's ends and middle are. */
enum { FEWEST_STEPS = 4 };

static bool is_tied(double mass) { return mass >= 2; }

/* `below[i]` is the mass of the values before number i. */
typedef struct {
  const gk_frequencies *tally;
  const double *below;
  bool few_and_uneven;
} axis;

/* The first value beyond `from` by which `wanted` rows have been met, or else the last. */
static size_t walk(axis on, size_t from, bool upwards, double wanted, bool *reached) {
  const size_t room = upwards ? on.tally->count - 1 - from : from;
  size_t low = 1, high = room + 1;
  while (low < high) {
    const size_t steps = (low + high) / 2;
    const double met = upwards ? on.below[from + 1 + steps] - on.below[from + 1]
                               : on.below[from] - on.below[from - steps];
    if (met >= wanted)
      high = steps;
    else
      low = steps + 1;
  }
  *reached = low <= room;
  return upwards ? from + gk_min(low, room) : from - gk_min(low, room);
}

/* Stray rows do not make the values many, if they are too few for a component or to keep any value
 * company. They do break a grid if they lie off it. */
static bool is_few_and_uneven(const gk_frequencies *tally) {
  const double common = fmax(2, COMPANY * COMPANY * tally->total);
  double tied[FEWEST_STEPS], strays = tally->total, rarest = INFINITY;
  size_t count = 0;
  for (size_t i = 0; i < tally->count; i++) {
    if (tally->masses[i] < common) continue;
    if (count == FEWEST_STEPS) return false;
    tied[count++] = tally->values[i];
    strays -= tally->masses[i];
    rarest = fmin(rarest, tally->masses[i]);
  }
  if (count < 2 || strays >= fmax(GK_FEWEST_ROWS, COMPANY * rarest)) return false;
  for (size_t i = 0, next = 0; i < tally->count; i++) {
    const double steps = (tally->values[i] - tied[0]) / (tied[1] - tied[0]);
    if (fabs(steps - (tally->masses[i] < common ? round(steps) : (double)next++)) > 0.05)
      return true;
  }
  return false;
}

/* A walk across an empty stretch counts only as far as the walk on from there would go. */
static gk_tie describe_tie(axis on, size_t i) {
  const gk_frequencies *tally = on.tally;
  const double *values = tally->values,
               wanted = COMPANY * fmin(tally->masses[i], tally->total - tally->masses[i]);
  double nearest = INFINITY, farthest = 0, sum = 0, sides = 0;
  bool on_grid = true, reached = false;
  for (int upwards = 0; upwards <= 1; upwards++) {
    const size_t first = walk(on, i, upwards, wanted, &reached);
    if (!reached) continue;
    const size_t second = walk(on, first, upwards, wanted, &reached);
    const double reach = fabs(values[first] - values[i]),
                 most = second == first ? reach
                                        : MOST_STEP_RATIO * fabs(values[second] - values[first]);
    const double strays =
        upwards ? on.below[first] - on.below[i + 1] : on.below[i] - on.below[first + 1];
    on_grid = on_grid && reach <= 1.001 * most && strays <= COMPANY * tally->masses[first];
    nearest = fmin(nearest, reach);
    farthest = fmax(farthest, reach);
    sum += fmin(reach, most);
    sides++;
  }
  const bool lone = nearest >= values[tally->count - 1] - values[0] || on.few_and_uneven;
  const double width = lone ? LONE_WIDTH * nearest : fmin(sum / sides, MOST_STEP_RATIO * nearest);
  return (gk_tie){BLUR_PER_WIDTH * (lone ? nearest : width), gk_rounding_variance(width),
                  .on_grid = on_grid && !lone && farthest < 0.999 * MOST_STEP_RATIO * nearest,
                  .lone = lone};
}

/* A lone row in the tail of a grid was rounded too. It takes the floor of the ties beside it, but
 * no more than the gap to its nearest neighbour allows. */
static void lend_floors(const gk_frequencies *tally, gk_tie *each) {
  const size_t last = tally->count - 1;
  for (int upwards = 0; upwards <= 1; upwards++) {
    gk_tie lender = {0};
    for (size_t step = 0; step <= last; step++) {
      const size_t i = upwards ? step : last - step;
      if (is_tied(tally->masses[i])) {
        lender = each[i];
        continue;
      }
      const double gap = fmin(i > 0 ? tally->values[i] - tally->values[i - 1] : INFINITY,
                              i < last ? tally->values[i + 1] - tally->values[i] : INFINITY);
      each[i].floor = fmax(each[i].floor, fmin(lender.floor, gk_rounding_variance(gap)));
    }
  }
}

static double width_of(const gk_tie *tie) {
  return (tie->heaped > 0.5 ? tie->heap_blur : tie->blur) / BLUR_PER_WIDTH;
}

static gmmkl_status find_step(gmmkl_context *ctx, const gk_frequencies *tally, gk_ties *ties) {
  double *floors = GK_NEW(ctx, double, tally->count), remaining = tally->total / 2;
  size_t *order = GK_NEW(ctx, size_t, tally->count);
  GK_TRY(ctx->status);
  double on_grid = 0;
  for (size_t i = 0; i < tally->count; i++) {
    floors[i] = ties->each[i].floor;
    on_grid += ties->each[i].on_grid ? tally->masses[i] : 0;
  }
  if (on_grid <= remaining) return GMMKL_OK;
  GK_TRY(gk_order(ctx, floors, tally->count, order));
  for (size_t i = 0; i < tally->count && remaining > 0; i++) {
    ties->step = width_of(&ties->each[order[i]]);
    remaining -= tally->masses[order[i]];
  }
  return GMMKL_OK;
}

static gmmkl_status describe_ties(gmmkl_context *ctx, const gk_frequencies *tally, gk_tie *each) {
  double *below = GK_NEW(ctx, double, tally->count + 1);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < tally->count; i++) below[i + 1] = below[i] + tally->masses[i];
  const axis on = {tally, below, is_few_and_uneven(tally)};
  for (size_t i = 0; i < tally->count; i++)
    if (is_tied(tally->masses[i])) each[i] = describe_tie(on, i);
  return gk_poll(ctx, 200 * (double)tally->count);
}

/* The rows that value i has beyond its neighbours, if it has significantly more than twice theirs;
 * or 0. */
static double excess_of(const gk_frequencies *tally, size_t i) {
  const double own = tally->masses[i], left = tally->masses[i > 0 ? i - 1 : 1],
               right = tally->masses[i + 1 < tally->count ? i + 1 : i - 1];
  return own - sqrt(own) > 2 * fmax(left, right) ? own - (left + right) / 2 : 0;
}

/* The other rows lie evenly between heaps, but hug the peaks of narrow clusters. */
static bool are_clusters(const gk_frequencies *tally, const gk_frequencies *peaks) {
  double between = 0, midway = 0;
  for (size_t i = 0, next = 0; next < peaks->count; i++) {
    const double *peak = peaks->values + next, value = tally->values[i];
    if (value == *peak) {
      next++;
    } else if (next > 0) {
      between += tally->masses[i];
      midway += 4 * fmin(*peak - value, value - peak[-1]) > *peak - peak[-1] ? tally->masses[i] : 0;
    }
  }
  return between > COMPANY * peaks->total && 4 * midway < between;
}

static gmmkl_status find_heaps(gmmkl_context *ctx, const gk_frequencies *tally, gk_tie *each) {
  gk_frequencies peaks = {.values = GK_NEW(ctx, double, tally->count)};
  peaks.masses = GK_NEW(ctx, double, tally->count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < tally->count; i++) {
    if (excess_of(tally, i) == 0) continue;
    peaks.values[peaks.count] = tally->values[i];
    peaks.total += peaks.masses[peaks.count++] = excess_of(tally, i);
  }
  if (peaks.count < FEWEST_STEPS || are_clusters(tally, &peaks)) return GMMKL_OK;
  gk_tie *heaps = GK_NEW(ctx, gk_tie, peaks.count);
  GK_TRY(describe_ties(ctx, &peaks, heaps));
  size_t count = 0;
  double mass = 0;
  for (size_t p = 0; p < peaks.count; p++) {
    count += heaps[p].on_grid;
    mass += heaps[p].on_grid ? peaks.masses[p] : 0;
  }
  for (size_t p = 0; count >= FEWEST_STEPS && 2 * mass > peaks.total && p < peaks.count; p++) {
    const size_t i = gk_nearest(tally->values, tally->count, peaks.values[p]);
    const double share = peaks.masses[p] / tally->masses[i];
    if (heaps[p].on_grid)
      each[i] = (gk_tie){each[i].blur, (1 - share) * each[i].floor + share * heaps[p].floor, share,
                         heaps[p].blur, .on_grid = true};
  }
  return GMMKL_OK;
}

static gmmkl_status find_widths(gmmkl_context *ctx, const gk_frequencies *tally, gk_ties *ties) {
  const gk_mark mark = gk_mark_now(ctx);
  GK_TRY(describe_ties(ctx, tally, ties->each));
  GK_TRY(find_heaps(ctx, tally, ties->each));
  lend_floors(tally, ties->each);
  GK_TRY(find_step(ctx, tally, ties));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_find_ties(gmmkl_context *ctx, const gk_frequencies *tally, double step,
                          gk_ties *ties) {
  *ties = (gk_ties){.step = step > 0 ? step : 0};
  bool any = step > 0;
  for (size_t i = 0; isnan(step) && tally->count > 1 && i < tally->count; i++)
    any = any || is_tied(tally->masses[i]);
  if (!any) return GMMKL_OK;
  ties->count = tally->count;
  ties->values = tally->values;
  ties->each = GK_NEW(ctx, gk_tie, tally->count);
  GK_TRY(ctx->status);
  if (isnan(step)) GK_TRY(find_widths(ctx, tally, ties));
  for (size_t i = 0; i < tally->count; i++) {
    if (step > 0)
      ties->each[i] = (gk_tie){is_tied(tally->masses[i]) ? BLUR_PER_WIDTH * step : 0,
                               gk_rounding_variance(step), .on_grid = true};
    ties->lone = ties->lone || ties->each[i].lone;
    ties->mean_floor += tally->masses[i] / tally->total * ties->each[i].floor;
  }
  return GMMKL_OK;
}
