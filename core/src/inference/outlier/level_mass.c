/* The mass of a mixture where its density is low, by rays from each component's mean.
 *
 * In a component's standard coordinates, a draw is a direction times a radius of known law. Along a
 * ray every log term is a quadratic in the radius, so the density is cheap to follow. Wherever it
 * crosses a level, the mass beyond that radius is added or taken away. Only the directions are
 * sampled, so far tails keep their relative accuracy, and a lone component is exact.
 *
 * A ray is followed only where it can cross a level, and only with the terms that count there. */
#include "inference/outlier/level_mass.h"

#include <float.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "divergence/integrate/sobol.h"
#include "divergence/pair/costs.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"

/* DIRECTIONS are shared out by weight. A light component may yet own the tail, which at low levels
 * goes by volume. So each gets up to a block by its part of MOST_DIRECTIONS: an equal part, or that
 * of its volume if this is more. */
static const double DIRECTIONS = 4 * GK_BLOCK, MOST_DIRECTIONS = 8 * GK_BLOCK;

/* Radii lie STEP apart. Mass falls by e^-(r^2 / 2) over a radius r, so by 1e-10 over MARGIN, and
 * below the range of doubles over REACH. */
static const double STEP = 0.2, MARGIN = 6.8, REACH = 39;

/* Terms that together are e^-this of the lowest level, 1e-10 of it, are left out. */
static const double NEGLIGIBLE = 23;

/* A block of lines, each through a component's mean, and each making two rays. */
typedef struct {
  size_t count, sources[GK_BLOCK];
  double *origins, *ends, *directions; /* blocks; the first two are about the first source's mean */
  size_t term_counts[GK_BLOCK];
  gk_parabola *others, *near; /* k for each line, and k for one ray */
  double *coloured, *shift, *zeros, *scratch;
} bundle;

typedef struct {
  const gk_mixture *m;
  gk_chi_square chi;
  gk_sobol sobol;
  const double *levels;
  size_t count;
  double step, least_term;
  size_t *starts;  /* the number of each component's first line, and then of all lines */
  bundle *bundles; /* one per slot */
  double *masses;  /* `count` for each block of lines */
} survey;

/* How far a ray has come. */
typedef struct {
  double depth, log_density; /* the depth is half the squared radius */
  size_t below;              /* the levels that the density is below */
  double weight, *mass;
} walker;

/* Between two radii, the log density is taken to be linear in the depth, as one's own term is. */
static void advance(const survey *s, walker *at, double depth, double log_density) {
  for (;;) {
    const bool falls = at->below < s->count && log_density <= s->levels[at->below];
    if (!falls && (at->below == 0 || log_density <= s->levels[at->below - 1])) break;
    const size_t level = falls ? at->below++ : --at->below;
    const double part = (at->log_density - s->levels[level]) / (at->log_density - log_density);
    const double beyond = gk_chi_square_tail(s->chi, at->depth + part * (depth - at->depth));
    at->mass[level] += (falls ? at->weight : -at->weight) * beyond;
  }
  at->depth = depth;
  at->log_density = log_density;
}

/* Lists a ray's own term and the others that count, and gives the radii to follow. Inside the one
 * at which its own term meets the highest level, the mixture is above all. And where each of n
 * terms is below 1 / n of the lowest level, so is the mixture. */
static size_t find_near(const survey *s, bundle *lines, size_t line, double sign, double *inner,
                        double *outer) {
  const double peak = s->m->log_peaks[lines->sources[line]], typical = sqrt((double)s->m->d),
               lowest = s->levels[s->count - 1];
  const gk_parabola *others = lines->others + line * s->m->k;
  const double limit =
      fmin(fmax(sqrt(2 * fmax(peak - lowest, 0)), typical) + MARGIN, typical + REACH);
  *inner = fmin(fmax(sqrt(2 * fmax(peak - s->levels[0], 0)), typical - MARGIN), typical + REACH);
  const size_t count = lines->term_counts[line];
  const double level = lowest - log((double)count + 1);
  double last = fmax(*inner, sqrt(2 * fmax(peak - level, 0)));
  for (const gk_parabola *term = others; term < others + count; term++) {
    if (term->top < level) continue;
    const double reach = sqrt((level - term->top) / term->bend), vertex = sign * term->vertex;
    last = vertex - reach < limit && vertex + reach > last ? vertex + reach : last;
  }
  *outer = fmin(last, limit);
  const double middle = (*inner + *outer) / 2, half = (*outer - *inner) / 2 + s->step;
  size_t kept = 1;
  lines->near[0] = (gk_parabola){peak, 0, -0.5};
  for (const gk_parabola *term = others; term < others + count; term++) {
    const double beyond = fabs(sign * term->vertex - middle) - half,
                 away = (beyond + fabs(beyond)) / 2;
    lines->near[kept] = (gk_parabola){term->top, sign * term->vertex, term->bend};
    kept += term->top + term->bend * away * away > s->least_term;
  }
  return kept;
}

