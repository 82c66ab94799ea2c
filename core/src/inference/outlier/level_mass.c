/* The mass of a mixture where its density is low, by rays from each component's mean.
 *
 * In a component's standard coordinates, a draw is a direction times a radius of known law. Along a
 * ray every log term is a quadratic in the radius, so the density is cheap to follow. Wherever it
 * crosses a level, the mass beyond that radius is added or taken away. Only the directions are
 * sampled, so far tails keep their relative accuracy, and a lone component is exact. */
#include "inference/outlier/level_mass.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "divergence/integrate/sobol.h"
#include "inference/outlier/chi_square.h"
#include "linalg/linalg.h"

/* DIRECTIONS are shared out by weight. A light component may yet own the tail, so each gets a block
 * of them, or an equal part of MOST_DIRECTIONS if that is less. */
static const double DIRECTIONS = 4 * GK_BLOCK, MOST_DIRECTIONS = 32 * GK_BLOCK;

/* Radii lie STEP apart. Mass falls by e^-(r^2 / 2) over a radius r, so by 1e-10 over MARGIN, and
 * below the range of doubles over REACH. */
static const double STEP = 0.2, MARGIN = 6.8, REACH = 39;

typedef struct {
  const gk_mixture *m;
  gk_chi_square chi;
  const double *levels;
  size_t count;
  double *mass;
  double step;
  size_t first, end; /* the radii, in steps */
  double weight;     /* of one ray */
  /* On the ray of direction i, term b is heights[b] + slopes[b, i] r + bends[b, i] r^2. */
  double *heights, *slopes, *bends;
  double *x, *terms, *shift, *scratch;
} survey;

/* How far a ray has come. */
typedef struct {
  double depth, log_density; /* the depth is half the squared radius */
  size_t below;              /* the levels that the density is below */
} walker;

/* Between two radii, the log density is taken to be linear in the depth, as one's own term is. */
static void advance(survey *s, walker *at, double depth, double log_density) {
  for (;;) {
    const bool falls = at->below < s->count && log_density <= s->levels[at->below];
    if (!falls && (at->below == 0 || log_density <= s->levels[at->below - 1])) break;
    const size_t level = falls ? at->below++ : --at->below;
    const double part = (at->log_density - s->levels[level]) / (at->log_density - log_density);
    const double beyond = gk_chi_square_tail(s->chi, at->depth + part * (depth - at->depth));
    s->mass[level] += (falls ? s->weight : -s->weight) * beyond;
  }
  at->depth = depth;
  at->log_density = log_density;
}

/* A fixed length lets compilers vectorise it at -O2. */
static void quadratic_tile(double height, double slope, double bend, const double *restrict radii,
                           double *restrict out) {
  for (size_t i = 0; i < GK_TILE; i++) out[i] = height + radii[i] * (slope + radii[i] * bend);
}

static gmmkl_status follow_ray(gmmkl_context *ctx, survey *s, size_t direction, double sign) {
  const double start = s->step * (double)s->first;
  walker at = {0.5 * start * start, DBL_MAX / 2, 0};
  for (size_t from = s->first; from < s->end; from += GK_BLOCK) {
    const size_t rows = gk_padded(gk_min(GK_BLOCK, s->end - from));
    double radii[GK_BLOCK] = {0}, log_density[GK_BLOCK];
    for (size_t i = 0; i < rows; i++) radii[i] = s->step * (double)(int)(from + i);
    for (size_t b = 0; b < s->m->k; b++)
      for (size_t i = 0, ray = b * GK_BLOCK + direction; i < rows; i += GK_TILE)
        quadratic_tile(s->heights[b], sign * s->slopes[ray], s->bends[ray], radii + i,
                       s->terms + b * GK_BLOCK + i);
    gk_kernels()->log_sum_exp(s->terms, s->m->k, rows, log_density);
    for (size_t i = 0; i < rows; i++) advance(s, &at, 0.5 * radii[i] * radii[i], log_density[i]);
    GK_TRY(gk_poll(ctx, 30 * (double)(rows * s->m->k + 10 * s->count)));
  }
  return GMMKL_OK;
}

