#include "inference/donors.h"

#include <float.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/sort.h"
#include "fit/ties/tally.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"
#include "model/gaps.h"

/* The class whose log term is largest after this is added is a draw by the posteriors. */
static double gumbel(gk_random *random) { return -log(-log(gk_uniform(random))); }

/* Draws each value of a complete row given all the others. With P a precision, z the row less the
 * mean and r = P z, variable j has the mean x_j - r_j / P_jj and the variance 1 / P_jj, and the
 * others' density is the row's over that Gaussian's. `means` gets the mean of each draw. Values lie
 * `step` apart. */
static void redraw_row(const gk_mixture *m, const double *precisions, const double *x, size_t step,
                       gk_random random, double *work, double *out, double *means) {
  const size_t d = m->d;
  double *z = work, *r = work + d, *best = work + 2 * d, *totals = work + 3 * d;
  double noise = log(*m->noise / (1 - *m->noise));
  for (size_t j = 0; *m->noise > 0 && j < d; j++)
    noise -= log(m->noise_box[d + j] - m->noise_box[j]);
  for (size_t j = 0; j < d; j++) {
    const double side = m->noise_box[d + j] - m->noise_box[j];
    best[j] = *m->noise > 0 ? noise + log(side) + gumbel(&random) : -HUGE_VAL;
    out[j * step] = m->noise_box[j] + side * gk_uniform(&random);
    totals[j] = -DBL_MAX;
  }
  for (size_t c = 0; c < m->k; c++) {
    const double *p = precisions + c * m->cells, *variances = gk_covariance(m, c);
    for (size_t j = 0; j < d; j++) z[j] = x[j * step] - gk_mean(m, c)[j];
    for (size_t j = 0; j < d; j++)
      r[j] = m->diagonal ? z[j] / variances[j] : gk_dot(p + j * d, z, d);
    const double term = m->log_peaks[c] - 0.5 * (gk_dot(z, r, d) - GK_LOG_2PI);
    for (size_t j = 0; j < d; j++) {
      const double variance = m->diagonal ? variances[j] : 1 / p[j * (d + 1)];
      const double mean = x[j * step] - r[j] * variance,
                   own = term + 0.5 * (r[j] * variance * r[j] + log(variance)),
                   score = own + gumbel(&random);
      totals[j] = fmax(totals[j], own) + log1p(exp(-fabs(totals[j] - own)));
      means[j * step] += exp(own - totals[j]) * (mean - means[j * step]);
      if (!(score > best[j])) continue;
      best[j] = score;
      out[j * step] = mean + sqrt(variance) * gk_normal_quantile(gk_uniform(&random));
    }
  }
}

/* Ascending values, and the weight up to and with each. */
typedef struct {
  size_t count;
  double *values, *ranks;
} ranking;

static bool gives(const gk_rows *rows, size_t i, size_t j) {
  return !isnan(gk_value_at(rows, i, j)) && gk_weight_at(rows, i) > 0;
}

/* Of `column`, in the n rows listed, as far as they give variable j. */
static gmmkl_status rank(gmmkl_context *ctx, const gk_rows *rows, const size_t *listed, size_t n,
                         size_t j, const double *column, ranking *sorted) {
  size_t *order = GK_NEW(ctx, size_t, n);
  double *keys = GK_NEW(ctx, double, n), below = 0;
  *sorted = (ranking){0, GK_NEW(ctx, double, n), GK_NEW(ctx, double, n)};
  GK_TRY(ctx->status);
  for (size_t at = 0; at < n; at++) keys[at] = column[listed[at]];
  GK_TRY(gk_order(ctx, keys, n, order));
  for (const size_t *at = order; at < order + n; at++) {
    if (!gives(rows, listed[*at], j)) continue;
    sorted->values[sorted->count] = keys[*at];
    sorted->ranks[sorted->count++] = below += gk_weight_at(rows, listed[*at]);
  }
  return GMMKL_OK;
}

static size_t count_below(const double *ascending, size_t count, double x) {
  const size_t nearest = gk_nearest(ascending, count, x);
  return nearest + (ascending[nearest] < x);
}

/* Uniform for one more value like these. It falls into each of their count + 1 spaces equally
 * often.
 */
static double share_below(ranking r, double x) {
  const size_t at = count_below(r.values, r.count, x);
  if (at == 0 || at == r.count) return at > 0;
  const double total = r.ranks[r.count - 1], own = total / (double)r.count,
               part = (x - r.values[at - 1]) / (r.values[at] - r.values[at - 1]);
  return (r.ranks[at - 1] + part * own) / (total + own);
}

static gmmkl_status match_class(gmmkl_context *ctx, const gk_rows *rows, const size_t *listed,
                                size_t n, size_t j, const double *redrawn, double *column) {
  ranking real, drawn;
  GK_TRY(rank(ctx, rows, listed, n, j, column, &real));
  GK_TRY(rank(ctx, rows, listed, n, j, redrawn, &drawn));
  for (const size_t *i = listed; i < listed + n; i++) {
    if (!isnan(gk_value_at(rows, *i, j))) continue;
    const double place = share_below(drawn, column[*i]) * real.ranks[real.count - 1];
    column[*i] = real.values[gk_min(count_below(real.ranks, real.count, place), real.count - 1)];
  }
  return gk_poll(ctx, 200 * (double)n);
}

/* Rows are cut into classes by their `means`, with as many donors in each. Half as many classes
 * left a third more bias in the slope of a count, and twice as many added more noise than they
 * saved. */
static gmmkl_status match_column(gmmkl_context *ctx, const gk_rows *rows, size_t j, size_t fewest,
                                 const double *means, const double *redrawn, double *column) {
  const size_t n = rows->data.rows;
  size_t donors = 0;
  for (size_t i = 0; i < n; i++) donors += gives(rows, i, j);
  if (donors < fewest) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  size_t *order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  GK_TRY(gk_order(ctx, means, n, order));
  const size_t classes = (size_t)cbrt((double)donors + 0.5);
  for (size_t c = 1, from = 0, to = 0, passed = 0; c <= classes; c++, from = to) {
    while (to < n && (c == classes || passed < c * donors / classes))
      passed += gives(rows, order[to++], j);
    GK_TRY(match_class(ctx, rows, order + from, to - from, j, redrawn, column));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_take_from_donors(gmmkl_context *ctx, const gk_mixture *m, const gk_rows *rows,
                                 size_t fewest, uint64_t seed, double *completed) {
  const size_t n = rows->data.rows;
  double *redrawn = GK_NEW(ctx, double, n * m->d), *work = GK_NEW(ctx, double, 4 * m->d);
  double *means = GK_NEW(ctx, double, n * m->d);
  double *precisions = GK_NEW(ctx, double, m->k * m->cells);
  GK_TRY(ctx->status);
  GK_TRY(gk_precisions(ctx, m, precisions));
  for (size_t i = 0; i < n; i++) {
    redraw_row(m, precisions, completed + i, n, gk_random_stream(seed, i), work, redrawn + i,
               means + i);
    GK_TRY(gk_poll(ctx, (double)(m->k * (2 * m->cells + 300 * m->d))));
  }
  for (size_t j = 0; j < m->d; j++) {
    size_t gap = 0;
    while (gap < n && !isnan(gk_value_at(rows, gap, j))) gap++;
    if (gap < n)
      GK_TRY(match_column(ctx, rows, j, fewest, means + j * n, redrawn + j * n, completed + j * n));
  }
  return GMMKL_OK;
}