static gmmkl_status follow_ray(gmmkl_context *ctx, const survey *s, const bundle *lines,
                               size_t count, double inner, double outer, walker at) {
  const size_t first = (size_t)(inner / s->step), end = 2 + (size_t)(outer / s->step);
  at.depth = 0.5 * pow(s->step * (double)first, 2);
  for (size_t from = first; from < end; from += GK_TILE) {
    double radii[GK_TILE], log_density[GK_TILE];
    for (size_t i = 0; i < GK_TILE; i++) radii[i] = s->step * (double)(int)(from + i);
    gk_kernels()->log_sum_parabolas(lines->near, count, radii, log_density);
    for (size_t i = 0; i < gk_min(GK_TILE, end - from); i++)
      advance(s, &at, 0.5 * radii[i] * radii[i], log_density[i]);
  }
  return gk_poll(ctx, 30 * (double)((end - first) * count + 10 * s->count));
}

/* Adds `count` lines through component c, from its line `first` on. Each direction is one standard
 * unit long. */
static void aim(const survey *s, bundle *lines, size_t c, size_t first, size_t count) {
  const gk_mixture *m = s->m;
  const size_t rows = gk_padded(count);
  double *z = lines->ends, scales[GK_BLOCK] = {0};
  gk_sobol_run(&s->sobol, c, first, rows, z);
  for (size_t j = 0; j < m->d; j++) {
    gk_kernels()->normal_quantile(z + j * GK_BLOCK, rows, z + j * GK_BLOCK);
    for (size_t i = 0; i < count; i++) scales[i] += z[j * GK_BLOCK + i] * z[j * GK_BLOCK + i];
  }
  gk_colour(m, c, lines->zeros, z, rows, lines->coloured);
  for (size_t i = 0; i < count; i++) {
    scales[i] = 1 / sqrt(scales[i]);
    lines->sources[lines->count + i] = c;
  }
  for (size_t j = 0; j < m->d; j++) {
    const double origin = gk_mean(m, c)[j] - gk_mean(m, *lines->sources)[j];
    for (size_t i = 0, at = j * GK_BLOCK + lines->count; i < count; i++, at++) {
      lines->origins[at] = origin;
      lines->directions[at] = scales[i] * lines->coloured[j * GK_BLOCK + i];
    }
  }
  lines->count += count;
}

/* The parabola of term b comes from its values at a line's origin and one unit along it, and from
 * the direction's length in b's own units. A line keeps it if its vertex is high enough. */
static void add_term(const survey *s, bundle *lines, size_t b) {
  const gk_mixture *m = s->m;
  const size_t rows = gk_padded(lines->count), first = *lines->sources;
  const bool one_source = first == lines->sources[lines->count - 1];
  if (one_source && b == first) return;
  double starts[GK_BLOCK], ends[GK_BLOCK], bends[GK_BLOCK];
  for (size_t j = 0; j < m->d; j++) lines->shift[j] = gk_mean(m, b)[j] - gk_mean(m, first)[j];
  gk_log_term(m, b, lines->shift, 0, lines->origins, one_source ? GK_TILE : rows, lines->scratch,
              starts);
  gk_log_term(m, b, lines->shift, 0, lines->ends, rows, lines->scratch, ends);
  gk_log_term(m, b, lines->zeros, 0, lines->directions, rows, lines->scratch, bends);
  for (size_t i = 0; i < lines->count; i++) {
    const double start = starts[one_source ? 0 : i];
    const double bend = bends[i] - DBL_MIN, slope = ends[i] - start - bend,
                 vertex = slope / (-2 * bend);
    const double top = m->log_peaks[b] + start + 0.5 * slope * vertex;
    if (top > s->least_term && lines->sources[i] != b)
      lines->others[i * m->k + lines->term_counts[i]++] =
          (gk_parabola){top < m->log_peaks[b] ? top : m->log_peaks[b], vertex, bend};
  }
}

