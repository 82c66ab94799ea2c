/* Adaptive Clenshaw-Curtis quadrature, for one dimension.
 *
 * The line is cut into cells, each nearest to one component's mean, its anchor. Positions are held
 * relative to that. Panels widen geometrically from each anchor, so that none is wide beside its
 * distance from any component, and no narrow one is stepped over. The rule has nodes at a panel's
 * ends, so a kink cannot hide there. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "divergence/integrate/integrate.h"
#include "linalg/linalg.h"

enum { NODES = GK_TILE, ORDER = NODES - 1, CHECKS = 3, MOST_PASSES = 50, MOST_GROWTH = 64 };
static const double PI = 3.14159265358979323846;
static const double TOLERANCE = 1e-10; /* for each panel, relative to the whole */
static const double NOISE = 2e-14;     /* in delta */
static const double REACH = 10;        /* standard deviations, beyond which there is no mass */

/* On [0, 1]. The checks give the last Chebyshev coefficients, which measure the error. */
typedef struct {
  double nodes[NODES], weights[NODES], checks[CHECKS][NODES];
} rule;

typedef struct {
  double anchor, from, to;
  double value, error;
} panel;

typedef struct {
  size_t count;
  panel *items;
} panel_list;

typedef struct {
  double mean, sd;
} landmark;

static void make_rule(rule *r) {
  double cosines[2 * ORDER];
  for (size_t i = 0; i < GK_COUNT(cosines); i++) cosines[i] = cos(PI * (double)i / ORDER);
  for (size_t i = 0; i < NODES; i++) {
    const double scale = (i == 0 || i == ORDER ? 1.0 : 2.0) / ORDER;
    double sum = 0.5;
    for (size_t n = 2; n < ORDER; n += 2)
      sum -= cosines[n * i % GK_COUNT(cosines)] / (double)(n * n - 1);
    r->nodes[i] = 0.5 * (1 - cosines[i]);
    r->weights[i] = scale * sum;
    for (size_t n = 0; n < CHECKS; n++)
      r->checks[n][i] = scale * cosines[(ORDER - n) * i % GK_COUNT(cosines)];
  }
}

static gmmkl_status add_panel(gmmkl_context *ctx, panel_list *list, double anchor, double from,
                              double to) {
  list->items = gk_grow(ctx, list->items, list->count, sizeof(panel));
  GK_TRY(ctx->status);
  list->items[list->count++] = (panel){anchor, from, .to = to};
  return GMMKL_OK;
}

static int by_mean(const void *a, const void *b) {
  const landmark *x = a, *y = b;
  if (x->mean != y->mean) return x->mean < y->mean ? -1 : 1;
  return (x->sd > y->sd) - (x->sd < y->sd);
}

static gmmkl_status list_landmarks(gmmkl_context *ctx, const gk_integral *integral,
                                   landmark **marks, size_t *count) {
  const gk_pair *pair = integral->pair;
  const gk_mixture *all[] = {&pair->f->mixture, &pair->g->mixture,
                             pair->rest ? pair->rest : &gk_no_side.mixture};
  const size_t bridges = integral->form == GK_BRIDGED ? integral->count : 0;
  *count = all[0]->k + all[1]->k + all[2]->k + bridges;
  landmark *next = *marks = GK_NEW(ctx, landmark, *count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < GK_COUNT(all); i++)
    for (size_t c = 0; c < all[i]->k; c++)
      *next++ = (landmark){all[i]->means[c], all[i]->factors[c]};
  for (const gk_draw_source *s = integral->sources; s < integral->sources + bridges; s++)
    *next++ = (landmark){*gk_source_mean(s), *gk_factor(s->mixture, s->component)};
  qsort(*marks, *count, sizeof(landmark), by_mean);
  return GMMKL_OK;
}

/* Covers a cell from its anchor to `limit`, on either side, or as far as there is any mass. */
static gmmkl_status cover(gmmkl_context *ctx, const landmark *marks, size_t count, double anchor,
                          double limit, panel_list *list) {
  const double side = copysign(1, limit);
  double step = INFINITY, reach = 0;
  for (const landmark *m = marks; m < marks + count; m++) {
    step = fmin(step, fmax(3 * m->sd, fabs(m->mean - anchor) / 4));
    reach = fmax(reach, side * (m->mean - anchor) + REACH * m->sd);
  }
  const double end = fmin(fabs(limit), reach);
  for (double from = 0; from < end;) {
    const double to = fmin(end, fmax(step, 2 * from));
    GK_TRY(add_panel(ctx, list, anchor, side * from, side * to));
    from = to;
  }
  return gk_poll(ctx, 20 * (double)count);
}

