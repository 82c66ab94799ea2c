/* Mixtures of numbers and factors, grown by splitting every component. */
#include "base/memory.h"
#include "fit/family/mstep.h"
#include "information/information.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"
#include "model/closed_forms.h"

/* EM steps after a split. On curved dependence, 4 to 60 gave the same held-out likelihood. */
enum { STEPS = 6 };

static const double FLOOR = 1e-14;     /* on variances: it only keeps exact relations regular */
static const double HALF_MEAN = 0.798; /* of a normal's positive half, sqrt(2 / pi) */
static const double NEARLY_ALL = 0.9, TRACE = 1e-6, NEGLIGIBLE = 1e-12;

typedef struct {
  double *x, *by_row, *terms, *scratch, *log_chances;
  size_t *codes;
  double weights[GK_BLOCK];
  size_t rows; /* padded */
} block;

static gmmkl_status block_new(gmmkl_context *ctx, const gk_mixed_rows *rows,
                              const gk_mixed_model *model, block *out) {
  const size_t k = model->gaussians.k, d = model->gaussians.d;
  *out = (block){.x = GK_NEW(ctx, double, d * GK_BLOCK)};
  out->by_row = GK_NEW(ctx, double, gk_stride(d) * GK_BLOCK);
  out->terms = GK_NEW(ctx, double, k * GK_BLOCK);
  out->scratch = GK_NEW(ctx, double, gk_scratch_size(d));
  out->log_chances = GK_NEW(ctx, double, k * rows->levels);
  out->codes = GK_NEW(ctx, size_t, rows->factors * GK_BLOCK);
  GK_TRY(ctx->status);
  for (size_t at = 0; at < k * rows->levels; at++) out->log_chances[at] = log(model->chances[at]);
  return GMMKL_OK;
}

/* Reads a block of rows, and finds log(weight * density) for each component of `m`. */
static gmmkl_status find_terms(gmmkl_context *ctx, const gk_mixed_rows *rows, gk_set_columns used,
                               const size_t *listed, size_t count, const gk_mixture *m, block *b) {
  b->rows = gk_padded(count);
  for (size_t i = 0; i < b->rows; i++) b->weights[i] = i < count ? rows->weights[listed[i]] : 0;
  for (size_t j = 0; j < used.d; j++)
    for (size_t i = 0; i < count; i++)
      b->x[j * GK_BLOCK + i] = rows->numbers[(used.first + j) * rows->n + listed[i]];
  if (used.d > 0) GK_TRY(gk_log_terms(ctx, m, b->x, b->rows, b->scratch, b->terms));
  for (size_t c = 0; used.d == 0 && c < m->k; c++) {
    const double log_weight = log(m->weights[c]);
    for (size_t i = 0; i < b->rows; i++) b->terms[c * GK_BLOCK + i] = log_weight;
  }
  for (size_t f = 0; f < used.factors; f++) {
    size_t *codes = b->codes + f * GK_BLOCK;
    for (size_t i = 0; i < count; i++)
      codes[i] = rows->codes[(used.first_factor + f) * rows->n + listed[i]];
    for (size_t c = 0; c < m->k; c++)
      for (size_t i = 0; i < count; i++)
        b->terms[c * GK_BLOCK + i] += b->log_chances[c * rows->levels + codes[i]];
  }
  return gk_poll(ctx, (double)(count * m->k * (used.factors + 1)));
}

/* The E-step. `tallies` are each component's counts of the levels. */
static gmmkl_status add_up(gmmkl_context *ctx, const gk_mixed_rows *rows, const size_t *listed,
                           size_t count, const gk_mixed_model *model, gk_statistics *sums,
                           double *tallies) {
  const gk_mixture *m = &model->gaussians;
  const gk_set_columns all = rows->sets[GK_BOTH_SETS];
  double *centre = GK_NEW(ctx, double, sums->stride), top[GK_BLOCK], total[GK_BLOCK];
  block b;
  GK_TRY(block_new(ctx, rows, model, &b));
  for (size_t from = 0; from < count; from += GK_BLOCK) {
    GK_TRY(find_terms(ctx, rows, all, listed + from, gk_min(GK_BLOCK, count - from), m, &b));
    gk_kernels()->softmax(b.terms, m->k, b.rows, b.weights, top, total);
    if (m->d >= GK_WIDE) gk_transpose_block(b.x, m->d, b.rows, b.by_row);
    for (size_t c = 0; c < m->k; c++) {
      const double *posteriors = b.terms + c * GK_BLOCK;
      gk_sums own = {memcpy(centre, gk_mean(m, c), m->d * sizeof(double)), sums->counts + c,
                     sums->first + c * sums->stride, sums->second + c * sums->cells};
      gk_kernels()->add_sums(m->d < GK_WIDE ? b.x : b.by_row, m->d, b.rows, posteriors, false,
                             b.scratch, &own);
    }
    /* Row by row, or each sum would wait for the last one of its level. */
    for (size_t i = 0; rows->factors > 0 && i < b.rows; i++)
      for (size_t c = 0; c < m->k; c++) {
        const double posterior = b.terms[c * GK_BLOCK + i];
        for (size_t f = 0; posterior > NEGLIGIBLE && f < rows->factors; f++)
          tallies[c * rows->levels + b.codes[f * GK_BLOCK + i]] += posterior;
      }
  }
  return GMMKL_OK;
}

