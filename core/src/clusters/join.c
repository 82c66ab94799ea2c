/* With r the posteriors, the overlap of two components is the sum of r_a r_b over the rows. It
 * counts the rows that lie where the two meet.
 *
 * Neighbours are joined unless a valley parts them. Gaussians in a row cannot make a flat density,
 * so the model has a valley between any two, and the rows themselves must show it. For a given
 * number of clusters, average linkage on the overlaps goes on from there, or from the components if
 * the valleys part too few. */
#include "clusters/join.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "fit/em/posteriors.h"
#include "fit/select/degeneracy.h"
#include "linalg/linalg.h"
#include "model/density.h"

/* These three were chosen on 27 public sets and 16 simulated ones. */
static const double LEAST_OVERLAP = 0.01; /* of neighbours, as a share of the smaller */
static const double LEAST_SADDLE = 0.25;  /* as a share of the lower peak's density */
static const double VALLEY_DEPTH = 2.4;   /* in standard errors */

typedef struct {
  const gk_mixture *m;
  const gk_rows *rows;
  double row_worth;
  double *sizes;    /* k, in observations */
  double *overlaps; /* k x k */
  double *heights;  /* k x k: the mean log density of the rows in each overlap */
  size_t *leaders;
} joining;

static gmmkl_status measure_overlaps(gmmkl_context *ctx, joining *j) {
  const size_t k = j->m->k;
  const gk_mark mark = gk_mark_now(ctx);
  double *logs = GK_NEW(ctx, double, j->rows->data.rows), weighted[GK_STRETCH_ROWS],
                        high[GK_STRETCH_ROWS];
  GK_TRY(ctx->status);
  GK_TRY(gk_evaluate(ctx, j->m, &j->rows->data, (gk_evaluation){.log_density = logs}));
  for (gk_posteriors p = {j->rows, .m = j->m}; gk_next_posteriors(ctx, &p);)
    for (size_t a = 0; a < k; a++) {
      for (size_t i = 0; i < p.count; i++) {
        j->sizes[a] += weighted[i] = j->row_worth * p.weights[i] * p.each[a * p.count + i];
        high[i] = weighted[i] * logs[p.from + i];
      }
      for (size_t b = 0; b <= a; b++) {
        j->overlaps[a * k + b] += gk_dot(weighted, p.each + b * p.count, p.count);
        j->heights[a * k + b] += gk_dot(high, p.each + b * p.count, p.count);
      }
      GK_TRY(gk_poll(ctx, 4 * (double)((a + 2) * p.count)));
    }
  gk_mirror(j->overlaps, k);
  gk_mirror(j->heights, k);
  for (size_t at = 0; at < k * k; at++)
    j->heights[at] = j->overlaps[at] > 0 ? j->heights[at] / j->overlaps[at] : GK_LOWEST_LOG;
  gk_release(ctx, mark);
  return ctx->status;
}

static void unite(joining *j, size_t a, size_t b) {
  const size_t first = gk_min(j->leaders[a], j->leaders[b]),
               second = gk_max(j->leaders[a], j->leaders[b]);
  for (size_t c = 0; c < j->m->k; c++)
    if (j->leaders[c] == second) j->leaders[c] = first;
}

/* ---- Valleys ---- */

/* Writes Fisher's direction between two components, scaled so that their means are 1 apart. False
 * if they are within a standard deviation, where a dip among the few rows between is chance. */
static bool find_direction(gmmkl_context *ctx, const gk_mixture *m, size_t a, size_t b,
                           double *work, double *direction) {
  for (size_t at = 0; at < m->cells; at++)
    work[at] = gk_covariance(m, a)[at] + gk_covariance(m, b)[at];
  for (size_t v = 0; v < m->d; v++)
    direction[v] = (gk_mean(m, b)[v] - gk_mean(m, a)[v]) / (m->diagonal ? work[v] : 1);
  if (!m->diagonal) {
    if (!gk_cholesky(ctx, work, m->d, work)) return false;
    gk_solve_lower(work, m->d, direction);
    gk_solve_transposed(work, m->d, direction);
  }
  double length = 0;
  for (size_t v = 0; v < m->d; v++) length += direction[v] * (gk_mean(m, b)[v] - gk_mean(m, a)[v]);
  for (size_t v = 0; v < m->d; v++) direction[v] /= length;
  return length > 0.5;
}

/* A window of two to four bins slides from one mean to the other, in ten steps. */
enum { STEPS = 10, WINDOW = 4, BINS = STEPS + WINDOW };

typedef struct {
  size_t a, b;
  double *direction; /* NULL if the means leave no room for a valley */
  double bins[BINS];
} neighbours;

