/* Three kinds of split are read. The observed one gives the raw value. Permutations of the labels
 * show what fitting alone adds to it. Halves of both samples show how it varies, and how it still
 * changes with the number of rows. */
#include "ratio/estimate.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "samples/urn.h"

/* In all, shared among 1, 2 or 3 bases. They add 3% to the variance of the estimate. */
enum { PERMUTATIONS = 30, HALVINGS = 18 };

/* What a task reads: the observed split; a permutation and a half of it; or two halves. */
typedef struct {
  gk_reading first[GK_MEASURES], second[GK_MEASURES];
} pair;

typedef struct {
  gk_bases bases;
  gk_units units;                /* the pool's, with the quotas of a permutation */
  size_t permutations, halvings; /* of each base */
  pair *pairs;                   /* base by base: the observed split, permutations, halvings */
} job;

static size_t tasks_per_base(const job *work) { return 1 + work->permutations + work->halvings; }

/* The bias goes by effective sizes. So that a permutation keeps them, each sample gets the share of
 * the rows that it has of the weight. Sums are rounded, so that no error adds up over strata. */
static gmmkl_status set_quotas(gmmkl_context *ctx, const gk_pool *pool, gk_units *units) {
  *units = pool->units;
  if (!units->uneven) return GMMKL_OK;
  units->quotas = GK_NEW(ctx, double, 2 * units->strata);
  GK_TRY(ctx->status);
  double due = 0, given = 0;
  for (size_t s = 0; s < units->strata; s++) {
    const double copies = pool->units.quotas[2 * s] + pool->units.quotas[2 * s + 1];
    double weights[2] = {0};
    for (size_t u = units->stratum_starts[s]; u < units->stratum_starts[s + 1]; u++)
      weights[units->group[u]] += gk_weight_at(&pool->rows, u);
    due += copies * (weights[0] / (weights[0] + weights[1]));
    units->quotas[2 * s] = fmin(round(due) - given, copies);
    units->quotas[2 * s + 1] = copies - units->quotas[2 * s];
    given += units->quotas[2 * s];
  }
  return GMMKL_OK;
}

/* Moves half of each hand to `halves`. */
static void halve(double *hands, size_t count, gk_random *random, double *halves) {
  for (size_t from = 0; from < 2 * count; from += count) {
    double total = 0;
    for (size_t u = from; u < from + count; u++) total += hands[u];
    gk_draw_from_urn(hands + from, count, floor(total / 2), random, halves + from);
    for (size_t u = from; u < from + count; u++) hands[u] -= halves[u];
  }
}