/* One EM step. For each number in its covariance, a component borrows a row that has its parent's
 * shape at its own volume, and it borrows one row of its parent's levels. So a thin structure stays
 * thin however few rows a component has. */
static gmmkl_status step(gmmkl_context *ctx, const gk_mixed_rows *rows, const size_t *listed,
                         size_t count, gk_rules rules, const gk_mixed_model *parents,
                         gk_mixed_model *model) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture *m = &model->gaussians;
  const gk_mixture *wider = &parents->gaussians;
  double *tallies = GK_NEW(ctx, double, m->k * rows->levels);
  double *borrowed = GK_NEW(ctx, double, m->k), *lent = GK_NEW(ctx, double, m->k * m->cells);
  gk_statistics sums;
  gk_mixture previous;
  GK_TRY(gk_statistics_new(ctx, m, &sums));
  GK_TRY(gk_copy_components(ctx, m, &previous));
  GK_TRY(add_up(ctx, rows, listed, count, model, &sums, tallies));
  for (size_t c = 0; c < m->k; c++) {
    borrowed[c] = m->k > 1 ? (double)(m->d * (m->d + 1)) / 2 : 1;
    gk_add_scaled(lent + c * m->cells, exp((m->log_dets[c] - wider->log_dets[c]) / (double)m->d),
                  gk_covariance(wider, c), m->cells);
    for (size_t at = c * rows->levels; at < (c + 1) * rows->levels; at++)
      model->chances[at] = (tallies[at] + parents->chances[at]) / (sums.counts[c] + 1);
  }
  rules.objective = (gk_objective){.borrowed = borrowed, .lent = lent};
  GK_TRY(gk_maximise(ctx, &rules, &sums, &previous, m));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Makes the equal components c and c + 1 the two halves of a cut. Its direction is random, and
 * leans to the long axes. `normal` and `shift` are room for d numbers each. */
static void cut(gk_mixed_model *model, size_t c, size_t levels, gk_random *random, double *normal,
                double *shift) {
  gk_mixture *m = &model->gaussians;
  const size_t d = m->d;
  for (size_t j = 0; j < d; j++) shift[j] = gk_normal_quantile(gk_uniform(random));
  for (size_t j = 0; j < d; j++) normal[j] = gk_dot(gk_covariance(m, c) + j * d, shift, d);
  for (size_t j = 0; j < d; j++) shift[j] = gk_dot(gk_covariance(m, c) + j * d, normal, d);
  const double scale = HALF_MEAN / sqrt(gk_dot(normal, shift, d));
  for (size_t half = c; half < c + 2; half++) {
    m->weights[half] /= 2;
    gk_add_scaled(gk_mean(m, half), half == c ? scale : -scale, shift, d);
    for (size_t j = 0; j < d; j++)
      gk_add_scaled(gk_covariance(m, half) + j * d, -scale * scale * shift[j], shift, d);
  }
  /* Levels go whole to the lighter half, so that components come to follow them. One that has
   * nearly all of the component stays with both. */
  double lead = 0;
  for (size_t at = c * levels; at < (c + 1) * levels; at++) {
    const double chance = model->chances[at];
    if (chance > NEARLY_ALL) continue;
    const bool first = lead < chance * (gk_uniform(random) - 0.5);
    lead += first ? chance : -chance;
    model->chances[at] *= first ? 2 : TRACE;
    model->chances[at + levels] *= first ? TRACE : 2;
  }
}