static void add_to_bins(const joining *j, const gk_posteriors *p, neighbours *pair) {
  const double *mean = gk_mean(j->m, pair->a);
  for (size_t i = 0; i < p->count; i++) {
    const double share = p->each[pair->a * p->count + i] + p->each[pair->b * p->count + i];
    if (share < 1e-6) continue;
    double place = 0;
    for (size_t v = 0; v < j->m->d; v++)
      place += pair->direction[v] * (gk_value_at(j->rows, p->from + i, v) - mean[v]);
    place = STEPS * place + WINDOW / 2.0;
    if (place >= 0 && place < BINS)
      pair->bins[(size_t)place] += j->row_worth * p->weights[i] * share;
  }
}

/* In standard errors: the square root of a count has a variance of a quarter. */
static double valley_depth(const neighbours *pair) {
  double depth = 0;
  for (size_t width = WINDOW / 2; width <= WINDOW; width++) {
    double counts[BINS] = {0};
    const size_t last = BINS - width;
    for (size_t at = 0; at <= last; at++)
      for (size_t bin = at; bin < at + width; bin++) counts[at] += pair->bins[bin];
    for (size_t at = 1; at < last; at++) {
      double sides[2] = {0};
      for (size_t other = 0; other <= last; other++)
        sides[other > at] = fmax(sides[other > at], counts[other]);
      depth = fmax(depth, sqrt(2 * fmin(sides[0], sides[1])) - sqrt(2 * counts[at]));
    }
  }
  return depth;
}

/* Along a curve, some of the many pairs meet at a dip by chance. So, as in Benjamini and Hochberg's
 * rule, a depth's tail exp(-z^2 / 2) is multiplied by the number of pairs over its rank. */
static double least_valley(const neighbours *pairs, size_t count, double *depths) {
  for (size_t i = 0; i < count; i++) depths[i] = valley_depth(pairs + i);
  for (size_t rank = count; rank > 0;) {
    const double least = sqrt(VALLEY_DEPTH * VALLEY_DEPTH + 2 * log((double)count / (double)rank));
    size_t deeper = 0;
    for (size_t i = 0; i < count; i++) deeper += depths[i] > least;
    if (deeper == rank) return least;
    rank = deeper;
  }
  return INFINITY;
}

static bool are_neighbours(const joining *j, size_t a, size_t b) {
  return j->overlaps[a * j->m->k + b] > LEAST_OVERLAP * fmin(j->sizes[a], j->sizes[b]);
}

static gmmkl_status list_neighbours(gmmkl_context *ctx, const joining *j, neighbours *pairs,
                                    size_t *count) {
  const gk_mixture *m = j->m;
  double *work = GK_NEW(ctx, double, m->cells);
  for (size_t a = 0; a < m->k; a++)
    for (size_t b = 0; b < a; b++) {
      if (!are_neighbours(j, a, b)) continue;
      double *direction = GK_NEW(ctx, double, m->d);
      GK_TRY(ctx->status);
      pairs[(*count)++] = (neighbours){
          a, b, .direction = find_direction(ctx, m, a, b, work, direction) ? direction : NULL};
    }
  for (gk_posteriors p = {j->rows, .m = m}; gk_next_posteriors(ctx, &p);)
    for (neighbours *pair = pairs; pair < pairs + *count; pair++) {
      if (pair->direction) add_to_bins(j, &p, pair);
      GK_TRY(gk_poll(ctx, (double)(p.count * m->d)));
    }
  return ctx->status;
}

/* The densest meeting places go first. A wide, thin component has no valley towards any cluster
 * that it covers, so two groups also stay apart if they meet far below both their peaks. */
static gmmkl_status join_unless_parted(gmmkl_context *ctx, joining *j) {
  const size_t k = j->m->k;
  neighbours *pairs = GK_NEW(ctx, neighbours, k * k / 2);
  double *depths = GK_NEW(ctx, double, k * k / 2), *peaks = GK_NEW(ctx, double, k);
  size_t *order = GK_NEW(ctx, size_t, k * k / 2), count = 0;
  GK_TRY(ctx->status);
  GK_TRY(list_neighbours(ctx, j, pairs, &count));
  const double least = least_valley(pairs, count, depths);
  for (size_t c = 0; c < k; c++) peaks[c] = j->heights[c * (k + 1)];
  for (size_t i = 0; i < count; i++) {
    const size_t a = pairs[i].a, b = pairs[i].b;
    /* No higher than either, and among equals the larger overlap. */
    depths[i] = -fmin(j->heights[a * k + b], fmin(peaks[a], peaks[b])) -
                1e-6 * j->overlaps[a * k + b] / fmin(j->sizes[a], j->sizes[b]);
  }
  GK_TRY(gk_order(ctx, depths, count, order));
  for (size_t i = 0; i < count; i++) {
    const neighbours *pair = pairs + order[i];
    const size_t a = j->leaders[pair->a], b = j->leaders[pair->b];
    if (valley_depth(pair) > least ||
        -depths[order[i]] < fmin(peaks[a], peaks[b]) + log(LEAST_SADDLE))
      continue;
    peaks[gk_min(a, b)] = fmax(peaks[a], peaks[b]);
    unite(j, a, b);
  }
  return GMMKL_OK;
}

