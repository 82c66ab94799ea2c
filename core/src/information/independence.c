/* A permutation test of independence, on the features that compare samples. Each set has its own,
 * in three classes. Each pair of classes gives a statistic, the sum of their squared covariances,
 * and the test takes the largest of those, once their cube roots are standardised. Rows in time
 * order move in whole stretches. */
#include "base/memory.h"
#include "base/parallel.h"
#include "compare/permutations.h"
#include "information/information.h"
#include "linalg/linalg.h"

enum { TRENDS = 1, BENDS, PATCHES, CLASSES = PATCHES, STATISTICS = CLASSES * CLASSES };

static const size_t CLASS_OF[GK_BLOCK_KINDS] = {
    [GK_SCORES] = TRENDS,  [GK_LEVELS] = TRENDS,      [GK_SPREADS] = BENDS,
    [GK_PRODUCTS] = BENDS, [GK_INTERACTIONS] = BENDS, [GK_WIDE_BUMPS] = PATCHES};

/* A first round settles any p-value above a fifth. Both rounds count the rows' own order. */
enum { FIRST_ROUND = 100, ORDERS = 1000 };

/* Further features of a class are added to its first ones, and rows are left out once an order
 * takes so many products: then a thousand orders take a few seconds. */
enum { WIDEST_CLASS = 48, MOST_PRODUCTS = 50000000 };

/* Trends are the commonest dependence. So many sds give them about half of the test's size. */
static const double HEAD_START = 0.7;

/* A log likelihood ratio that needs no test. By Markov's inequality log(ORDERS) would do, were the
 * held-out rows independent of each other's fits. */
static const double DECISIVE = 30;

typedef struct {
  gk_features features;
  size_t starts[CLASSES + 1], width;
  double *values; /* rows x width, centred */
} side;

typedef struct {
  const gk_pool *pool;
  size_t n, done;
  uint32_t *unit; /* of each row that is kept, or NULL */
  side sides[2];
  double roots[ORDERS][STATISTICS];
} shuffles;

/* Gaps are filled from the set's own columns, which makes no dependence on the other set. */
static gmmkl_status make_side(gmmkl_context *ctx, const gk_pool *pool, size_t first, size_t d,
                              side *s) {
  gk_pool *own = gk_clone(ctx, pool, 1, sizeof *pool);
  GK_TRY(ctx->status);
  own->d = d;
  own->columns += first;
  own->codes += first * pool->rows;
  own->seed = gk_child_seed(pool->seed, GK_SEED_FREE + first);
  gk_completed completed;
  GK_TRY(gk_complete(ctx, own, GK_ACROSS_GROUPS, &completed));
  GK_TRY(gk_pool_features(ctx, own, completed, false, NULL, &s->features));
  size_t counts[CLASSES + 1] = {0};
  for (gk_block_kind kind = 0; kind < GK_BLOCK_KINDS; kind++)
    counts[CLASS_OF[kind]] += s->features.blocks[kind].count;
  for (size_t c = 1; c <= CLASSES; c++) s->starts[c] = s->width += gk_min(counts[c], WIDEST_CLASS);
  return GMMKL_OK;
}

static gmmkl_status evaluate(gmmkl_context *ctx, gk_pool_rows rows, side *s) {
  const gk_features *f = &s->features;
  double *sheet = NULL, *means = GK_NEW(ctx, double, s->width), line[GK_BLOCK];
  s->values = GK_NEW(ctx, double, rows.count * s->width);
  GK_TRY(gk_sheet_new(ctx, f, &sheet));
  for (size_t from = 0; from < rows.count; from += GK_BLOCK) {
    size_t written[CLASSES + 1] = {0};
    GK_TRY(gk_fill_sheet(ctx, f, rows, from, f->lines.count, sheet));
    for (gk_block_kind kind = 0; kind < GK_BLOCK_KINDS; kind++)
      for (size_t j = 0, c = CLASS_OF[kind]; c > 0 && j < f->blocks[kind].count; j++) {
        const size_t place = s->starts[c - 1] + written[c]++ % WIDEST_CLASS;
        gk_write_features(f, sheet, (gk_range){f->blocks[kind].from + j, 1}, line);
        for (size_t i = from; i < gk_min(from + GK_BLOCK, rows.count); i++) {
          s->values[i * s->width + place] += line[i - from];
          means[place] += line[i - from] / (double)rows.count;
        }
      }
  }
  for (size_t i = 0; i < rows.count; i++)
    gk_add_scaled(s->values + i * s->width, -1, means, s->width);
  return GMMKL_OK;
}

