/* Greedy k-means++: each new centre is the best of a few rows, drawn by squared distance. Points
 * are taken a block at a time against all the centres in question, so that they are read once. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "fit/search/scaled_rows.h"
#include "linalg/linalg.h"

/* Seeding measures each point k log k times, so it takes only so many: with 32 for each centre, a
 * cluster of a tenth of the usual size is missed once in 25 times. */
enum { SEEDING_POINTS = 4096, SEEDING_POINTS_EACH = 32 };

typedef struct {
  gk_scaled_rows points;
  double *weights;
  double *nearest; /* minus half the squared distance to the point's centre */
  uint32_t *labels;
} cloud;

typedef struct {
  size_t k, d;
  double *centres; /* k, and then the candidates for the next */
  double *ones;
} seeds;

static void measure(const cloud *all, const seeds *s, size_t centre, size_t from, double *out) {
  gk_kernels()->log_gaussian_diagonal(all->points.blocks + from * s->d, s->d,
                                      gk_padded(gk_min(GK_BLOCK, all->points.count - from)),
                                      s->centres + centre * s->d, s->ones, 0, out);
}

/* Ties, which are common on a grid, go to the earlier centre. */
static void claim(cloud *all, size_t from, size_t count, const double *closeness, uint32_t c) {
  double *nearest = all->nearest + from;
  uint32_t *labels = all->labels + from;
  for (size_t i = 0; i < count; i++) {
    const uint32_t closer = closeness[i] * (1 + GK_ROUNDING_SLACK) > nearest[i];
    labels[i] += closer * (c - labels[i]);
    nearest[i] = closeness[i] > nearest[i] ? closeness[i] : nearest[i];
  }
}

static void draw_candidates(const cloud *all, seeds *s, size_t trials, gk_random *random,
                            double *cumulative) {
  double sum = 0;
  for (size_t i = 0; i < all->points.count; i++)
    cumulative[i] = sum += all->weights[i] * (trials > 0 ? -all->nearest[i] : all->nearest[i] < 0);
  for (size_t trial = 0; trial < gk_max(trials, 1); trial++) {
    const size_t i = gk_random_pick(random, cumulative, all->points.count);
    for (size_t j = 0; j < s->d; j++)
      s->centres[(s->k + trial) * s->d + j] = all->points.blocks[gk_point_at(&all->points, i, j)];
  }
}

/* `tried` has a padded list of the points for each trial. */
static gmmkl_status add_centre(gmmkl_context *ctx, cloud *all, seeds *s, uint32_t c, size_t trials,
                               double *tried) {
  const size_t n = all->points.count, room = gk_padded(n);
  for (size_t from = 0; from < n; from += GK_BLOCK) {
    for (size_t trial = 0; trial < trials; trial++) {
      double *out = tried + trial * room + from;
      measure(all, s, s->k + trial, from, out);
      for (size_t i = 0; i < gk_min(GK_BLOCK, n - from); i += GK_TILE)
        gk_raise_tile(all->nearest + from + i, out + i);
    }
    GK_TRY(gk_poll(ctx, (double)(trials * GK_BLOCK * (3 * s->d + 10))));
  }
  size_t best = 0;
  double best_total = -INFINITY;
  for (size_t trial = 0; trial < trials; trial++) {
    const double total = gk_dot(tried + trial * room, all->weights, n);
    if (trial > 0 && total * (1 + GK_ROUNDING_SLACK) <= best_total) continue;
    best_total = total;
    best = trial;
  }
  gk_copy(s->centres + c * s->d, s->centres + (s->k + best) * s->d, s->d);
  claim(all, 0, n, tried + best * room, c);
  return GMMKL_OK;
}