/* ---- Average linkage ---- */

/* Where the posteriors underflow, this trace of an overlap lets the nearest go first. */
static double remote_overlap(const gk_mixture *m, size_t a, size_t b) {
  double squares = 1;
  for (size_t v = 0; v < m->d; v++) {
    const double gap = gk_mean(m, a)[v] - gk_mean(m, b)[v];
    const size_t at = gk_variance_at(m, v);
    squares += gap / (gk_covariance(m, a)[at] + gk_covariance(m, b)[at]) * gap;
  }
  return 1e-200 / squares;
}

static void pool_links(joining *j, size_t first, size_t second) {
  const size_t k = j->m->k;
  for (size_t c = 0; c < k; c++)
    j->overlaps[c * k + first] = j->overlaps[first * k + c] += j->overlaps[second * k + c];
  j->sizes[first] += j->sizes[second];
}

/* Its place among the overlaps. One of the two is smaller than `limit`. */
static size_t closest_pair(const joining *j, double limit) {
  const size_t k = j->m->k;
  size_t closest = 0;
  double best = -1;
  for (size_t a = 0; a < k; a++)
    for (size_t b = a + 1; j->leaders[a] == a && b < k; b++) {
      const double link = j->overlaps[a * k + b] / (j->sizes[a] * j->sizes[b]);
      if (j->leaders[b] != b || link <= best || fmin(j->sizes[a], j->sizes[b]) >= limit) continue;
      best = link;
      closest = a * k + b;
    }
  return closest;
}

/* Stray rows join first, or they would outlast real clusters. If none are `wanted`, only they do.
 */
static gmmkl_status join_down_to(gmmkl_context *ctx, joining *j, size_t wanted) {
  const size_t k = j->m->k;
  const double stray = wanted ? GK_FEWEST_ROWS : GK_LEAST_GROUP;
  double *links = j->overlaps, *sizes = j->sizes;
  size_t left = k;
  for (size_t c = 0; c < k; c++) sizes[c] = fmax(sizes[c], 1e-10);
  for (size_t at = 0; at < k * k; at++)
    links[at] += sizes[at / k] * sizes[at % k] * remote_overlap(j->m, at / k, at % k);
  for (size_t c = 0; c < k; c++) {
    if (j->leaders[c] == c) continue;
    pool_links(j, j->leaders[c], c);
    left--;
  }
  for (; left > gk_max(1, wanted); left--) {
    double smallest = INFINITY;
    for (size_t c = 0; c < k; c++)
      if (j->leaders[c] == c) smallest = fmin(smallest, sizes[c]);
    if (!wanted && smallest >= stray) break;
    const size_t at = closest_pair(j, smallest < stray ? stray : HUGE_VAL), first = at / k,
                 second = at % k;
    pool_links(j, first, second);
    unite(j, first, second);
    GK_TRY(gk_poll(ctx, 4 * (double)(k * k)));
  }
  return GMMKL_OK;
}

static size_t count_clusters(const joining *j) {
  size_t count = 0;
  for (size_t leader = 0; leader < j->m->k; leader++) {
    double size = 0;
    for (size_t c = leader; c < j->m->k; c++) size += j->leaders[c] == leader ? j->sizes[c] : 0;
    count += size >= GK_FEWEST_ROWS;
  }
  return count;
}

gmmkl_status gk_join_components(gmmkl_context *ctx, const gk_mixture *m, const gk_rows *rows,
                                double row_worth, size_t wanted, size_t *leaders) {
  const size_t k = m->k;
  for (size_t c = 0; c < k; c++) leaders[c] = c;
  if (wanted == k) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  double *sizes = GK_NEW(ctx, double, k + 2 * k * k);
  GK_TRY(ctx->status);
  joining j = {m, rows, row_worth, sizes, sizes + k, sizes + k + k * k, leaders};
  GK_TRY(measure_overlaps(ctx, &j));
  GK_TRY(join_unless_parted(ctx, &j));
  if (count_clusters(&j) < wanted)
    for (size_t c = 0; c < k; c++) leaders[c] = c;
  GK_TRY(join_down_to(ctx, &j, wanted));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