/* A component within one standard deviation of an anchor needs none of its own. */
static gmmkl_status first_panels(gmmkl_context *ctx, const gk_integral *integral,
                                 panel_list *list) {
  landmark *marks = NULL;
  size_t count = 0;
  GK_TRY(list_landmarks(ctx, integral, &marks, &count));
  double behind = INFINITY;
  for (size_t i = 0; i < count;) {
    const double anchor = marks[i].mean;
    while (i < count && marks[i].mean - anchor < marks[i].sd) i++;
    const double ahead = i < count ? 0.5 * marks[i].mean - 0.5 * anchor : INFINITY;
    GK_TRY(cover(ctx, marks, count, anchor, -behind, list));
    GK_TRY(cover(ctx, marks, count, anchor, ahead, list));
    behind = ahead;
  }
  return GMMKL_OK;
}

/* Gives the integrand as density * y. */
static void factors(const gk_integral *integral, gk_block_space *space, size_t rows,
                    double *density) {
  const gk_kernel_set *kernels = gk_kernels();
  const double *log_f = space->f.log_total, *log_g = space->g.log_total;
  if (integral->form == GK_BRIDGED) {
    for (size_t i = 0; i < rows; i++) {
      density[i] = 0.5 * (log_f[i] + log_g[i]) - integral->log_scale;
      space->y[i] = 1;
    }
    kernels->exp(density, rows, density);
    return;
  }
  kernels->exp(log_f, rows, density);
  if (integral->form == GK_BALANCED) {
    kernels->exp(log_g, rows, space->z);
    kernels->add_scaled(density, 1, space->z, rows);
  }
  integral->y(space, rows, space->y);
}

/* What rounding in delta can explain is no error that splitting would cure. */
static void apply_rule(const rule *r, const double *density, const double *y, panel *p) {
  const double width = fabs(p->to - p->from), mass = width * gk_dot(r->weights, density, NODES);
  double values[NODES], error = 0;
  for (size_t i = 0; i < NODES; i++) values[i] = width * density[i] * y[i];
  for (size_t n = 0; n < CHECKS; n++)
    error = fmax(error, fabs(gk_dot(r->checks[n], values, NODES)));
  p->value = gk_dot(r->weights, values, NODES);
  p->error = error - NOISE * (sqrt(mass) * sqrt(fabs(p->value)) + NOISE * mass);
}

static gmmkl_status evaluate(gmmkl_context *ctx, const gk_integral *integral, const rule *r,
                             gk_block_space *space, panel_list *list) {
  for (panel *first = list->items, *end = first + list->count; first < end;) {
    const double anchor = first->anchor;
    size_t rows = 0;
    for (const panel *p = first; p < end && p->anchor == anchor && rows < GK_BLOCK; p++)
      for (size_t i = 0; i < NODES; i++)
        space->at.x[rows++] = p->from + (p->to - p->from) * r->nodes[i];
    GK_TRY(gk_evaluate_f(ctx, space, &anchor, rows));
    GK_TRY(gk_evaluate_g(ctx, space, rows));
    double density[GK_BLOCK];
    factors(integral, space, rows, density);
    for (size_t at = 0; at < rows; at += NODES) apply_rule(r, density + at, space->y + at, first++);
  }
  return GMMKL_OK;
}

gmmkl_status gk_quadrature(gmmkl_context *ctx, const gk_integral *integral, gk_outcome *out) {
  rule r;
  make_rule(&r);
  gk_block_space *space = NULL;
  panel_list open = {0};
  GK_TRY(gk_block_spaces(ctx, integral->pair, 1, &space));
  GK_TRY(first_panels(ctx, integral, &open));
  const size_t most_open = MOST_GROWTH * open.count;
  double settled = integral->known;
  for (size_t pass = 0; open.count > 0; pass++) {
    GK_TRY(evaluate(ctx, integral, &r, space, &open));
    double total = settled;
    for (size_t i = 0; i < open.count; i++) total += open.items[i].value;
    const bool last = pass == MOST_PASSES || open.count > most_open;
    const double allowed = last ? INFINITY : TOLERANCE * gk_error_scale(integral, total);
    panel_list halves = {0};
    for (const panel *p = open.items; p < open.items + open.count; p++) {
      if (p->error > allowed) {
        GK_TRY(add_panel(ctx, &halves, p->anchor, p->from, 0.5 * (p->from + p->to)));
        GK_TRY(add_panel(ctx, &halves, p->anchor, 0.5 * (p->from + p->to), p->to));
      } else {
        settled += p->value;
      }
    }
    open = halves;
  }
  *out = (gk_outcome){.estimate = settled};
  return GMMKL_OK;
}