static gmmkl_status read_pair(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const gk_pool *pool = &work->bases.pool;
  const gk_refit *base = &work->bases.each[task / tasks_per_base(work)];
  const size_t number = task % tasks_per_base(work), count = work->units.count;
  const bool halving = number > work->permutations, permuting = number > 0 && !halving;
  gk_random random = gk_random_stream(gk_child_seed(pool->seed, GK_SEED_FREE), task);
  pair *out = &work->pairs[task];
  const gk_mark mark = gk_mark_now(ctx);
  double *hands = GK_NEW(ctx, double, 2 * count), *halves = GK_NEW(ctx, double, 2 * count);
  GK_TRY(ctx->status);
  gk_deal(&work->units, 2, permuting ? &random : NULL, hands);
  if (halving) halve(hands, count, &random, halves);
  GK_TRY(gk_read_split(ctx, pool, base, hands, gk_random_bits(&random), out->first));
  if (permuting) halve(hands, count, &random, halves);
  if (number > 0)
    GK_TRY(gk_read_split(ctx, pool, base, halves, gk_random_bits(&random), out->second));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gk_evidence evidence_of_base(const job *work, const pair *pairs, gk_estimand measure) {
  const pair *permuted = pairs + 1, *halved = permuted + work->permutations;
  const double permutations = (double)work->permutations, halvings = (double)work->halvings;
  const gk_reading observed = pairs->first[measure];
  gk_evidence e = {.observed = observed.value, .unmatched = observed.unmatched, .tails = INFINITY};
  double half_excess = 0;
  for (const pair *p = permuted; p < halved; p++) {
    e.null_mean += p->first[measure].value / permutations;
    e.unmatched -= p->first[measure].unmatched / permutations;
    e.tails = fmin(e.tails, observed.tails - p->first[measure].tails);
    half_excess -= p->second[measure].value / permutations;
  }
  for (const pair *p = permuted; p < halved; p++)
    e.null_variance += pow(p->first[measure].value - e.null_mean, 2) / (permutations - 1);
  for (const pair *p = halved; p < halved + work->halvings; p++) {
    const double one = p->first[measure].value, other = p->second[measure].value;
    half_excess += 0.5 * (one + other) / halvings;
    e.variance += pow(0.5 * (one - other), 2) / halvings;
  }
  e.growth = e.observed - e.null_mean - half_excess;
  return e;
}

static gk_evidence evidence_of(const job *work, gk_estimand measure) {
  /* Between close populations, KL has the variance (2 / n + 2 / m) KL. Jeffreys is twice KL, and
   * Jensen-Shannon a quarter. */
  static const double multiples[GK_MEASURES] = {1, 1, 2, 0.25};
  const double *sizes = work->bases.pool.sizes, count = (double)work->bases.count;
  gk_evidence all = {.least_slope = multiples[measure] * (2 / sizes[0] + 2 / sizes[1]),
                     .tails = -INFINITY,
                     .uneven = work->units.uneven};
  double excesses[GK_MOST_BASES];
  for (size_t b = 0; b < work->bases.count; b++) {
    const gk_evidence e = evidence_of_base(work, work->pairs + b * tasks_per_base(work), measure);
    excesses[b] = e.observed - e.null_mean;
    all.observed += e.observed / count;
    all.null_mean += e.null_mean / count;
    all.null_variance += e.null_variance * (1 + 1.0 / PERMUTATIONS) / count;
    all.growth += e.growth / count;
    all.variance += e.variance / count;
    all.unmatched += e.unmatched / count;
    all.tails = fmax(all.tails, e.tails);
  }
  for (size_t b = 0; b < work->bases.count; b++)
    all.spread += pow(excesses[b] - (all.observed - all.null_mean), 2) / fmax(count - 1, 1);
  return all;
}

gmmkl_status gk_estimate_divergences(gmmkl_context *ctx, const gk_pool *pool,
                                     const gk_refit *chosen, double level,
                                     gk_interval intervals[GK_MEASURES]) {
  const gk_mark mark = gk_mark_now(ctx);
  job work;
  GK_TRY(gk_find_bases(ctx, pool, chosen, &work.bases));
  GK_TRY(set_quotas(ctx, pool, &work.units));
  work.permutations = PERMUTATIONS / work.bases.count;
  work.halvings = HALVINGS / work.bases.count;
  const size_t tasks = work.bases.count * tasks_per_base(&work);
  work.pairs = GK_NEW(ctx, pair, tasks);
  GK_TRY(ctx->status);
  GK_TRY(gk_parallel(ctx, "Resamples", tasks, read_pair, &work));
  for (gk_estimand measure = 0; measure < GK_MEASURES; measure++) {
    const gk_evidence evidence = evidence_of(&work, measure);
    intervals[measure] = gk_interval_from(&evidence, level);
    /* Nor is there a bound if most of a sample is out of the other's reach. */
    if (measure <= GK_REVERSE && evidence.unmatched > 0.5) intervals[measure].high = INFINITY;
  }
  gk_interval *both = &intervals[GK_JEFFREYS], *js = &intervals[GK_JENSEN_SHANNON];
  const gk_interval forward = intervals[GK_FORWARD], reverse = intervals[GK_REVERSE];
  both->estimate = forward.estimate + reverse.estimate;
  both->low = fmin(both->low, both->estimate);
  both->high = fmax(fmax(both->high, both->estimate), fmax(forward.high, reverse.high));
  /* The prior's rows overlap even where the populations do not. */
  const double lent = 1 + GK_BASE_ROWS * (1 / pool->sizes[0] + 1 / pool->sizes[1]);
  *js = (gk_interval){gk_jensen_shannon_of(js->estimate), gk_jensen_shannon_of(js->low),
                      fmin(lent * gk_jensen_shannon_of(js->high), gk_jensen_shannon_of(INFINITY))};
  gk_release(ctx, mark);
  return GMMKL_OK;
}
