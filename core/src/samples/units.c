/* Random bundles of equally many independent rows are as exchangeable as the rows, so a test of
 * bundles is exact, and its cost does not grow with the rows.
 *
 * Groups of very different sizes are bundled in layers, each with its own size of bundle. Rows that
 * are left over stay in their group, in a unit that is a stratum of its own. */
#include "samples/units.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"

#include "samples/cells.h"
#include "samples/subjects.h"
#include "samples/urn.h"

/* More bundles than this gained no power that could be measured. In a layer, no group has more than
 * IMBALANCE times the rows of another. */
enum { BUNDLES = 256, IMBALANCE = 8 };

/* Rows, by their places among the grouped ones, with the observations that are still to be dealt.
 */
typedef struct {
  size_t count;
  const size_t *places;
  double *copies;
} heap;

typedef struct {
  const gk_pool *pool;
  gk_grouped_rows grouped;
  const double *cells;
  size_t *order, entries;
  double total;
  gk_random random;
  gk_units *units; /* only counted, until it has room */
} builder;

static double size_of(heap h) { return gk_sum(h.copies, h.count); }

static void add_unit(builder *b, size_t group, heap h) {
  gk_units *units = b->units;
  const size_t first = b->entries;
  for (size_t i = 0; i < h.count; i++) {
    if (h.copies[i] == 0) continue;
    const size_t row = gk_pool_row(b->grouped.rows, h.places[i]), at = b->entries++;
    if (!units->rows) continue;
    units->rows[at] = row;
    units->weights[at] =
        b->grouped.rows.weights[h.places[i]] * h.copies[i] / gk_copies_of(b->pool, row);
    if (b->pool->memory) units->weights[at] /= b->pool->memory[b->pool->group[row]];
  }
  if (b->entries == first) return;
  if (units->rows) units->group[units->count] = (uint32_t)group;
  if (units->rows) units->starts[units->count + 1] = b->entries;
  units->count++;
}

static void end_stratum(gk_units *units) {
  units->strata++;
  if (units->rows) units->stratum_starts[units->strata] = units->count;
}

/* Halving keeps the cost at log(count) passes over the heap. */
// NOLINTNEXTLINE(misc-no-recursion)
static gmmkl_status deal(gmmkl_context *ctx, builder *b, size_t group, heap h, size_t count,
                         double size) {
  if (count == 0) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  size_t *places = GK_NEW(ctx, size_t, h.count);
  heap taken = {0, places, GK_NEW(ctx, double, h.count)};
  GK_TRY(ctx->status);
  gk_draw_from_urn(h.copies, h.count, (double)count * size, &b->random, taken.copies);
  for (size_t i = 0; i < h.count; i++) {
    h.copies[i] -= taken.copies[i];
    places[taken.count] = h.places[i];
    taken.copies[taken.count] = taken.copies[i];
    if (taken.copies[i] > 0) taken.count++;
  }
  if (count == 1) add_unit(b, group, taken);
  for (size_t half = 0; count > 1 && half < 2; half++)
    GK_TRY(deal(ctx, b, group, taken, (count + half) / 2, size));
  gk_release(ctx, mark);
  return gk_poll(ctx, 20 * (double)h.count);
}

static gmmkl_status bundle_cell(gmmkl_context *ctx, builder *b, const heap *heaps) {
  const size_t groups = b->grouped.groups;
  double sizes[GMMKL_MAX_CONDITIONS], rows = 0;
  for (size_t g = 0; g < groups; g++) rows += sizes[g] = size_of(heaps[g]);
  const double bundles = fmax((double)(IMBALANCE * groups), BUNDLES * rows / b->total);
  for (;;) {
    double fewest = INFINITY, layer = 0;
    size_t present = 0;
    for (size_t g = 0; g < groups; g++) {
      present += sizes[g] > 0;
      if (sizes[g] > 0) fewest = fmin(fewest, sizes[g]);
    }
    if (present < 2) break;
    for (size_t g = 0; g < groups; g++) layer += fmin(sizes[g], IMBALANCE * fewest);
    const double size = fmax(1, floor(layer / bundles));
    for (size_t g = 0; g < groups; g++) {
      const double offered = fmin(sizes[g], IMBALANCE * fewest);
      GK_TRY(deal(ctx, b, g, heaps[g], (size_t)(offered / size), size));
      sizes[g] -= offered;
    }
    end_stratum(b->units);
  }
  for (size_t g = 0; g < groups; g++) {
    add_unit(b, g, heaps[g]);
    end_stratum(b->units);
  }
  return GMMKL_OK;
}

static void list_visits(builder *b, const heap *heaps) {
  for (size_t g = 0; g < b->grouped.groups; g++)
    for (size_t from = 0, to = 0; from < heaps[g].count; from = to) {
      const size_t *places = heaps[g].places, first = gk_pool_row(b->grouped.rows, places[from]);
      while (to < heaps[g].count &&
             gk_same_visit(b->pool, first, gk_pool_row(b->grouped.rows, places[to])))
        to++;
      /* The start of a stretch still depends on the last one, and is left out. */
      if (b->pool->kind == GK_STRETCHES) from += (to - from + 1) / 4;
      add_unit(b, g, (heap){to - from, places + from, heaps[g].copies + from});
    }
  end_stratum(b->units);
}

