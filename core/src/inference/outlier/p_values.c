/* A row's p-value is the model's mass where the density is lower than at that row, in the marginal
 * over the variables that it holds. So it is uniform under the model, whatever the row lacks.
 *
 * The mass is found at fixed levels, and interpolated. The guide for that is the mass that the
 * components would have below a level if they did not overlap, which is known exactly. */
#include <float.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "divergence/integrate/sobol.h"
#include "divergence/pair/costs.h"
#include "fit/ties/tally.h"
#include "inference/outlier/level_mass.h"
#include "kernels/kernels.h"
#include "kernels/normal.h"
#include "model/density.h"
#include "model/patterns.h"
#include "model/validate.h"

/* Level i lies (i * step)^2 / 2 below the highest density there can be: for one Gaussian, at a
 * radius of i steps. */
static const double LEVEL_STEP = 0.03125;

/* Points in the noise's box. The error of its part is at most 0.01 of its share. */
enum { NOISE_POINTS = 16 * GK_BLOCK };

typedef struct {
  const gk_mixture *m;
  gk_chi_square chi;
  double top, step;
  size_t *slots; /* where each level that is needed stands in the arrays below */
  double *levels, *guides, *masses;
} ladder;

static double guide_mass(const ladder *l, double level) {
  double sum = 0;
  for (size_t c = 0; c < l->m->k; c++)
    sum += l->m->weights[c] * gk_chi_square_tail(l->chi, l->m->log_peaks[c] - level);
  return sum;
}

/* The last level that is no lower than this density. */
static size_t rung_above(const ladder *l, double log_density) {
  return (size_t)(sqrt(2 * fmax(l->top - log_density, 0)) / l->step);
}

/* Finds the masses at the levels on either side of each row whose guide is above 0. */
static gmmkl_status build_ladder(gmmkl_context *ctx, ladder *l, const double *log_densities,
                                 const double *guides, size_t rows) {
  size_t rungs = 0, count = 0;
  for (size_t i = 0; i < rows; i++)
    if (guides[i] > 0) rungs = gk_max(rungs, rung_above(l, log_densities[i]) + 2);
  if (rungs == 0) return GMMKL_OK;
  l->slots = GK_NEW(ctx, size_t, rungs);
  l->levels = GK_NEW(ctx, double, rungs);
  l->guides = GK_NEW(ctx, double, rungs);
  l->masses = GK_NEW(ctx, double, rungs);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < rows; i++) {
    if (!(guides[i] > 0)) continue;
    const size_t rung = rung_above(l, log_densities[i]);
    l->slots[rung] = l->slots[rung + 1] = 1;
  }
  for (size_t rung = 0; rung < rungs; rung++) {
    if (!l->slots[rung]) continue;
    const double radius = l->step * (double)rung;
    l->levels[count] = l->top - 0.5 * radius * radius;
    l->guides[count] = guide_mass(l, l->levels[count]);
    l->slots[rung] = count++;
    GK_TRY(gk_poll(ctx, 200 * (double)l->m->k));
  }
  return gk_mass_below(ctx, l->m, l->levels, count, l->masses);
}

/* The log mass moves with the log guide as far as their changes agree, and for the rest evenly. */
static double interpolate(const ladder *l, double log_density, double guide) {
  const size_t high = l->slots[rung_above(l, log_density)], low = high + 1;
  if (!(l->masses[low] > DBL_MIN && l->guides[low] > DBL_MIN))
    return fmax(l->masses[high] * (guide / l->guides[high]), 0);
  const double fall = log(l->masses[high] / l->masses[low]);
  const double guided = log(l->guides[high] / l->guides[low]), unguided = fabs(fall - guided);
  const double evenly = (l->levels[high] - log_density) / (l->levels[high] - l->levels[low]);
  const double part = (log(l->guides[high] / guide) + unguided * evenly) / (guided + unguided);
  return fmin(l->masses[high] * exp(-fall * fmin(fmax(part, 0), 1)), 1);
}

static gmmkl_status gaussian_part(gmmkl_context *ctx, const gk_mixture *m,
                                  const double *log_densities, size_t rows, double *p) {
  ladder l = {m, gk_chi_square_of(m->d), gk_log_total(m->log_peaks, m->k),
              .step = LEVEL_STEP / gk_fineness(m)};
  for (size_t i = 0; i < rows; i++) {
    p[i] = guide_mass(&l, log_densities[i]);
    GK_TRY(gk_poll(ctx, 200 * (double)m->k));
  }
  GK_TRY(build_ladder(ctx, &l, log_densities, p, rows));
  for (size_t i = 0; l.slots && i < rows; i++) {
    if (p[i] > 0) p[i] = interpolate(&l, log_densities[i], p[i]);
    GK_TRY(gk_poll(ctx, 200));
  }
  return GMMKL_OK;
}

