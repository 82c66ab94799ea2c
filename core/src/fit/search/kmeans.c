/* Greedy k-means++: each new centre is the best of a few rows, drawn by squared distance. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "fit/search/scaled_rows.h"
#include "linalg/linalg.h"

typedef struct {
  const gk_scaled_rows *points;
  size_t k;
  double *centres, *ones, *weights;
  /* Per point, minus half the squared distance: to its centre, and to two candidates. */
  double *nearest, *tried, *best;
  double *cumulative;
  uint32_t *labels;
} workspace;

static gmmkl_status measure(gmmkl_context *ctx, const workspace *space, const double *centre,
                            double *out) {
  const gk_scaled_rows *points = space->points;
  for (size_t i = 0; i < points->count; i += GK_BLOCK)
    gk_kernels()->log_gaussian_diagonal(points->blocks + i * points->d, points->d,
                                        gk_padded(gk_min(GK_BLOCK, points->count - i)), centre,
                                        space->ones, 0, out + i);
  return gk_poll(ctx, (double)(points->count * (3 * points->d + 10)));
}

/* Ties go to the earlier centre whatever the rounding, which on a grid would let units matter. */
static void claim(const workspace *space, const double *closeness, uint32_t c) {
  for (size_t i = 0; i < space->points->count; i++) {
    const uint32_t closer = closeness[i] * (1 + 1e-9) > space->nearest[i];
    space->labels[i] += closer * (c - space->labels[i]);
    space->nearest[i] = closeness[i] > space->nearest[i] ? closeness[i] : space->nearest[i];
  }
}

static void set_chances(const workspace *space, bool by_distance) {
  double sum = 0;
  for (size_t i = 0; i < space->points->count; i++) {
    sum += space->weights[i] * (by_distance ? -space->nearest[i] : space->nearest[i] < 0);
    space->cumulative[i] = sum;
  }
}

static void draw_centre(const workspace *space, gk_random *random, double *centre) {
  const gk_scaled_rows *points = space->points;
  const size_t i = gk_random_pick(random, space->cumulative, points->count);
  for (size_t j = 0; j < points->d; j++) centre[j] = points->blocks[gk_point_at(points, i, j)];
}

static gmmkl_status add_centre(gmmkl_context *ctx, workspace *space, uint32_t c, size_t trials,
                               gk_random *random) {
  const size_t n = space->points->count, d = space->points->d;
  double *candidate = space->centres + space->k * d, best_total = -INFINITY;
  set_chances(space, trials > 0);
  for (size_t trial = 0; trial < gk_max(trials, 1); trial++) {
    draw_centre(space, random, candidate);
    GK_TRY(measure(ctx, space, candidate, space->tried));
    for (size_t i = 0; i < n; i++)
      space->tried[i] = space->tried[i] > space->nearest[i] ? space->tried[i] : space->nearest[i];
    const double total = gk_dot(space->tried, space->weights, n);
    if (trial > 0 && total * (1 + 1e-9) <= best_total) continue;
    best_total = total;
    memcpy(space->centres + c * d, candidate, d * sizeof(double));
    double *spare = space->best;
    space->best = space->tried;
    space->tried = spare;
  }
  claim(space, space->best, c);
  return GMMKL_OK;
}

static gmmkl_status update(gmmkl_context *ctx, const workspace *space, double *counts) {
  const gk_scaled_rows *points = space->points;
  const size_t d = points->d;
  memset(counts, 0, space->k * sizeof(double));
  memset(space->centres, 0, space->k * d * sizeof(double));
  for (size_t i = 0; i < points->count; i++) {
    const double *point = points->blocks + gk_point_at(points, i, 0), weight = space->weights[i];
    double *centre = space->centres + space->labels[i] * d;
    counts[space->labels[i]] += weight;
    for (size_t j = 0; j < d; j++) centre[j] += weight * point[j * GK_BLOCK];
    space->nearest[i] = -INFINITY;
  }
  for (uint32_t c = 0; c < space->k; c++) {
    if (counts[c] == 0) continue;
    for (size_t j = 0; j < d; j++) space->centres[c * d + j] /= counts[c];
    GK_TRY(measure(ctx, space, space->centres + c * d, space->tried));
    claim(space, space->tried, c);
  }
  return GMMKL_OK;
}

gmmkl_status gk_kmeans(gmmkl_context *ctx, const gk_scaled_rows *points, size_t k,
                       gk_kmeans_style style, gk_random *random, uint32_t *labels) {
  const size_t n = points->count, room = gk_padded(n);
  const gk_mark mark = gk_mark_now(ctx);
  double *lists = GK_NEW(ctx, double, 5 * room), *counts = GK_NEW(ctx, double, k);
  double *centres = GK_NEW(ctx, double, (k + 1) * points->d),
                           *ones = GK_NEW(ctx, double, points->d);
  GK_TRY(ctx->status);
  workspace space = {points,
                     k,
                     centres,
                     ones,
                     lists,
                     lists + room,
                     lists + 2 * room,
                     lists + 3 * room,
                     lists + 4 * room,
                     labels};
  for (size_t j = 0; j < points->d; j++) ones[j] = 1;
  for (size_t i = 0; i < n; i++) {
    space.weights[i] = gk_weight_at(points->rows, i);
    space.nearest[i] = -INFINITY;
    labels[i] = 0;
  }
  for (uint32_t c = 0; c < k; c++) GK_TRY(add_centre(ctx, &space, c, c ? style.trials : 0, random));
  for (size_t i = 0; i < style.updates; i++) GK_TRY(update(ctx, &space, counts));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