/* For rays of component c that meet no other term. */
static void add_own_tails(const survey *s, size_t c, double weight, double *mass) {
  for (size_t i = 0; i < s->count; i++)
    mass[i] += weight * gk_chi_square_tail(s->chi, s->m->log_peaks[c] - s->levels[i]);
}

static gmmkl_status survey_block(gmmkl_context *ctx, size_t block, size_t slot, void *shared) {
  survey *s = shared;
  const gk_mixture *m = s->m;
  bundle *lines = &s->bundles[slot];
  const size_t from = block * GK_BLOCK, to = gk_min(from + GK_BLOCK, s->starts[m->k]);
  lines->count = 0;
  for (size_t c = 0; from + lines->count < to; c++) {
    const size_t next = from + lines->count;
    if (next < s->starts[c + 1])
      aim(s, lines, c, next - s->starts[c], gk_min(to, s->starts[c + 1]) - next);
  }
  gk_copy(lines->ends, lines->origins, m->d * GK_BLOCK);
  gk_add_scaled(lines->ends, 1, lines->directions, m->d * GK_BLOCK);
  memset(lines->term_counts, 0, sizeof lines->term_counts);
  for (size_t b = 0; b < m->k; b++) {
    add_term(s, lines, b);
    GK_TRY(gk_poll(ctx, 3 * (double)(GK_BLOCK * m->cells)));
  }
  double *mass = s->masses + block * s->count, alone = 0;
  for (size_t ray = 0; ray < 2 * lines->count; ray++) {
    const size_t line = ray / 2, c = lines->sources[line];
    const walker at = {0, DBL_MAX / 2, 0,
                       0.5 * m->weights[c] / (double)(s->starts[c + 1] - s->starts[c]), mass};
    double inner = 0, outer = 0;
    const size_t count =
        lines->term_counts[line] ? find_near(s, lines, line, ray % 2 ? -1 : 1, &inner, &outer) : 1;
    if (count > 1) GK_TRY(follow_ray(ctx, s, lines, count, inner, outer, at));
    if (count == 1) alone += at.weight;
    if (ray + 1 < 2 * lines->count && lines->sources[(ray + 1) / 2] == c) continue;
    if (alone > 0) add_own_tails(s, c, alone, mass);
    alone = 0;
    GK_TRY(gk_poll(ctx, 200 * (double)s->count));
  }
  return GMMKL_OK;
}

static size_t count_directions(const gk_mixture *m, size_t c, double log_volume) {
  if (m->d == 1) return 1;
  const double part = fmax(1 / (double)m->k, exp(m->log_dets[c] / 2 - log_volume));
  return (size_t)ceil(fmax(m->weights[c] * DIRECTIONS, fmin(GK_BLOCK, part * MOST_DIRECTIONS)));
}

/* Whether a plane parts the region in which either term can reach a level from that in which the
 * other counts. Its normal is the sum of the precisions times the gap between the means. */
static bool are_apart(const survey *s, size_t a, size_t b, double *work) {
  const gk_mixture *m = s->m;
  const size_t d = m->d, pair[] = {a, b};
  double *gap = work, *normal = gap + d, *white = normal + d, *pull = white + d, near[2], far[2];
  for (size_t j = 0; j < d; j++) gap[j] = gk_mean(m, a)[j] - gk_mean(m, b)[j];
  gk_zero(normal, d);
  for (size_t i = 0; i < 2; i++) {
    (void)gk_whiten(m, pair[i], memcpy(white, gap, d * sizeof(double)));
    gk_times_transposed(m, gk_whitener(m, pair[i]), white, pull);
    gk_add_scaled(normal, 1, pull, d);
  }
  for (size_t i = 0; i < 2; i++) {
    gk_times_transposed(m, gk_factor(m, pair[i]), normal, pull);
    const double sd = sqrt(gk_dot(pull, pull, d)),
                 depth = fmax(m->log_peaks[pair[i]] - s->least_term - NEGLIGIBLE, 0);
    near[i] = sd * sqrt(2 * depth);
    far[i] = sd * sqrt(2 * (depth + NEGLIGIBLE));
  }
  return gk_dot(gap, normal, d) > fmax(near[0] + far[1], far[0] + near[1]);
}