static gmmkl_status build(gmmkl_context *ctx, builder *b) {
  const size_t n = b->grouped.rows.count;
  const gk_mark mark = gk_mark_now(ctx);
  double *copies = GK_NEW(ctx, double, n);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++)
    copies[i] = gk_copies_of(b->pool, gk_pool_row(b->grouped.rows, b->order[i]));
  b->total = size_of((heap){n, .copies = copies});
  b->random = gk_pool_stream(b->pool, GK_SEED_UNITS, 0);
  b->entries = b->units->count = b->units->cells = b->units->strata = 0;
  for (size_t at = 0; at < n;) {
    const double cell = b->cells[b->order[at]];
    heap heaps[GMMKL_MAX_CONDITIONS];
    for (size_t g = 0; g < b->grouped.groups; g++) {
      heaps[g] = (heap){0, b->order + at, copies + at};
      for (; at < n && b->cells[b->order[at]] == cell && b->order[at] < b->grouped.starts[g + 1];
           at++)
        heaps[g].count++;
    }
    if (b->pool->unit) list_visits(b, heaps);
    if (!b->pool->unit) GK_TRY(bundle_cell(ctx, b, heaps));
    b->units->cells++;
    if (b->units->rows) b->units->cell_starts[b->units->cells] = b->units->count;
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Counts each group's units in stratum s, and gives the ways to order them. */
static double count_ways(const gk_units *units, size_t s, double *counts) {
  double ways = 1, seen = 0;
  memset(counts, 0, units->groups * sizeof *counts);
  for (size_t u = units->stratum_starts[s]; u < units->stratum_starts[s + 1]; u++)
    ways = round(ways * ++seen / ++counts[units->group[u]]);
  return ways;
}

gmmkl_status gk_units_new(gmmkl_context *ctx, const gk_pool *pool, const uint32_t *codes,
                          gk_grouped_rows grouped, gk_units *units) {
  double *cells = NULL, counts[GMMKL_MAX_CONDITIONS];
  GK_TRY(gk_find_cells(ctx, pool, codes, &grouped, &cells));
  builder b = {pool, grouped, cells, GK_NEW(ctx, size_t, grouped.rows.count), .units = units};
  GK_TRY(ctx->status);
  GK_TRY(gk_order(ctx, cells, grouped.rows.count, b.order));
  *units = (gk_units){.groups = grouped.groups, .ways = 1};
  GK_TRY(build(ctx, &b));
  units->group = GK_NEW(ctx, uint32_t, units->count);
  units->cell_starts = GK_NEW(ctx, size_t, units->cells + 1);
  units->stratum_starts = GK_NEW(ctx, size_t, units->strata + 1);
  units->starts = GK_NEW(ctx, size_t, units->count + 1);
  units->rows = GK_NEW(ctx, size_t, b.entries);
  units->weights = GK_NEW(ctx, double, b.entries);
  GK_TRY(ctx->status);
  GK_TRY(build(ctx, &b));
  for (size_t s = 0; s < units->strata; s++) units->ways *= count_ways(units, s, counts);
  if (pool->kind == GK_STRETCHES) units->ways = INFINITY;
  return GMMKL_OK;
}

static double add_masses(const gk_units *units, size_t from, size_t to, double *masses) {
  double total = 0;
  memset(masses, 0, units->groups * sizeof *masses);
  for (size_t u = from; u < to; u++)
    for (size_t at = units->starts[u]; at < units->starts[u + 1]; at++) {
      masses[units->group[u]] += units->weights[at];
      total += units->weights[at];
    }
  return total;
}

double gk_overlap_of(const gk_units *units) {
  double sizes[GMMKL_MAX_CONDITIONS], own[GMMKL_MAX_CONDITIONS],
      matched[GMMKL_MAX_CONDITIONS] = {0}, least = 1;
  const double total = add_masses(units, 0, units->count, sizes);
  for (size_t c = 0; c < units->cells; c++) {
    const double all = add_masses(units, units->cell_starts[c], units->cell_starts[c + 1], own);
    for (size_t g = 0; g < units->groups; g++)
      matched[g] += fmin(own[g] / sizes[g], (all - own[g]) / (total - sizes[g]));
  }
  for (size_t g = 0; g < units->groups; g++) least = fmin(least, matched[g]);
  return least;
}

void gk_assign_at_random(const gk_units *units, gk_random *random, uint32_t *groups) {
  for (size_t s = 0; s < units->strata; s++)
    for (size_t from = units->stratum_starts[s], u = from; u < units->stratum_starts[s + 1]; u++) {
      const size_t other = from + (size_t)(gk_uniform(random) * (double)(u - from + 1));
      groups[u] = groups[other];
      groups[other] = units->group[u];
    }
}

/* Of the ways that are left, those that give the next unit to a group are in proportion to the
 * units that it still lacks. */
void gk_assign_in_turn(const gk_units *units, size_t way, uint32_t *groups) {
  for (size_t s = 0; s < units->strata; s++) {
    double counts[GMMKL_MAX_CONDITIONS], ways = count_ways(units, s, counts);
    double own = (double)(way % (size_t)ways);
    way /= (size_t)ways;
    for (size_t u = units->stratum_starts[s]; u < units->stratum_starts[s + 1]; u++) {
      const double left = (double)(units->stratum_starts[s + 1] - u);
      uint32_t g = 0;
      for (; own >= ways * counts[g] / left; g++) own -= ways * counts[g] / left;
      ways = ways * counts[g]-- / left;
      groups[u] = g;
    }
  }
}