/* The Gaussians' log densities at even points of the noise's box. */
static gmmkl_status probe_box(gmmkl_context *ctx, const gk_mixture *m, double *probes) {
  gk_sobol sobol;
  double *x = GK_NEW(ctx, double, m->d *GK_BLOCK), *terms = GK_NEW(ctx, double, m->k *GK_BLOCK);
  double *scratch = GK_NEW(ctx, double, gk_scratch_size(m->d));
  const double *low = m->noise_box, *high = low + m->d;
  GK_TRY(gk_sobol_new(ctx, m->d, &sobol));
  for (size_t from = 0; from < NOISE_POINTS; from += GK_BLOCK) {
    gk_sobol_run(&sobol, 0, from, GK_BLOCK, x);
    for (size_t j = 0; j < m->d; j++)
      for (size_t i = j * GK_BLOCK; i < (j + 1) * GK_BLOCK; i++)
        x[i] = low[j] + x[i] * (high[j] - low[j]);
    GK_TRY(gk_log_terms(ctx, m, x, GK_BLOCK, scratch, terms));
    gk_kernels()->log_sum_exp(terms, m->k, GK_BLOCK, probes + from);
  }
  return GMMKL_OK;
}

/* The noise adds the same density everywhere, so the Gaussians' density still ranks the rows. */
static gmmkl_status add_noise_part(gmmkl_context *ctx, const gk_mixture *m,
                                   const double *log_densities, size_t rows, double *p) {
  double *probes = GK_NEW(ctx, double, NOISE_POINTS);
  GK_TRY(probe_box(ctx, m, probes));
  GK_TRY(gk_sort_values(ctx, probes, NOISE_POINTS));
  for (size_t i = 0; i < rows; i++) {
    const size_t nearest = gk_nearest(probes, NOISE_POINTS, log_densities[i]),
                 below = nearest + (probes[nearest] <= log_densities[i]);
    p[i] += *m->noise * ((double)below / NOISE_POINTS - p[i]);
    GK_TRY(gk_poll(ctx, 200));
  }
  return GMMKL_OK;
}

typedef struct {
  const gmmkl_model *model;
  gk_patterns patterns;
  double *out;
} job;

/* Gives the p-values of rows that all hold the same `count` variables. */
static gmmkl_status judge_rows(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *rows,
                               const size_t *held, size_t count, double *p) {
  gmmkl_model marginal;
  gmmkl_data columns;
  gk_mixture m;
  double *log_densities = GK_NEW(ctx, double, rows->rows);
  GK_TRY(gk_pick_variables(ctx, model, held, count, &marginal));
  GK_TRY(gk_pick_columns(ctx, rows, held, count, &columns));
  GK_TRY(gk_prepare(ctx, &marginal, &m));
  gk_drop_empty(&m);
  GK_TRY(gk_evaluate(ctx, &m, &columns, (gk_evaluation){.log_density = log_densities}));
  GK_TRY(gaussian_part(ctx, &m, log_densities, rows->rows, p));
  return *m.noise > 0 ? add_noise_part(ctx, &m, log_densities, rows->rows, p) : GMMKL_OK;
}

static gmmkl_status judge_pattern(gmmkl_context *ctx, size_t pattern, size_t slot, void *shared) {
  (void)slot;
  job *work = shared;
  const gk_mark mark = gk_mark_now(ctx);
  const size_t from = work->patterns.starts[pattern], to = work->patterns.starts[pattern + 1];
  const gmmkl_data rows = gk_pattern_rows(&work->patterns, from, to);
  size_t *held = GK_NEW(ctx, size_t, rows.d), count = 0;
  double *p = GK_NEW(ctx, double, rows.rows);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < rows.d; j++)
    if (!isnan(rows.columns[j][rows.index[0]])) held[count++] = j;
  if (count > 0) GK_TRY(judge_rows(ctx, work->model, &rows, held, count, p));
  for (size_t i = 0; i < rows.rows; i++)
    work->out[work->patterns.origin[from + i]] = count > 0 ? p[i] : rows.columns[0][rows.index[i]];
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_outlier_p(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                             const gmmkl_options *options, double *out) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_OUTLIER, &options));
  const gk_mark mark = gk_mark_now(ctx);
  job work = {.model = model};
  gmmkl_data columns;
  work.out = out;
  GK_TRY(gk_check_model(ctx, model));
  GK_TRY(gk_columns_for(ctx, gk_variables_of(model), data, &columns));
  GK_TRY(gk_find_patterns(ctx, &columns, &work.patterns));
  GK_TRY(gk_parallel(ctx, NULL, work.patterns.count, judge_pattern, &work));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
