/* The smallest region of a given mass is where the density exceeds some level. The level is a
 * quantile of the density at points that are spread evenly through the mixture, and its contour is
 * traced by marching squares, on a grid that is fine wherever a component is. */
#include "picture/outlines.h"

#include "gmmkl/distribution.h"

#define TURN 6.283185307179586
#define GOLDEN_SHARE 0.3819660112501051

enum {
  ELLIPSE_POINTS = 101,
  LEVEL_POINTS = 8192, /* a tenth of a percent of the mass is eight of them */
  GRID_LINES = 96,     /* for one component: a line every 2 mm of a panel that fills a page */
  MORE_LINES = 16,     /* for each further one */
  MOST_LINES = 256
};

/* A Gaussian as x = mean_x + sd u, y = mean_y + slope (x - mean_x) + rest v, for standard normal
 * u and v. */
typedef struct {
  double weight, x, y, sd, slope, rest;
} gaussian;

static gaussian gaussian_of(const gmmkl_model *model, size_t c) {
  const double *covariance = model->covariances + c * (model->diagonal ? 2 : 4);
  const double xx = covariance[0], yy = covariance[model->diagonal ? 1 : 3];
  const double xy = model->diagonal ? 0 : covariance[1], slope = xy / xx;
  return (gaussian){model->weights[c],
                    model->means[2 * c],
                    model->means[2 * c + 1],
                    sqrt(xx),
                    slope,
                    sqrt(fmax(yy - slope * xy, 1e-16 * yy))};
}

/* Adds the point at `angle` on the ellipse that holds `mass`. */
static void place(gaussian g, double mass, double angle, gk_path *path) {
  const double radius = sqrt(-2 * log1p(-mass)), across = g.sd * radius * cos(angle);
  gk_extend(path, g.x + across, g.y + g.slope * across + g.rest * radius * sin(angle));
}

gmmkl_status gk_ellipses(gmmkl_context *ctx, const gmmkl_model *model, size_t first, size_t end,
                         double mass, gk_path *path) {
  GK_TRY(gk_path_new(ctx, (end - first) * (ELLIPSE_POINTS + 1), path));
  for (size_t c = first; c < end; c++) {
    const gaussian g = gaussian_of(model, c);
    if (g.weight == 0) continue;
    for (size_t i = 0; i < ELLIPSE_POINTS; i++)
      place(g, mass, TURN * (double)i / (ELLIPSE_POINTS - 1), path);
    gk_extend(path, NAN, NAN);
  }
  return GMMKL_OK;
}

static gmmkl_status log_densities(gmmkl_context *ctx, const gmmkl_model *model, gk_path points,
                                  double *out) {
  const double *const columns[] = {points.x, points.y};
  const gmmkl_data data = {.rows = points.count, .d = 2, .columns = columns};
  return gmmkl_density(ctx, model, &data, NULL, true, out);
}

/* Each component takes its share of the points, on a sunflower's spiral. */
static gmmkl_status find_levels(gmmkl_context *ctx, const gmmkl_model *model, const double *masses,
                                size_t count, double *levels) {
  gk_path points;
  double *heights = GK_NEW(ctx, double, LEVEL_POINTS), before = 0;
  GK_TRY(gk_path_new(ctx, LEVEL_POINTS, &points));
  for (size_t i = 0, c = 0; i < LEVEL_POINTS; i++) {
    const double share = ((double)i + 0.5) / LEVEL_POINTS;
    while (c + 1 < model->k && share >= before + model->weights[c]) before += model->weights[c++];
    place(gaussian_of(model, c), (share - before) / model->weights[c],
          TURN * GOLDEN_SHARE * (double)i, &points);
  }
  GK_TRY(log_densities(ctx, model, points, heights));
  GK_TRY(gk_sort_values(ctx, heights, LEVEL_POINTS));
  for (size_t i = 0; i < count; i++)
    levels[i] = heights[gk_min((size_t)((1 - masses[i]) * LEVEL_POINTS), LEVEL_POINTS - 1)];
  return GMMKL_OK;
}

/* Node i + size * j stands where lines i and j cross. */
typedef struct {
  size_t size;
  gk_path nodes;
  double *heights;
  bool *crossed; /* for the edge from each node to the next */
} grid;

/* The slope along which the grid lies: that of the thinnest components, which a grid at any other
 * would cut into beads. Each counts by its weight times (sd / rest)^2, which is free of units once
 * the weights are normalised. */
static double grid_slope(const gmmkl_model *model) {
  const gaussian unit = gaussian_of(model, 0);
  double sum = 0, total = 0;
  for (size_t c = 0; c < model->k; c++) {
    const gaussian g = gaussian_of(model, c);
    const double thinness = g.weight * pow(g.sd / unit.sd * (unit.rest / g.rest), 2);
    sum += thinness * g.slope;
    total += thinness;
  }
  return isfinite(sum / total) ? sum / total : 0;
}

/* Beyond the radius at which a component's density is the level over k, for every component, the
 * sum is below the level. Each such span gets an equal share of the lines. */