/* The components of `model` that `sources` lists. */
static gmmkl_status pick(gmmkl_context *ctx, const gk_mixed_model *model, size_t levels,
                         const size_t *sources, size_t k, gk_mixed_model *out) {
  *out = (gk_mixed_model){.chances = GK_NEW(ctx, double, k * levels)};
  GK_TRY(gk_mixture_new(ctx, k, model->gaussians.d, false, &out->gaussians));
  for (size_t c = 0; c < k; c++) {
    gk_component_copy(&out->gaussians, c, &model->gaussians, sources[c]);
    gk_copy(out->chances + c * levels, model->chances + sources[c] * levels, levels);
  }
  return GMMKL_OK;
}

gmmkl_status gk_refine_mixed(gmmkl_context *ctx, const gk_mixed_rows *rows, const size_t *listed,
                             size_t count, gk_random *random, gk_mixed_model *model) {
  gk_mixture *m = &model->gaussians;
  const size_t d = gk_max(1, rows->d);
  const bool first = m->k == 0;
  double *floors = GK_NEW(ctx, double, 3 * d);
  size_t *sources = GK_NEW(ctx, size_t, 2 * m->k + 1), k = first;
  GK_TRY(ctx->status);
  /* Components of less than a row go. Those too small for two covariances stay whole, and so do
   * those below a quarter of the mean weight. */
  const double least = fmax((double)(2 * d + 4) / (double)count, 0.25 / (double)gk_max(1, m->k));
  for (size_t c = 0; c < m->k; c++) {
    if (m->weights[c] * (double)count >= 1) sources[k++] = c;
    if (m->weights[c] >= least) sources[k++] = c;
  }
  if (first) {
    *model = (gk_mixed_model){.chances = rows->shares};
    GK_TRY(gk_mixture_new(ctx, 1, d, false, &model->gaussians));
    m->weights[0] = 1;
    for (size_t j = 0; j < d; j++) m->covariances[gk_variance_at(m, j)] = 1;
    gk_factorise(ctx, m, 0);
  }
  for (size_t j = 0; j < d; j++) floors[j] = rows->d > 0 ? FLOOR : 1;
  const gk_rules rules = {.k = k, .family = gk_family_named("full", false), .floors = {floors, 0}};
  gk_mixed_model parents;
  GK_TRY(pick(ctx, model, rows->levels, sources, k, &parents));
  const gk_mixed_model before = *model;
  GK_TRY(pick(ctx, &before, rows->levels, sources, k, model));
  for (size_t c = 0; c + 1 < k; c++)
    if (sources[c] == sources[c + 1])
      cut(model, c, rows->levels, random, floors + d, floors + 2 * d);
  GK_TRY(gk_settle(ctx, &rules, m));
  for (size_t i = 0; i < (first ? 1 : STEPS); i++)
    GK_TRY(step(ctx, rows, listed, count, rules, &parents, model));
  return GMMKL_OK;
}

gmmkl_status gk_mixed_density(gmmkl_context *ctx, const gk_mixed_rows *rows,
                              const gk_mixed_model *model, gk_set set, double *out) {
  const gk_mark mark = gk_mark_now(ctx);
  const gk_set_columns used = rows->sets[set];
  const gk_mixture *whole = &model->gaussians;
  gk_mixture margin;
  block b;
  GK_TRY(block_new(ctx, rows, model, &b));
  GK_TRY(gk_mixture_new(ctx, whole->k, gk_max(1, used.d), false, &margin));
  for (size_t c = 0; c < whole->k; c++) {
    margin.weights[c] = whole->weights[c];
    for (size_t j = 0; j < used.d; j++) {
      gk_mean(&margin, c)[j] = gk_mean(whole, c)[used.first + j];
      gk_copy(gk_covariance(&margin, c) + j * used.d,
              gk_covariance(whole, c) + (used.first + j) * whole->d + used.first, used.d);
    }
    if (used.d > 0 && !gk_factorise(ctx, &margin, c)) return gk_fail_singular(ctx);
  }
  for (size_t from = 0; from < rows->n; from += GK_BLOCK) {
    const size_t count = gk_min(GK_BLOCK, rows->n - from);
    size_t listed[GK_BLOCK];
    double sums[GK_BLOCK];
    for (size_t i = 0; i < count; i++) listed[i] = from + i;
    GK_TRY(find_terms(ctx, rows, used, listed, count, &margin, &b));
    gk_kernels()->log_sum_exp(b.terms, margin.k, b.rows, sums);
    gk_copy(out + from, sums, count);
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}
