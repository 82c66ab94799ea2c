#include "fit/search/split.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "fit/search/from_labels.h"
#include "linalg/linalg.h"

enum { POWER_STEPS = 5, CUT_STEPS = 4 };

typedef struct {
  size_t count, d;
  size_t *members;
  double *weights, *centred, *along; /* `centred` is column-major */
} cloud;

typedef struct {
  double weight, mean, variance;
} side;

static gmmkl_status gather(gmmkl_context *ctx, const gk_scaled_rows *points, cloud *c) {
  c->weights = GK_NEW(ctx, double, c->count);
  c->along = GK_NEW(ctx, double, c->count);
  c->centred = GK_NEW(ctx, double, c->count * c->d);
  GK_TRY(ctx->status);
  double total = 0;
  for (size_t i = 0; i < c->count; i++)
    total += c->weights[i] = gk_weight_at(points->rows, c->members[i]);
  for (size_t j = 0; j < c->d; j++) {
    double *column = c->centred + j * c->count;
    for (size_t i = 0; i < c->count; i++)
      column[i] = points->blocks[gk_point_at(points, c->members[i], j)];
    const double mean = gk_dot(column, c->weights, c->count) / total;
    for (size_t i = 0; i < c->count; i++) column[i] -= mean;
  }
  return gk_poll(ctx, 4 * (double)(c->count * c->d) * POWER_STEPS);
}

/* Power iteration, from the direction of the first member. */
static void project_on_longest_axis(cloud *c, double *axis) {
  c->along[0] = 1;
  for (size_t step = 0; step < POWER_STEPS; step++) {
    for (size_t i = 0; i < c->count; i++) c->along[i] *= c->weights[i];
    double size = 0;
    for (size_t j = 0; j < c->d; j++)
      size += fabs(axis[j] = gk_dot(c->centred + j * c->count, c->along, c->count));
    memset(c->along, 0, c->count * sizeof(double));
    for (size_t j = 0; size > 0 && j < c->d; j++)
      gk_add_scaled(c->along, axis[j] / size, c->centred + j * c->count, c->count);
  }
}

static void describe_sides(const cloud *c, double cut, side sides[2]) {
  sides[0] = sides[1] = (side){0};
  for (size_t i = 0; i < c->count; i++) {
    side *own = &sides[c->along[i] > cut];
    own->weight += c->weights[i];
    own->mean += c->weights[i] * c->along[i];
    own->variance += c->weights[i] * c->along[i] * c->along[i];
  }
  for (side *own = sides; own < sides + 2 && own->weight > 0; own++) {
    own->mean /= own->weight;
    own->variance = own->variance / own->weight - own->mean * own->mean;
  }
}

/* The gain of a hard cut, plus the 0.187 per row that the same cut loses on a Gaussian. */
static double promise_of(const side sides[2]) {
  const double total = sides[0].weight + sides[1].weight, gap = sides[1].mean - sides[0].mean;
  const double within =
      (sides[0].weight * sides[0].variance + sides[1].weight * sides[1].variance) / total;
  const double whole = within + sides[0].weight * sides[1].weight / (total * total) * gap * gap;
  double gain = 0.187 * total + 0.5 * total * log(whole / fmax(within, 1e-6 * whole));
  for (size_t s = 0; s < 2; s++) gain += sides[s].weight * log(sides[s].weight / total);
  return fmax(gain, 0) + 0.02 * total;
}

gmmkl_status gk_find_halves(gmmkl_context *ctx, const gk_scaled_rows *points, const double *classes,
                            size_t a, size_t b, uint32_t *halves, double *promise) {
  const gk_mark mark = gk_mark_now(ctx);
  cloud c = {.d = points->d, .members = GK_NEW(ctx, size_t, points->count)};
  double *axis = GK_NEW(ctx, double, points->d), cut = 0;
  GK_TRY(ctx->status);
  for (size_t i = 0; i < points->count; i++) {
    halves[i] = GK_UNLABELLED;
    c.members[c.count] = i;
    if (classes[i] == (double)(a + 1) || classes[i] == (double)(b + 1)) c.count++;
  }
  GK_TRY(gk_poll(ctx, 4 * (double)points->count));
  side sides[2] = {0};
  if (c.count >= 4) {
    GK_TRY(gather(ctx, points, &c));
    project_on_longest_axis(&c, axis);
    for (size_t step = 0; step < CUT_STEPS; step++) {
      if (step > 0) cut = (sides[0].mean + sides[1].mean) / 2;
      describe_sides(&c, cut, sides);
    }
    for (size_t i = 0; i < c.count; i++) halves[c.members[i]] = c.along[i] > cut;
  }
  *promise = sides[0].weight > 0 && sides[1].weight > 0 ? promise_of(sides) : -1;
  gk_release(ctx, mark);
  return GMMKL_OK;
}