gmmkl_status gk_shuffle_runs(gmmkl_context *ctx, const uint32_t *unit, size_t n, gk_random *random,
                             size_t *order) {
  if (!unit) {
    gk_shuffle(random, n, order);
    return GMMKL_OK;
  }
  size_t *starts = GK_NEW(ctx, size_t, n + 1), *turns = GK_NEW(ctx, size_t, n), runs = 0;
  GK_TRY(ctx->status);
  for (size_t i = 0; i <= n; i++)
    if (i == 0 || i == n || unit[i] != unit[i - 1]) starts[runs++] = i;
  gk_shuffle(random, --runs, turns);
  for (const size_t *run = turns; run < turns + runs; run++)
    for (size_t i = starts[*run]; i < starts[*run + 1]; i++) *order++ = i;
  return GMMKL_OK;
}

static gmmkl_status try_order(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  shuffles *all = shared;
  const gk_mark mark = gk_mark_now(ctx);
  const side *a = all->sides, *b = a + 1;
  const size_t n = all->n, index = all->done + task, width = b->width;
  size_t *order = GK_NEW(ctx, size_t, n);
  double *moved = GK_NEW(ctx, double, GK_BLOCK * width);
  double *sums = GK_NEW(ctx, double, a->width * width);
  GK_TRY(ctx->status);
  gk_random random = gk_pool_stream(all->pool, GK_SEED_PERMUTATIONS, index);
  GK_TRY(gk_shuffle_runs(ctx, all->unit, n, &random, order));
  for (size_t from = 0; from < n; from += GK_BLOCK) {
    const size_t count = gk_min(GK_BLOCK, n - from);
    for (size_t i = from; i < from + count; i++)
      gk_copy(moved + (i - from) * width, b->values + (index > 0 ? order[i] : i) * width, width);
    const gk_strided fixed = gk_transposed(a->values + from * a->width, a->width);
    GK_TRY(gk_multiply_add(ctx, sums, a->width, width, count, 1, fixed, gk_matrix(moved, width)));
  }
  for (size_t s = 0; s < STATISTICS; s++) {
    const size_t *rows = a->starts + s / CLASSES, *columns = b->starts + s % CLASSES;
    double squares = 0;
    for (const double *row = sums + rows[0] * width; row < sums + rows[1] * width; row += width)
      squares += gk_dot(row + columns[0], row + columns[0], columns[1] - columns[0]);
    all->roots[index][s] = cbrt(squares / (double)n);
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Equal statistics differ by rounding, and a constant one has no other spread. */
static double share_as_large(const shuffles *all) {
  const double count = (double)all->done;
  double largest[ORDERS];
  for (size_t i = 0; i < all->done; i++) largest[i] = -INFINITY;
  for (size_t s = 0; s < STATISTICS; s++) {
    double mean = 0, variance = 0;
    for (size_t i = 0; i < all->done; i++) mean += all->roots[i][s] / count;
    for (size_t i = 0; i < all->done; i++) variance += pow(all->roots[i][s] - mean, 2) / count;
    for (size_t i = 0; variance > 1e-12 && i < all->done; i++)
      largest[i] =
          fmax(largest[i], (all->roots[i][s] - mean) / sqrt(variance) + (s == 0) * HEAD_START);
  }
  return gk_p_value(largest[0] - 1e-3, largest + 1, all->done - 1, false);
}

gmmkl_status gk_test_independence(gmmkl_context *ctx, const gk_pool *pool, size_t in_a,
                                  double evidence, double *p) {
  *p = 1.0 / ORDERS;
  if (evidence >= DECISIVE) return GMMKL_OK;
  shuffles *all = GK_NEW(ctx, shuffles, 1);
  size_t *kept = GK_NEW(ctx, size_t, pool->rows);
  uint32_t *unit = GK_NEW(ctx, uint32_t, pool->rows);
  GK_TRY(ctx->status);
  side *a = all->sides, *b = a + 1;
  all->pool = pool;
  all->unit = pool->unit ? unit : NULL;
  GK_TRY(make_side(ctx, pool, 0, in_a, a));
  GK_TRY(make_side(ctx, pool, in_a, pool->d - in_a, b));
  /* Rows kept with chances in proportion to their weights are a plain sample of the population,
   * whatever the weights depend on. */
  gk_random random = gk_pool_stream(pool, GK_SEED_UNITS, 1);
  const double certain = fmax(gk_largest(pool->weights, pool->rows),
                              (double)(pool->rows * a->width * b->width) / MOST_PRODUCTS);
  for (size_t i = 0; i < pool->rows; i++) {
    if (gk_uniform(&random) * certain > pool->weights[i]) continue;
    if (pool->unit) unit[all->n] = pool->unit[i];
    kept[all->n++] = i;
  }
  for (side *s = a; s <= b; s++) GK_TRY(evaluate(ctx, (gk_pool_rows){all->n, .rows = kept}, s));
  for (size_t goal = FIRST_ROUND; all->done < ORDERS && *p <= 0.2; goal = ORDERS) {
    GK_TRY(gk_parallel(ctx, "permuting", goal - all->done, try_order, all));
    all->done = goal;
    *p = share_as_large(all);
  }
  return GMMKL_OK;
}