/* Every `step`-th point. */
static gmmkl_status new_cloud(gmmkl_context *ctx, const gk_scaled_rows *points, size_t step,
                              cloud *made) {
  const size_t n = points->count / step, d = points->d;
  *made = (cloud){.points = *points};
  made->points.count = n;
  made->weights = GK_NEW(ctx, double, n);
  made->nearest = GK_NEW(ctx, double, gk_padded(n));
  made->labels = GK_NEW(ctx, uint32_t, n);
  if (step > 1) made->points.blocks = GK_NEW(ctx, double, (n + GK_BLOCK) * d);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) {
    made->weights[i] = gk_weight_at(points->rows, i * step);
    made->nearest[i] = -INFINITY;
    for (size_t j = 0; step > 1 && j < d; j++)
      made->points.blocks[gk_point_at(points, i, j)] =
          points->blocks[gk_point_at(points, i * step, j)];
  }
  return GMMKL_OK;
}

static gmmkl_status seed_centres(gmmkl_context *ctx, cloud *some, seeds *s, size_t trials,
                                 gk_random *random) {
  double *tried = GK_NEW(ctx, double, gk_max(trials, 1) * gk_padded(some->points.count));
  GK_TRY(ctx->status);
  for (uint32_t c = 0; c < s->k; c++) {
    draw_candidates(some, s, c > 0 ? trials : 0, random, tried);
    GK_TRY(add_centre(ctx, some, s, c, c > 0 ? gk_max(trials, 1) : 1, tried));
  }
  return GMMKL_OK;
}

/* A centre without points stays where it is. */
static void move_centres(const cloud *all, seeds *s, double *counts) {
  const size_t d = s->d;
  gk_zero(counts, s->k);
  for (size_t i = 0; i < all->points.count; i++) {
    const double *point = all->points.blocks + gk_point_at(&all->points, i, 0);
    double *centre = s->centres + all->labels[i] * d;
    if (counts[all->labels[i]] == 0) gk_zero(centre, d);
    counts[all->labels[i]] += all->weights[i];
    for (size_t j = 0; j < d; j++) centre[j] += all->weights[i] * point[j * GK_BLOCK];
  }
  for (size_t c = 0; c < s->k; c++)
    for (size_t j = 0; counts[c] > 0 && j < d; j++) s->centres[c * d + j] /= counts[c];
}

static gmmkl_status assign(gmmkl_context *ctx, cloud *all, const seeds *s) {
  for (size_t from = 0; from < all->points.count; from += GK_BLOCK) {
    const size_t count = gk_min(GK_BLOCK, all->points.count - from);
    double closeness[GK_BLOCK];
    for (size_t i = 0; i < count; i++) all->nearest[from + i] = -INFINITY;
    for (uint32_t c = 0; c < s->k; c++) {
      measure(all, s, c, from, closeness);
      claim(all, from, count, closeness, c);
      GK_TRY(gk_poll(ctx, (double)(count * (3 * s->d + 10))));
    }
  }
  return GMMKL_OK;
}

gmmkl_status gk_kmeans(gmmkl_context *ctx, const gk_scaled_rows *points, size_t k,
                       gk_kmeans_style style, gk_random *random, uint32_t *labels) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t step = gk_max(1, points->count / gk_max(SEEDING_POINTS, SEEDING_POINTS_EACH * k));
  seeds s = {.k = k, .d = points->d};
  s.centres = GK_NEW(ctx, double, (k + gk_max(style.trials, 1)) * s.d);
  s.ones = GK_NEW(ctx, double, s.d);
  double *counts = GK_NEW(ctx, double, k);
  cloud all;
  GK_TRY(new_cloud(ctx, points, step, &all));
  for (size_t j = 0; j < s.d; j++) s.ones[j] = 1;
  GK_TRY(seed_centres(ctx, &all, &s, style.trials, random));
  for (size_t update = 0; update < style.updates; update++) {
    move_centres(&all, &s, counts);
    if (step == 1 || update + 1 < style.updates) GK_TRY(assign(ctx, &all, &s));
  }
  if (step > 1) {
    GK_TRY(new_cloud(ctx, points, 1, &all));
    GK_TRY(assign(ctx, &all, &s));
  }
  memcpy(labels, all.labels, points->count * sizeof(uint32_t));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
