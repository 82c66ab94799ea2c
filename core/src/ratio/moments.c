#include "ratio/moments.h"

#include "base/memory.h"
#include "base/text.h"
#include "fit/ties/tally.h"
#include "linalg/linalg.h"

gmmkl_status gk_posteriors_of(gmmkl_context *ctx, const gk_features *features, gk_pool_rows rows,
                              double **posteriors) {
  const size_t k = gk_populations(features);
  double *sheet = NULL, *next = *posteriors = GK_NEW(ctx, double, gk_times(rows.count, k));
  const gk_mark mark = gk_mark_now(ctx);
  GK_TRY(gk_sheet_new(ctx, features, &sheet));
  for (size_t from = 0; from < rows.count; from += GK_BLOCK) {
    if (k > 1) GK_TRY(gk_fill_sheet(ctx, features, rows, from, features->lines.bumps, sheet));
    for (size_t i = 0; i < gk_min(GK_BLOCK, rows.count - from); i++)
      for (size_t c = 0; c < k; c++)
        *next++ = k > 1 ? sheet[gk_frame_line(features, c + 1) * GK_BLOCK + i] : 1;
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Adds a block's weights and values to component c, or else its scatter. `x` has room for three. */
static gmmkl_status add_block(gmmkl_context *ctx, const double *weights, double *x, bool scatter,
                              size_t c, gk_mixture *m) {
  const size_t d = m->d;
  double *centred = x + d * GK_BLOCK, *weighted = centred + d * GK_BLOCK;
  for (size_t i = 0; !scatter && i < GK_BLOCK; i++) m->weights[c] += weights[i];
  for (size_t j = 0; j < d; j++) {
    const size_t at = j * GK_BLOCK;
    const double mean = gk_mean(m, c)[j];
    if (!scatter) {
      gk_mean(m, c)[j] += gk_dot(x + at, weights, GK_BLOCK);
      continue;
    }
    for (size_t i = at; i < at + GK_BLOCK; i++) centred[i] = x[i] - mean;
    gk_multiply_lines(centred + at, weights, 1, weighted + at);
    if (m->diagonal) gk_covariance(m, c)[j] += gk_dot(centred + at, weighted + at, GK_BLOCK);
  }
  if (!scatter || m->diagonal) return gk_poll(ctx, (double)(4 * d * GK_BLOCK));
  return gk_add_product(ctx,
                        (gk_product){gk_covariance(m, c), d, d, d, GK_BLOCK, 1,
                                     gk_matrix(centred, GK_BLOCK),
                                     .b = gk_transposed(weighted, GK_BLOCK)},
                        GK_ONLY_LOWER);
}

static gmmkl_status add_rows(gmmkl_context *ctx, const gk_features *f, gk_pool_rows rows,
                             const double *posteriors, bool scatter, gk_mixture *m) {
  const gk_mark mark = gk_mark_now(ctx);
  double *x = GK_NEW(ctx, double, 3 * m->d * GK_BLOCK);
  GK_TRY(ctx->status);
  for (size_t from = 0; from < rows.count; from += GK_BLOCK) {
    const size_t count = gk_min(GK_BLOCK, rows.count - from);
    for (size_t j = 0; j < m->d; j++) {
      const uint32_t *codes = gk_codes_of(f->pool, f->completed.codes, f->measured[j]);
      const double *values = f->pool->columns[f->measured[j]].values;
      for (size_t i = 0; i < count; i++)
        x[j * GK_BLOCK + i] = values[codes[gk_pool_row(rows, from + i)]];
    }
    for (size_t c = 0; c < m->k; c++) {
      double weights[GK_BLOCK] = {0};
      for (size_t i = from; i < from + count; i++)
        weights[i - from] = rows.weights[i] * (posteriors ? posteriors[i * m->k + c] : 1);
      GK_TRY(add_block(ctx, weights, x, scatter, c, m));
    }
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Without a prior, the variances grow a little, which keeps any covariance regular. A column that
 * is constant gets the variance of rounding to the next value. */
static void finish_covariance(const gk_features *f, const gk_mixture *prior, size_t c,
                              gk_mixture *m) {
  double *covariance = gk_covariance(m, c);
  const double *mean = gk_mean(m, c), rows = m->weights[c];
  for (size_t at = 0, d = gk_max(m->d, 1); at < m->cells; at++) {
    const size_t a = m->diagonal ? at : at / d, b = m->diagonal ? at : at % d;
    if (prior)
      covariance[at] += gk_covariance(prior, c)[at] +
                        (gk_mean(prior, c)[a] - mean[a]) * (gk_mean(prior, c)[b] - mean[b]);
    covariance[at] /= rows;
    if (prior || a != b) continue;
    const gk_pool_column *column = &f->pool->columns[f->measured[a]];
    const size_t near = gk_max(1, gk_nearest(column->values, column->count, mean[a]));
    const double step = column->values[near] - column->values[near - 1];
    covariance[at] =
        covariance[at] * (1 + 1e-8 + 0.1 * (double)m->d / rows) + step * step / (12 * (1 + rows));
  }
  if (!m->diagonal) gk_mirror(covariance, m->d);
}

static gmmkl_status refuse_scale(gmmkl_context *ctx, const gk_features *f, const gk_mixture *m,
                                 size_t c) {
  size_t j = 0;
  while (j + 1 < m->d && isnormal(gk_covariance(m, c)[m->diagonal ? j : j * (m->d + 1)])) j++;
  return gk_fail(ctx, GMMKL_CANNOT_FIT,
                 "column %s has values that are too large or too small to be squared; rescale it",
                 gk_quote(f->pool->columns[f->measured[j]].name).text);
}

gmmkl_status gk_moments_of(gmmkl_context *ctx, const gk_features *features, gk_pool_rows rows,
                           const double *posteriors, const gk_mixture *prior, gk_mixture *m) {
  double total = 0;
  GK_TRY(add_rows(ctx, features, rows, posteriors, false, m));
  for (size_t c = 0; c < m->k; c++) {
    total += m->weights[c] += prior ? 1 : 1e-300;
    for (size_t j = 0; j < m->d; j++)
      gk_mean(m, c)[j] = (gk_mean(m, c)[j] + (prior ? gk_mean(prior, c)[j] : 0)) / m->weights[c];
  }
  GK_TRY(add_rows(ctx, features, rows, posteriors, true, m));
  for (size_t c = 0; c < m->k; c++) {
    finish_covariance(features, prior, c, m);
    m->weights[c] /= total;
    if (!gk_factorise(ctx, m, c)) return refuse_scale(ctx, features, m, c);
  }
  return GMMKL_OK;
}
