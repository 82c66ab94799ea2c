/* A skewed or curved cluster takes ever more components as the rows grow, so the criterion alone
 * would not stop. Instead, fit far too many, and merge those that overlap. What is left counts
 * the clusters. Start from twice as many while that number, or the criterion, asks for more. */
#include "fit/select/more_components.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "fit/select/ranking.h"
#include "model/algebra/merge.h"
#include "model/reduce/merge_cost.h"
#include "model/sample.h"

/* In standard deviations. The halves of one Gaussian lie 2.6 apart at most, and adjoining pieces of
 * a line or a curve 3.5. No pair of clusters is nearer than the first, and most are beyond the
 * second. */
static const double NEAREST_PAIR = 3, USUAL_PAIR = 4;

typedef struct {
  gk_driver *driver;
  gk_rules rules;
  gk_mixture m, clusters;       /* where it stands and where it ended; k is 0 if nowhere */
  double value, clusters_value; /* their criteria */
} descent;

/* Replaces `m` by a maximum: that of a short search if it is empty, or else the nearest. */
static gmmkl_status refit(gmmkl_context *ctx, descent *down, size_t k, uint64_t seed) {
  gk_effort effort = gk_effort_of(down->driver->plan, seed);
  gk_maxima found;
  effort.depth = down->m.k > 0 ? GK_WARM_STARTS_ONLY : GK_FEW_STARTS;
  effort.warm_starts = &(const gk_mixture *){&down->m};
  effort.warm_start_count = down->m.k > 0;
  down->rules.k = k;
  GK_TRY(gk_find_maxima(ctx, &down->driver->search_rows, &down->rules, effort, &found));
  down->m = found.each->mixture;
  const gk_figures *per_row = &found.each->per_row;
  down->value = gk_criterion_at(down->driver, &down->rules, per_row->score, per_row->icl_penalty);
  down->driver->candidates->rows_passed += found.rows_passed;
  return GMMKL_OK;
}

/* The distance between two means, under the mean of their covariances. `pair` is scratch. */
static double separation(gmmkl_context *ctx, const gk_mixture *m, size_t a, size_t b,
                         gk_mixture *pair) {
  gk_component_copy(pair, 0, m, a);
  for (size_t i = 0; i < m->cells; i++)
    pair->covariances[i] = (pair->covariances[i] + gk_covariance(m, b)[i]) / 2;
  if (!gk_factorise(ctx, pair, 0)) return 0;
  return sqrt(gk_squared_distance(pair, 0, gk_mean(m, b), INFINITY, gk_mean(pair, 1)));
}

/* Merges the nearest pair, and every other that is too near, but no component twice. `apart` tells
 * whether the components were clusters as they stood. */
static gmmkl_status merge_nearest(gmmkl_context *ctx, const gk_mixture *m, gk_mixture *merged,
                                  bool *apart) {
  const size_t k = m->k;
  double *distances = GK_NEW(ctx, double, k);
  size_t *nearest = GK_NEW(ctx, size_t, k), *order = GK_NEW(ctx, size_t, k);
  gk_mixture copy, pair;
  GK_TRY(gk_copy_components(ctx, m, &copy));
  GK_TRY(gk_mixture_new(ctx, 2, m->d, m->diagonal, &pair));
  for (size_t a = 0; a < k; a++) {
    distances[a] = INFINITY;
    for (size_t b = 0; b < a; b++) {
      const double distance = separation(ctx, m, a, b, &pair);
      if (distance < distances[a]) distances[a] = distance, nearest[a] = b;
      if (distance < distances[b]) distances[b] = distance, nearest[b] = a;
    }
    GK_TRY(gk_poll(ctx, (double)(a * m->cells * m->d)));
  }
  GK_TRY(gk_order(ctx, distances, k, order));
  /* Pieces are joined in pairs, but only once the halves of clusters have been. */
  const bool pieces = distances[order[k / 2]] < USUAL_PAIR;
  const double limit =
      pieces && distances[order[k / 4]] >= NEAREST_PAIR ? USUAL_PAIR : NEAREST_PAIR;
  *apart = !pieces && distances[*order] >= NEAREST_PAIR;
  for (size_t i = 0; i == 0 || (i < k && distances[order[i]] < limit); i++) {
    const size_t a = order[i], b = nearest[a];
    if (a == b || copy.weights[a] != m->weights[a] || copy.weights[b] != m->weights[b]) continue;
    gk_absorb(&copy, b, &copy, a);
    GK_TRY(gk_factorise_derived(ctx, &copy, b));
    copy.weights[a] = 0;
  }
  gk_drop_empty(&copy);
  return gk_copy_components(ctx, &copy, merged);
}

