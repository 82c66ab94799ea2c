/* The sub-populations of two samples: their shares, and their places. */
#include <string.h>

#include "base/memory.h"
#include "compare/findings.h"
#include "kernels/normal.h"
#include "ratio/moments.h"
#include "samples/subjects.h"

/* By bisection on the quantile, so that it agrees with the interval. */
static double two_sided_p(double t, double freedom) {
  double low = -300, high = 0;
  for (unsigned step = 0; step < 32; step++) {
    const double middle = (low + high) / 2;
    *(-gk_student_quantile(exp(middle) / 2, freedom) > fabs(t) ? &low : &high) = middle;
  }
  return exp(high);
}

/* `posteriors` are one part's, `step` apart. Both sides share one further row of it, in proportion
 * to their sizes, which keeps the log ratio finite and draws it towards 0. */
static void compare_share(const gk_contrast *c, const double *posteriors, size_t step, double level,
                          double *sums, double *row) {
  double counts[2], variance = 0;
  for (size_t s = 0; s < 2; s++) counts[s] = c->sizes[s] / (c->sizes[0] + c->sizes[1]);
  const double added[2] = {counts[0], counts[1]};
  for (size_t i = 0; i < c->rows.count; i++)
    counts[i >= c->first] += c->rows.weights[i] * posteriors[i * step];
  memset(sums, 0, gk_unit_count(c) * sizeof *sums);
  for (size_t i = 0; i < c->rows.count; i++) {
    const size_t s = i >= c->first;
    sums[gk_unit_of(c, i)] += (s == 0 ? 1 : -1) * c->rows.weights[i] *
                              (posteriors[i * step] - (counts[s] - added[s]) / c->sizes[s]) /
                              counts[s] / (c->pool->unit ? 1 : sqrt(c->copies[i]));
  }
  for (size_t u = 0; u < gk_unit_count(c); u++)
    variance += sums[u] * sums[u] * (1 + 2 / c->freedom);
  for (size_t s = 0; s < 2; s++) {
    row[(GK_SHARE_X + s) * step] = counts[s] / (c->sizes[s] + (double)step * added[s]);
    variance += added[s] / (counts[s] * counts[s]);
  }
  const double ratio = log(row[GK_SHARE_X * step] / row[GK_SHARE_Y * step]),
               reach = sqrt(variance) * gk_student_quantile((1 + level) / 2, c->freedom);
  row[GK_LOG_RATIO * step] = ratio;
  row[GK_RATIO_LOW * step] = ratio - reach;
  row[GK_RATIO_HIGH * step] = ratio + reach;
  row[GK_SHARE_P * step] = two_sided_p(ratio / sqrt(variance), c->freedom);
}

static gmmkl_status compare_shares(gmmkl_context *ctx, const gk_contrast *c,
                                   const double *posteriors, size_t parts, double level,
                                   double *table) {
  double *sums = GK_NEW(ctx, double, gk_unit_count(c));
  if (parts == 1) table[GK_SHARE_X] = table[GK_SHARE_Y] = table[GK_SHARE_P] = 1;
  for (size_t part = 0; sums && parts > 1 && part < parts; part++) {
    compare_share(c, posteriors + part, parts, level, sums, table + part);
    GK_TRY(gk_poll(ctx, 30 * (double)c->rows.count));
  }
  return ctx->status;
}

static gmmkl_status fit_sides(gmmkl_context *ctx, const gk_features *features, const gk_contrast *c,
                              const double *posteriors, gk_findings *findings) {
  const size_t k = gk_populations(features);
  gk_mixture pooled, own;
  GK_TRY(gk_mixture_new(ctx, k, features->m, features->diagonal, &pooled));
  GK_TRY(gk_moments_of(ctx, features, c->rows, posteriors, NULL, &pooled));
  for (size_t s = 0; s < 2; s++) {
    GK_TRY(gk_mixture_new(ctx, k, features->m, features->diagonal, &own));
    GK_TRY(gk_moments_of(ctx, features, gk_rows_of_side(c, s), posteriors + s * c->first * k,
                         &pooled, &own));
    gk_copy(findings->fits[s], own.weights, gk_parameter_count(&own));
    gk_copy(findings->fits[s], findings->components + (GK_SHARE_X + s) * k, k);
  }
  return GMMKL_OK;
}

/* From all of a visit's rows, with their own weights. */
static gmmkl_status find_subjects_shares(gmmkl_context *ctx, const gk_features *features,
                                         gk_findings *findings) {
  const gk_pool *pool = features->pool;
  const size_t k = gk_populations(features);
  double *row = findings->shares;
  for (const size_t *g = findings->groups; g < findings->groups + 2; g++)
    for (size_t from = pool->starts[*g], to = 0; from < pool->starts[*g + 1]; from = to, row++) {
      to = gk_visit_end(pool, from);
      const gk_mark mark = gk_mark_now(ctx);
      size_t *rows = GK_NEW(ctx, size_t, to - from);
      double *posteriors = NULL, total = 0;
      GK_TRY(ctx->status);
      for (size_t i = from; i < to; i++) {
        rows[i - from] = i;
        total += pool->weights[i];
      }
      GK_TRY(gk_posteriors_of(ctx, features, (gk_pool_rows){to - from, .rows = rows}, &posteriors));
      for (size_t at = 0; at < (to - from) * k; at++)
        row[at % k * findings->visits] += posteriors[at] * pool->weights[from + at / k] / total;
      gk_release(ctx, mark);
    }
  return GMMKL_OK;
}

gmmkl_status gk_describe_populations(gmmkl_context *ctx, const gk_setting *setting,
                                     const gk_contrast *balanced, gk_findings *findings) {
  const gk_features *features = &setting->features;
  const size_t k = gk_populations(features), n = balanced->rows.count,
               clusters = setting->cluster_count;
  double *posteriors = NULL, *joined = GK_NEW(ctx, double, n * clusters);
  GK_TRY(gk_posteriors_of(ctx, features, balanced->rows, &posteriors));
  for (size_t i = 0; i < n; i++)
    for (size_t c = 0; c < k; c++)
      joined[i * clusters + setting->clusters[c]] += posteriors[i * k + c];
  GK_TRY(compare_shares(ctx, balanced, posteriors, k, setting->level, findings->components));
  GK_TRY(compare_shares(ctx, balanced, joined, clusters, setting->level, findings->clusters));
  if (findings->visits > 0) GK_TRY(find_subjects_shares(ctx, features, findings));
  return features->m > 0 ? fit_sides(ctx, features, balanced, posteriors, findings) : GMMKL_OK;
}
