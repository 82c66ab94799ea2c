#include "fit/search/from_labels.h"

#include <math.h>

#include "base/memory.h"
#include "linalg/linalg.h"

/* Each mean is summed about the first value of its class, so that offsets cost no digits. */
static gmmkl_status find_means(gmmkl_context *ctx, const gk_rows *rows, const uint32_t *labels,
                               const gk_columns *columns, gk_mixture *m) {
  double *seen = GK_NEW(ctx, double, 3 * m->k);
  GK_TRY(ctx->status);
  double *origins = seen + m->k, *shifts = origins + m->k;
  for (size_t j = 0; j < m->d; j++) {
    for (size_t c = 0; c < m->k; c++) seen[c] = shifts[c] = 0;
    for (size_t i = 0; i < rows->data.rows; i++) {
      const double value = gk_value_at(rows, i, j), weight = gk_weight_at(rows, i);
      const uint32_t c = labels[i];
      if (c == GK_UNLABELLED || isnan(value)) continue;
      if (seen[c] == 0) origins[c] = value;
      seen[c] += weight;
      shifts[c] += weight * (value - origins[c]);
    }
    for (size_t c = 0; c < m->k; c++)
      gk_mean(m, c)[j] = seen[c] > 0 ? origins[c] + shifts[c] / seen[c] : columns->each[j].median;
    GK_TRY(gk_poll(ctx, 10 * (double)rows->data.rows));
  }
  return GMMKL_OK;
}

static gmmkl_status add_scatter(gmmkl_context *ctx, const gk_rows *rows, const uint32_t *labels,
                                const gk_mixture *m, gk_statistics *sums, double *members,
                                double *seen) {
  const size_t d = m->d;
  double *z = GK_NEW(ctx, double, d);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < rows->data.rows; i++) {
    const uint32_t c = labels[i];
    if (c == GK_UNLABELLED) continue;
    const double weight = gk_weight_at(rows, i);
    double *second = sums->second + c * sums->cells;
    members[c]++;
    sums->counts[c] += weight;
    for (size_t j = 0; j < d; j++) {
      const double value = gk_value_at(rows, i, j);
      z[j] = isnan(value) ? 0 : value - gk_mean(m, c)[j];
      seen[c * d + j] += isnan(value) ? 0 : weight;
      if (m->diagonal)
        second[j] += weight * z[j] * z[j];
      else
        gk_add_scaled(second + j * sums->stride, weight * z[j], z, j + 1);
    }
    if (i % 64 == 0) GK_TRY(gk_poll(ctx, 256 * (double)m->cells));
  }
  return GMMKL_OK;
}

/* Without this, a variable with many gaps would start far too narrow. */
static void allow_for_gaps(const gk_mixture *m, gk_statistics *sums, const double *seen) {
  for (size_t at = 0; at < m->k * m->d; at++) {
    const size_t c = at / m->d, j = at % m->d;
    if (seen[at] > 0)
      sums->second[c * sums->cells + j * (m->diagonal ? 1 : sums->stride + 1)] *=
          sums->counts[c] / seen[at];
  }
}

static gmmkl_status shrink(gmmkl_context *ctx, const gk_mixture *m, gk_statistics *sums,
                           const double *members, double prior_rows) {
  double *pooled = GK_NEW(ctx, double, sums->cells);
  GK_TRY(ctx->status);
  const double total = gk_total_count(sums), rank = m->diagonal ? 1 : (double)m->d;
  for (size_t c = 0; c < m->k; c++)
    gk_add_scaled(pooled, 1 / total, sums->second + c * sums->cells, sums->cells);
  for (size_t c = 0; c < m->k; c++) {
    const double prior = members[c] > rank ? prior_rows : 1, share = prior / (prior + members[c]);
    double *second = sums->second + c * sums->cells;
    for (size_t i = 0; i < sums->cells; i++)
      second[i] += share * (sums->counts[c] * pooled[i] - second[i]);
  }
  return GMMKL_OK;
}

gmmkl_status gk_mixture_from_labels(gmmkl_context *ctx, const gk_rows *rows, const uint32_t *labels,
                                    const gk_columns *columns, const gk_rules *rules,
                                    double prior_rows, gk_mixture *m) {
  const gk_mark mark = gk_mark_now(ctx);
  double *members = GK_NEW(ctx, double, m->k * (1 + m->d));
  gk_statistics sums;
  gk_mixture centres;
  GK_TRY(gk_statistics_new(ctx, m, &sums));
  GK_TRY(gk_mixture_new(ctx, m->k, m->d, m->diagonal, &centres));
  GK_TRY(find_means(ctx, rows, labels, columns, &centres));
  GK_TRY(add_scatter(ctx, rows, labels, &centres, &sums, members, members + m->k));
  allow_for_gaps(m, &sums, members + m->k);
  GK_TRY(shrink(ctx, m, &sums, members, prior_rows));
  gk_rules free_rules = *rules;
  free_rules.fixed = (gk_fixed){0};
  free_rules.k = m->k;
  GK_TRY(gk_maximise(ctx, &free_rules, &sums, &centres, m));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