/* Along a curve, components that share a covariance are narrower than their rows, and so seem far
 * apart. Hence each takes its own rows' covariance, with the fitted one counted as d rows. */
static gmmkl_status free_covariances(gmmkl_context *ctx, const descent *down, gk_mixture *own) {
  const gk_mixture *m = &down->m;
  gk_rules rules = down->rules;
  gk_statistics sums;
  rules.family = gk_family_named(m->diagonal ? "diagonal" : "full", false);
  GK_TRY(gk_mixture_new(ctx, m->k, m->d, m->diagonal, own));
  GK_TRY(gk_statistics_new(ctx, m, &sums));
  GK_TRY(gk_add_pass(ctx, &down->driver->search_rows.sample->rows, m, &sums));
  GK_TRY(gk_maximise(ctx, &rules, &sums, m, own));
  for (size_t i = 0; i < m->k * m->cells; i++) {
    const double share = (double)m->d / ((double)m->d + sums.counts[i / m->cells]);
    own->covariances[i] += share * (m->covariances[i] - own->covariances[i]);
  }
  return gk_settle(ctx, &rules, own);
}

/* Pieces of one cluster can be fitted so closely that they hardly overlap, so components that are
 * apart count as clusters only if a further merge makes the criterion worse. */
static gmmkl_status descend(gmmkl_context *ctx, descent *down) {
  while (down->value < down->clusters_value) {
    gk_mixture own, merged;
    bool apart = false;
    GK_TRY(free_covariances(ctx, down, &own));
    GK_TRY(merge_nearest(ctx, &own, &merged, &apart));
    down->clusters = apart ? down->m : (gk_mixture){0};
    down->clusters_value = apart ? down->value : INFINITY;
    if (merged.k <= down->driver->plan->largest.k) break;
    down->m = merged;
    GK_TRY(refit(ctx, down, merged.k, 0));
  }
  return GMMKL_OK;
}

/* A fit in the candidate's family, of k components if each can have a few rows and a regular
 * covariance. Its criterion is infinite unless it has more than `reached`. */
static gmmkl_status start_descent(gmmkl_context *ctx, gk_driver *driver, const gk_candidate *like,
                                  size_t reached, size_t k, descent *down) {
  const gk_sample *sample = driver->search_rows.sample;
  const size_t rows = sample->rows.data.rows;
  gk_rules *rules = &down->rules;
  *down = (descent){driver, gk_search_rules(driver, like), .value = INFINITY,
                    .clusters_value = INFINITY};
  rules->k = gk_min(gk_min(k, GMMKL_MAX_COMPONENTS), rows / GK_FEWEST_ROWS);
  while (rules->k > 0 && gk_rows_needed(rules, sample->rows.data.d) > rows) rules->k--;
  GK_TRY(gk_count_distinct(ctx, &sample->rows, rules->k, &rules->k));
  if (rules->k <= reached) return GMMKL_OK;
  return refit(ctx, down, rules->k, gk_child_seed(driver->seed, k));
}

/* The best candidate's components may each cover several clusters, and so differ more than these
 * do. The freest family with one covariance for all is therefore tried too. */
static void pick_families(const gk_driver *driver, const gk_candidate **best,
                          const gk_candidate **shared) {
  for (gk_candidate *c = driver->candidates; c < driver->candidates + driver->plan->count; c++) {
    if (c->rules.family->shared && c->rules.k == driver->plan->largest.k) *shared = c;
    if (c->state == GK_FITTED &&
        (!*best || gk_expected_criterion(driver, c) < gk_expected_criterion(driver, *best)))
      *best = c;
  }
}

/* The distance from `point` to the nearest other row of the blocks. */
static double nearest_row(const double *blocks, size_t count, size_t d, const double *point,
                          const double *scales) {
  double nearest = -INFINITY, each[GK_BLOCK];
  for (size_t from = 0; from < count; from += GK_BLOCK) {
    const size_t rows = gk_min(GK_BLOCK, count - from);
    gk_kernels()->log_gaussian_diagonal(blocks + from * d, d, gk_padded(rows), point, scales, 0,
                                        each);
    for (size_t i = 0; i < rows; i++)
      nearest = each[i] < 0 && each[i] > nearest ? each[i] : nearest;
  }
  return sqrt(-nearest);
}