/* A component that is apart from all others needs no lines. Finding that out costs about as much as
 * a tile of them. */
static gmmkl_status share_lines(gmmkl_context *ctx, survey *s, double *mass) {
  const gk_mixture *m = s->m;
  double *work = GK_NEW(ctx, double, 4 * m->d + m->k);
  GK_TRY(ctx->status);
  gk_add_scaled(work, 0.5, m->log_dets, m->k);
  const double log_volume = gk_log_total(work, m->k);
  for (size_t c = 0; c < m->k; c++) {
    const size_t lines = count_directions(m, c, log_volume);
    bool alone = lines > GK_TILE || m->k == 1;
    for (size_t b = 0; alone && b < m->k; b++) {
      alone = b == c || are_apart(s, c, b, work);
      GK_TRY(gk_poll(ctx, 6 * (double)m->cells + 200 * (double)s->count));
    }
    if (alone) add_own_tails(s, c, m->weights[c], mass);
    s->starts[c + 1] = s->starts[c] + (alone ? 0 : lines);
  }
  return GMMKL_OK;
}

static gmmkl_status new_bundle(gmmkl_context *ctx, const gk_mixture *m, size_t most_lines,
                               bundle *lines) {
  lines->origins = GK_NEW(ctx, double, m->d * GK_BLOCK);
  lines->directions = GK_NEW(ctx, double, m->d * GK_BLOCK);
  lines->ends = GK_NEW(ctx, double, m->d * GK_BLOCK);
  lines->others = GK_NEW(ctx, gk_parabola, m->k * most_lines);
  lines->near = GK_NEW(ctx, gk_parabola, m->k);
  lines->coloured = GK_NEW(ctx, double, m->d * GK_BLOCK);
  lines->shift = GK_NEW(ctx, double, gk_stride(m->d));
  lines->zeros = GK_NEW(ctx, double, gk_stride(m->d));
  lines->scratch = GK_NEW(ctx, double, gk_scratch_size(m->d));
  return ctx->status;
}

gmmkl_status gk_mass_below(gmmkl_context *ctx, const gk_mixture *m, const double *levels,
                           size_t count, double *mass) {
  const gk_mark mark = gk_mark_now(ctx);
  survey s = {m,
              gk_chi_square_of(m->d),
              .levels = levels,
              .count = count,
              .step = STEP / gk_fineness(m),
              .least_term = levels[count - 1] - NEGLIGIBLE - log((double)m->k),
              .starts = GK_NEW(ctx, size_t, m->k + 1)};
  GK_TRY(share_lines(ctx, &s, mass));
  const size_t blocks = gk_ceil_div(s.starts[m->k], GK_BLOCK),
               slots = blocks ? gk_slots(ctx, blocks) : 0;
  if (blocks > 0) GK_TRY(gk_sobol_new(ctx, m->d, &s.sobol));
  s.masses = GK_NEW(ctx, double, blocks * count);
  s.bundles = GK_NEW(ctx, bundle, slots);
  GK_TRY(ctx->status);
  for (size_t slot = 0; slot < slots; slot++)
    GK_TRY(new_bundle(ctx, m, gk_min(GK_BLOCK, s.starts[m->k]), &s.bundles[slot]));
  if (blocks > 0) GK_TRY(gk_parallel(ctx, NULL, blocks, survey_block, &s));
  for (size_t block = 0; block < blocks; block++)
    gk_add_scaled(mass, 1, s.masses + block * count, count);
  gk_release(ctx, mark);
  return GMMKL_OK;
}