/* Fills `x` with a block of directions, each one standard unit long in component c. */
static void aim(survey *s, const gk_sobol *sobol, size_t c, size_t first, double *z) {
  const size_t d = s->m->d;
  double squares[GK_BLOCK] = {0};
  gk_sobol_run(sobol, c, first, GK_BLOCK, z);
  gk_kernels()->normal_quantile(z, d * GK_BLOCK, z);
  for (size_t i = 0; i < d * GK_BLOCK; i++) squares[i % GK_BLOCK] += z[i] * z[i];
  for (size_t i = 0; i < GK_BLOCK; i++) squares[i] = 1 / sqrt(squares[i]);
  for (size_t i = 0; i < d * GK_BLOCK; i++) z[i] *= squares[i % GK_BLOCK];
  memset(s->shift, 0, gk_stride(d) * sizeof(double));
  gk_colour(s->m, c, s->shift, z, GK_BLOCK, s->x);
}

/* The quadratic of term b comes from its values at c's mean and one unit along each ray, and from
 * the ray's length in b's own units. */
static void fit_quadratics(survey *s, size_t c, size_t b, const double *zeros) {
  const gk_mixture *m = s->m;
  double *slopes = s->slopes + b * GK_BLOCK, *bends = s->bends + b * GK_BLOCK, centre[GK_TILE];
  for (size_t j = 0; j < m->d; j++) s->shift[j] = gk_mean(m, b)[j] - gk_mean(m, c)[j];
  gk_log_term(m, b, s->shift, 0, zeros, GK_TILE, s->scratch, centre);
  gk_log_term(m, b, s->shift, 0, s->x, GK_BLOCK, s->scratch, slopes);
  gk_log_term(m, b, zeros, 0, s->x, GK_BLOCK, s->scratch, bends);
  for (size_t i = 0; i < GK_BLOCK; i++) slopes[i] -= centre[0] + bends[i];
  s->heights[b] = m->log_peaks[b] + centre[0];
}

/* Inside the radius at which c's own term meets a level, the mixture is above it. */
static void choose_radii(survey *s, size_t c) {
  const double peak = s->m->log_peaks[c], typical = sqrt((double)s->m->d);
  const double inner = sqrt(2 * fmax(peak - s->levels[0], 0));
  const double outer = sqrt(2 * fmax(peak - s->levels[s->count - 1], 0));
  s->first = (size_t)(fmin(fmax(inner, typical - MARGIN), typical + REACH) / s->step);
  s->end = 2 + (size_t)(fmin(fmax(outer, typical) + MARGIN, typical + REACH) / s->step);
}

static size_t count_directions(const gk_mixture *m, size_t c) {
  if (m->d == 1 || m->k == 1) return 1;
  const double least = fmin(GK_BLOCK, MOST_DIRECTIONS / (double)m->k);
  return gk_padded((size_t)ceil(fmax(m->weights[c] * DIRECTIONS, least)));
}

gmmkl_status gk_mass_below(gmmkl_context *ctx, const gk_mixture *m, const double *levels,
                           size_t count, double *mass) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t k = m->k, d = m->d;
  survey s = {m, gk_chi_square_of(d), levels, count, .step = STEP / gk_fineness(d)};
  gk_sobol sobol;
  s.mass = mass;
  s.heights = GK_NEW(ctx, double, k);
  s.slopes = GK_NEW(ctx, double, k *GK_BLOCK);
  s.bends = GK_NEW(ctx, double, k *GK_BLOCK);
  s.terms = GK_NEW(ctx, double, k *GK_BLOCK);
  s.x = GK_NEW(ctx, double, d *GK_BLOCK);
  s.shift = GK_NEW(ctx, double, gk_stride(d));
  s.scratch = GK_NEW(ctx, double, gk_scratch_size(d));
  double *z = GK_NEW(ctx, double, d *GK_BLOCK), *zeros = GK_NEW(ctx, double, d *GK_BLOCK);
  GK_TRY(gk_sobol_new(ctx, d, &sobol));
  for (size_t c = 0; c < k; c++) {
    const size_t directions = count_directions(m, c);
    s.weight = 0.5 * m->weights[c] / (double)directions;
    choose_radii(&s, c);
    for (size_t i = 0; i < directions; i++) {
      if (i % GK_BLOCK == 0) aim(&s, &sobol, c, i, z);
      for (size_t b = 0; i % GK_BLOCK == 0 && b < k; b++) {
        fit_quadratics(&s, c, b, zeros);
        GK_TRY(gk_poll(ctx, 2 * (double)(GK_BLOCK * m->cells)));
      }
      GK_TRY(follow_ray(ctx, &s, i % GK_BLOCK, 1));
      GK_TRY(follow_ray(ctx, &s, i % GK_BLOCK, -1));
    }
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}