/* Many clusters in a row look flat to a few components, and the criterion is level until most have
 * one each. Hopkins' test sees the gaps between them: the mixture's draws then lie farther from the
 * rows than these do from each other, here by three standard errors. It takes only two blocks of
 * rows, which is enough for about a hundred clusters. */
static gmmkl_status covers_gaps(gmmkl_context *ctx, const gk_driver *driver, const gk_mixture *m,
                                bool *gaps) {
  gk_rows complete = driver->search_rows.sample->rows;
  complete.data.rows = complete.complete;
  const size_t n = gk_min(2 * (size_t)GK_BLOCK, complete.complete), d = m->d;
  *gaps = false;
  if (n < GK_FEWEST_ROWS * m->k) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  double *blocks = GK_NEW(ctx, double, 2 * d * GK_BLOCK), *draws = GK_NEW(ctx, double, n * d);
  double *scales = GK_NEW(ctx, double, 2 * d), sum = 0, squares = 0;
  gk_sample some;
  GK_TRY(gk_view_evenly(ctx, &complete, n, driver->seed, &some));
  GK_TRY(gk_draw_rows(ctx, m, n, ~driver->seed, draws, NULL));
  for (size_t j = 0; j < d; j++)
    scales[j] = driver->columns->each[j].constant ? 0 : 1 / driver->columns->each[j].width;
  for (size_t from = 0; from < n; from += GK_BLOCK)
    gk_load_block(&some.rows.data, from, gk_min(GK_BLOCK, n - from), blocks + from * d);
  for (size_t i = 0; i < n; i++) {
    double *point = scales + d;
    for (size_t j = 0; j < d; j++) point[j] = gk_value_at(&some.rows, i, j);
    const double own = nearest_row(blocks, n, d, point, scales);
    for (size_t j = 0; j < d; j++) point[j] = draws[j * n + i];
    const double drawn = nearest_row(blocks, n, d, point, scales),
                 excess = (drawn - own) / (drawn + own);
    sum += excess;
    squares += excess * excess;
    GK_TRY(gk_poll(ctx, 6 * (double)(n * d)));
  }
  *gaps = sum > 3 * sqrt(squares);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_find_more_components(gmmkl_context *ctx, gk_driver *driver, gk_mixture *found) {
  const gk_candidate *best = NULL, *shared = NULL;
  gk_rules largest = driver->plan->largest;
  pick_families(driver, &best, &shared);
  *found = (gk_mixture){0};
  if (!best) return GMMKL_OK;
  bool gaps = false;
  GK_TRY(covers_gaps(ctx, driver, &best->start, &gaps));
  bool more = gaps || 2 * best->rules.k > largest.k;
  const gk_start_figures *own = &best->on_sample;
  double least = gk_criterion_at(driver, &best->rules, own->per_row.score - own->tie_gain,
                                 own->per_row.icl_penalty);
  /* The first large fit may hide the gaps and yet have too few components to gain from them. */
  for (double before = gaps ? INFINITY : least; more;) {
    descent down, other = {driver, .value = INFINITY};
    const size_t reached = largest.k;
    largest.k *= reached == driver->plan->largest.k ? 4 : 2;
    GK_TRY(gk_search_rows_new(ctx, driver->search_rows.sample, driver->columns, &largest,
                              &driver->search_rows));
    GK_TRY(start_descent(ctx, driver, best, reached, largest.k, &down));
    if (shared && shared->rules.family != best->rules.family)
      GK_TRY(start_descent(ctx, driver, shared, reached, largest.k, &other));
    if (other.value < down.value) down = other;
    if (!isfinite(down.value)) break;
    const double value = down.value;
    more = value < before;
    if (!more) GK_TRY(covers_gaps(ctx, driver, &down.m, &more));
    GK_TRY(descend(ctx, &down));
    /* A few rows at a time of a sparse curve are apart too, but fewer components fit it better. */
    if (down.clusters_value < (down.clusters.k > reached ? fmin(least, before) : least)) {
      least = down.clusters_value;
      *found = down.clusters;
    }
    before = value;
    more = more || 4 * down.clusters.k > 3 * largest.k;
  }
  return GMMKL_OK;
}
