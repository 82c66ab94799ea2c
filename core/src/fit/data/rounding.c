#include "fit/data/rounding.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"

enum { FAVOURITES = 6 };

/* The most frequent values that are tied at all, in falling order. */
static size_t find_favourites(const gk_frequencies *tally, size_t favourites[FAVOURITES]) {
  size_t found = 0;
  for (size_t i = 0; i < tally->count; i++) {
    if (tally->masses[i] < 2) continue;
    size_t at = found < FAVOURITES ? found++ : FAVOURITES;
    for (; at > 0 && tally->masses[favourites[at - 1]] < tally->masses[i]; at--)
      if (at < FAVOURITES) favourites[at] = favourites[at - 1];
    if (at < FAVOURITES) favourites[at] = i;
  }
  return found;
}

/* Whether most rows lie on a grid through `anchor`. No value counts for more than `ceiling`, so
 * that one point mass proves nothing. Half of any rounded column lies on a grid of twice its step,
 * so "most" must be clearly more than that; and two or three values make a grid only if they are
 * all. */
static bool is_grid(const gk_frequencies *tally, double anchor, double step, double ceiling) {
  const double slack = fmin(0.01, 0.25 * tally->least_gap / step);
  double on = 0, off = 0;
  size_t points = 0;
  for (size_t i = 0; i < tally->count && 2 * off < tally->total; i++) {
    const double place = fabs(tally->values[i] - anchor) / step;
    const bool hit = place < 1e12 && fabs(place - (double)(int64_t)(place + 0.5)) <= slack;
    *(hit ? &on : &off) += tally->masses[i] < ceiling ? tally->masses[i] : ceiling;
    points += hit;
  }
  return off == 0 || (points >= 4 && on / (on + off) >= 0.5 + fmax(0.12, 2 / sqrt(on + off)));
}

static double grid_step(const gk_frequencies *tally) {
  size_t favourites[FAVOURITES];
  const size_t count = find_favourites(tally, favourites);
  const double ceiling = count > 1 ? tally->masses[favourites[1]] : 1;
  double best = 0;
  for (size_t a = 0; a < count; a++)
    for (size_t b = 0; b < a; b++) {
      const double anchor = tally->values[favourites[a]],
                   step = fabs(anchor - tally->values[favourites[b]]);
      if (step > 1.001 * best && is_grid(tally, anchor, step, ceiling)) best = step;
    }
  if (best == 0 && is_grid(tally, tally->values[tally->count / 2], tally->least_gap, ceiling))
    best = tally->least_gap;
  return best;
}

static gmmkl_status weighted_median(gmmkl_context *ctx, const double *values, const double *masses,
                                    size_t count, double *median) {
  size_t *order = GK_NEW(ctx, size_t, count);
  GK_TRY(gk_order(ctx, values, count, order));
  double remaining = 0;
  for (size_t i = 0; i < count; i++) remaining += masses[i] / 2;
  for (size_t i = 0; i < count && remaining > 0; i++) {
    *median = values[order[i]];
    remaining -= masses[order[i]];
  }
  return GMMKL_OK;
}

/* A rounded column that was then transformed, as by a logarithm, has ties whose gaps change slowly.
 * Repeated rows of a continuous column have ties too, but ragged gaps. */
static gmmkl_status drifting_step(gmmkl_context *ctx, const gk_frequencies *tally, double *step) {
  double *gaps = GK_NEW(ctx, double, tally->count),
                        *masses = GK_NEW(ctx, double, tally->count), tied_mass = 0;
  GK_TRY(ctx->status);
  size_t tied = 0, even = 0;
  for (size_t i = 1; i + 1 < tally->count; i++) {
    if (tally->masses[i] < 2) continue;
    const double left = tally->values[i] - tally->values[i - 1],
                 right = tally->values[i + 1] - tally->values[i];
    tied++;
    tied_mass += tally->masses[i];
    if (left > 1.45 * right || right > 1.45 * left) continue;
    gaps[even] = fmin(left, right);
    masses[even++] = tally->masses[i];
  }
  *step = 0;
  if (even < 6 || 5 * even < 3 * tied || 2 * tied_mass < tally->total) return GMMKL_OK;
  return weighted_median(ctx, gaps, masses, even, step);
}

gmmkl_status gk_find_step(gmmkl_context *ctx, const gk_frequencies *tally, double *step) {
  const gk_mark mark = gk_mark_now(ctx);
  GK_TRY(drifting_step(ctx, tally, step));
  const double grid = grid_step(tally);
  if (*step < 1.5 * grid) *step = grid;
  gk_release(ctx, mark);
  return GMMKL_OK;
}
