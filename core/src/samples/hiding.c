#include "samples/hiding.h"

#include "base/memory.h"
#include "base/sort.h"
#include "linalg/linalg.h"

/* Rows are put in classes by their chance of a gap. A class has about so many of each group. */
enum { MOST_CLASSES = 16, CLASS_ROWS = 50 };

double gk_missing_share(const gk_pool *pool, size_t g, size_t j) {
  const uint32_t *codes = gk_codes_of(pool, pool->codes, j);
  double missing = 0;
  for (size_t i = pool->starts[g]; i < pool->starts[g + 1]; i++)
    missing += codes[i] == GK_GAP ? pool->weights[i] : 0;
  return fmin(1, missing / pool->sizes[g]);
}

/* Equal classes along the direction in which the rows with a gap in column j differ from the rest.
 */
static gmmkl_status classify(gmmkl_context *ctx, const gk_pool *pool, size_t j, gk_predictors by,
                             size_t count, size_t *classes) {
  const uint32_t *codes = gk_codes_of(pool, pool->codes, j);
  const size_t n = pool->rows, q = by.q;
  double *direction = GK_NEW(ctx, double, q), *keys = GK_NEW(ctx, double, n);
  size_t *order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  for (size_t g = 0; g < pool->groups; g++) {
    const double share = gk_missing_share(pool, g, j);
    for (size_t i = pool->starts[g]; i < pool->starts[g + 1]; i++)
      gk_add_scaled(direction, pool->weights[i] * ((codes[i] == GK_GAP) - share), by.x + i * q, q);
  }
  gk_zero(direction + by.firsts[j], by.firsts[j + 1] - by.firsts[j]);
  for (size_t i = 0; i < n; i++) keys[i] = gk_dot(direction, by.x + i * q, q);
  GK_TRY(gk_order(ctx, keys, n, order));
  for (size_t at = 0; at < n; at++) {
    const bool tied = at > 0 && keys[order[at]] == keys[order[at - 1]];
    classes[order[at]] = tied ? classes[order[at - 1]] : at * count / n;
  }
  return gk_poll(ctx, (double)(4 * n * q));
}

typedef struct {
  double size, missing; /* weights, */
  double chance;        /* and that of hiding a value */
} tally;

/* No group is left with fewer values than the poorest has, so at most half the information goes. */
static void even_out(tally *each, size_t groups) {
  double most = 0, mean = 0, fewest = INFINITY;
  for (const tally *t = each; t < each + groups; t++) {
    if (t->size == 0) continue;
    most = fmax(most, t->missing / t->size);
    mean += t->missing / t->size / (double)groups;
    fewest = fmin(fewest, t->size - t->missing);
  }
  for (tally *t = each; t < each + groups; t++) {
    const double kept = fmax(t->size * (1 - fmin(most, 2 * mean)), fewest);
    t->chance = t->size - t->missing > kept ? 1 - kept / (t->size - t->missing) : 0;
  }
}

/* A value that is drawn c times counts c^2 times in a variance, and c - 1 is about Poisson. */
gmmkl_status gk_hide_values(gmmkl_context *ctx, const gk_pool *pool, size_t j, gk_predictors by,
                            gk_random *random, bool *hidden, double *inflation) {
  const uint32_t *codes = gk_codes_of(pool, pool->codes, j);
  const size_t groups = pool->groups,
               count = (size_t)fmin(MOST_CLASSES, 1 + gk_least(pool->sizes, groups) / CLASS_ROWS);
  const gk_mark mark = gk_mark_now(ctx);
  size_t *classes = GK_NEW(ctx, size_t, pool->rows);
  tally *tallies = GK_NEW(ctx, tally, count * groups);
  GK_TRY(ctx->status);
  if (count > 1 && groups > 1) GK_TRY(classify(ctx, pool, j, by, count, classes));
  for (size_t i = 0; i < pool->rows; i++) {
    tally *own = tallies + classes[i] * groups + pool->group[i];
    own->size += pool->weights[i];
    own->missing += codes[i] == GK_GAP ? pool->weights[i] : 0;
  }
  for (size_t c = 0; c < count; c++) even_out(tallies + c * groups, groups);
  double inflated = 0, plain = 0;
  for (size_t g = 0; g < groups; g++) {
    double left = 0;
    for (size_t i = pool->starts[g]; i < pool->starts[g + 1]; i++) {
      hidden[i] = codes[i] == GK_GAP ||
                  (left > 0 && gk_uniform(random) < tallies[classes[i] * groups + g].chance);
      left += hidden[i] ? 0 : pool->weights[i];
    }
    const double draws = fmax(0, pool->sizes[g] / fmax(left, 1e-9) - 1);
    inflated += (1 + draws + draws / (1 + draws)) / pool->sizes[g];
    plain += 1 / pool->sizes[g];
  }
  *inflation = inflated / plain;
  gk_release(ctx, mark);
  return GMMKL_OK;
}