static gmmkl_status place_lines(gmmkl_context *ctx, const gmmkl_model *model, double level,
                                double slope, size_t size, gk_path *lines) {
  GK_TRY(gk_path_new(ctx, model->k * size, lines));
  for (size_t c = 0; c < model->k; c++) {
    const gaussian g = gaussian_of(model, c);
    const double room = log(g.weight * (double)model->k / TURN) - log(g.sd) - log(g.rest) - level;
    for (size_t i = 0; room > -1 && i < size; i++) {
      const double z = sqrt(2 * (room + 1)) * (2 * (double)i / (double)(size - 1) - 1);
      gk_extend(lines, g.x + z * g.sd,
                g.y - slope * (g.x - model->means[0]) +
                    z * hypot(g.rest, (g.slope - slope) * g.sd));
    }
  }
  const size_t count = lines->count;
  GK_TRY(gk_sort_values(ctx, lines->x, count));
  GK_TRY(gk_sort_values(ctx, lines->y, count));
  for (size_t i = 0; count > 0 && i < size; i++) {
    lines->x[i] = lines->x[i * (count - 1) / (size - 1)];
    lines->y[i] = lines->y[i * (count - 1) / (size - 1)];
  }
  return GMMKL_OK;
}

static gmmkl_status make_grid(gmmkl_context *ctx, const gmmkl_model *model, double level, grid *g) {
  const size_t size = gk_min(GRID_LINES + MORE_LINES * (model->k - 1), MOST_LINES);
  const double slope = grid_slope(model);
  gk_path lines;
  GK_TRY(place_lines(ctx, model, level, slope, size, &lines));
  g->size = size;
  g->heights = GK_NEW(ctx, double, size * size);
  g->crossed = GK_NEW(ctx, bool, size * size);
  GK_TRY(gk_path_new(ctx, size * size, &g->nodes));
  for (size_t j = 0; j < size; j++)
    for (size_t i = 0; i < size; i++)
      gk_extend(&g->nodes, lines.x[i], lines.y[j] + slope * (lines.x[i] - model->means[0]));
  GK_TRY(log_densities(ctx, model, g->nodes, g->heights));
  /* The border is below the level but for rounding. Making sure of it closes every contour. */
  for (size_t i = 0; i < size; i++) {
    const size_t border[] = {i, size * i, size * i + size - 1, size * (size - 1) + i};
    for (size_t side = 0; side < 4; side++)
      g->heights[border[side]] = fmin(g->heights[border[side]], level);
  }
  return GMMKL_OK;
}

static void add_point(gk_path *path, double x, double y) {
  if (path->x)
    gk_extend(path, x, y);
  else
    path->count++;
}

/* Walks once round a region, from the edge between `start`, which is inside, and the next node.
 * The edge being crossed leads from node `in` in `direction`. */
static void follow(const grid *g, double level, size_t start, gk_path *path) {
  const size_t steps[] = {1, g->size, 0 - (size_t)1, 0 - g->size};
  const double *x = g->nodes.x, *y = g->nodes.y, *heights = g->heights;
  for (size_t in = start, direction = 0;;) {
    const size_t out = in + steps[direction], ahead = steps[(direction + 1) % 4];
    const double t = (heights[in] - level) / (heights[in] - heights[out]);
    add_point(path, x[in] + t * (x[out] - x[in]), y[in] + t * (y[out] - y[in]));
    if (direction == 0 && g->crossed[in]) break;
    if (direction == 0) g->crossed[in] = true;
    if (heights[out + ahead] > level) {
      in = out + ahead;
      direction = (direction + 3) % 4;
    } else if (heights[in + ahead] > level) {
      in += ahead;
    } else {
      direction = (direction + 1) % 4;
    }
  }
  add_point(path, NAN, NAN);
}

/* A path without arrays is only counted. */
static void trace(const grid *g, double level, gk_path *path) {
  memset(g->crossed, 0, g->nodes.count * sizeof(bool));
  path->count = 0;
  for (size_t node = 0; node + 1 < g->nodes.count; node++)
    if (g->heights[node] > level && !(g->heights[node + 1] > level) && !g->crossed[node])
      follow(g, level, node, path);
}

gmmkl_status gk_contours(gmmkl_context *ctx, const gmmkl_model *model, const double *masses,
                         size_t count, gk_path *paths) {
  const gk_mark mark = gk_mark_now(ctx);
  double levels[GMMKL_MAX_CONTOURS];
  GK_TRY(find_levels(ctx, model, masses, count, levels));
  grid g;
  GK_TRY(make_grid(ctx, model, gk_least(levels, count), &g));
  gk_path all;
  size_t total = 0;
  for (size_t i = 0; i < count; i++) {
    paths[i] = (gk_path){0};
    trace(&g, levels[i], &paths[i]);
    total += paths[i].count;
  }
  GK_TRY(gk_path_new(ctx, total, &all));
  for (size_t i = 0, at = 0; i < count; at += paths[i++].count) {
    paths[i] = (gk_path){0, all.x + at, all.y + at};
    trace(&g, levels[i], &paths[i]);
  }
  gk_release_except(ctx, mark, all.x);
  return GMMKL_OK;
}
