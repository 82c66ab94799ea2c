#include "ratio/tails.h"

#include "base/memory.h"
#include "base/sort.h"
#include "model/closed_forms.h"
#include "ratio/moments.h"
#include "ratio/passes.h"

/* No tail leaves a gap this wide in the log ratio, if width times the rows beyond exceeds 40. */
static const double LEAST_STEP = 2, LEAST_ROWS_BY_STEP = 40;

/* Rows this many times as far from the other side's mean as its last row are a cluster of their
 * own, if there are so many for each row on the way. A Cauchy tail shows that once in 60,000 times.
 */
static const double FAR = 1.5, FAR_ROWS = 10;

/* For each unreached row, the log ratio may be so much larger than was fitted. */
static const double UNREACHED_ERROR = 1.5;

/* The share of one side that lies where less than one row of the other is expected. */
static gmmkl_status unreached_share(gmmkl_context *ctx, const gk_logistic *fit, size_t side,
                                    double *share) {
  const gk_contrast *c = fit->contrast;
  const size_t from = side == 0 ? 0 : c->first, n = side == 0 ? c->first : c->rows.count - c->first;
  double *keys = GK_NEW(ctx, double, n), expected = 0;
  size_t *order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) keys[i] = (side == 0 ? -1 : 1) * fit->log_ratios[from + i];
  GK_TRY(gk_order(ctx, keys, n, order));
  *share = 0;
  for (const size_t *i = order; i < order + n; i++) {
    const double own = c->rows.weights[from + *i] / c->sizes[side];
    expected += own * c->sizes[1 - side] * exp(fmin(keys[*i], 50));
    if (expected > 1) break;
    *share += own;
  }
  return GMMKL_OK;
}

/* Whether a term sets rows of one side apart from all of the other's, across an empty stretch, as a
 * level or a cluster that the other lacks does. No tail reaches there, so nothing bounds the ratio.
 * In a tail, the gap below the highest j values is about 1 / j of its scale. */
static gmmkl_status find_separation(gmmkl_context *ctx, const gk_contrast *c, const double *values,
                                    size_t side, bool *apart) {
  const size_t n = c->rows.count;
  double *keys = GK_NEW(ctx, double, n),
                        *weights = GK_NEW(ctx, double, n), edge = INFINITY, beyond = 0;
  size_t *order = GK_NEW(ctx, size_t, n), count = 0;
  GK_TRY(ctx->status);
  const double sign = side == 0 ? -1 : 1;
  for (size_t i = 0; i < n; i++)
    if ((i >= c->first) != side && sign * values[i] < edge) edge = sign * values[i];
  for (size_t i = 0; i < n; i++) {
    keys[count] = sign * values[i];
    weights[count] = c->rows.weights[i];
    count += keys[count] < edge;
  }
  GK_TRY(gk_order(ctx, keys, count, order));
  for (size_t at = 0; at < count; at++) {
    const double gap = (at + 1 < count ? keys[order[at + 1]] : edge) - keys[order[at]];
    beyond += weights[order[at]];
    *apart = *apart || (gap > LEAST_STEP && gap * beyond > LEAST_ROWS_BY_STEP);
  }
  return GMMKL_OK;
}

static gmmkl_status find_absences(gmmkl_context *ctx, const gk_features *features,
                                  const gk_logistic *fit, bool *absent) {
  for (size_t t = 0, from = 1; t < fit->count; from += fit->terms[t++].term.size) {
    if (fit->terms[t].term.features != features) continue;
    const gk_mark mark = gk_mark_now(ctx);
    double *beta = GK_NEW(ctx, double, fit->p),
                          *values = GK_NEW(ctx, double, fit->blocks * GK_BLOCK);
    GK_TRY(ctx->status);
    gk_copy(beta + from, fit->beta + from, fit->terms[t].term.size);
    GK_TRY(gk_combine_features(ctx, fit, beta, 1, values));
    for (size_t side = 0; side < 2; side++)
      GK_TRY(find_separation(ctx, fit->contrast, values, side, absent + side));
    gk_release(ctx, mark);
  }
  return GMMKL_OK;
}

static bool has_far_rows(const gk_features *f, const gk_contrast *c, size_t j, size_t side) {
  const double *values = f->pool->columns[j].values;
  const uint32_t *codes = gk_codes_of(f->pool, f->completed.codes, j);
  const gk_pool_rows own = gk_rows_of_side(c, side), other = gk_rows_of_side(c, 1 - side);
  uint32_t ends[2] = {UINT32_MAX, 0};
  double mean = 0, counts[2][2] = {{0}};
  for (size_t i = 0; i < other.count; i++) {
    const uint32_t code = codes[other.rows[i]];
    ends[0] = code < ends[0] ? code : ends[0];
    ends[1] = code > ends[1] ? code : ends[1];
    mean += other.weights[i] * values[code];
  }
  mean /= c->sizes[1 - side];
  for (size_t i = 0; i < own.count; i++) {
    const uint32_t code = codes[own.rows[i]], end = code > ends[1];
    if (code >= ends[0] && code <= ends[1]) continue;
    counts[end][fabs(values[code] - mean) > FAR * fabs(values[ends[end]] - mean)] += own.weights[i];
  }
  return counts[0][1] >= FAR_ROWS * (1 + counts[0][0]) ||
         counts[1][1] >= FAR_ROWS * (1 + counts[1][0]);
}

/* A smooth term shows no step, so a cluster that one side lacks is also sought in the columns, and
 * in the posteriors, where a half counts as a step. */
static gmmkl_status find_lone_clusters(gmmkl_context *ctx, const gk_features *f,
                                       const gk_contrast *c, bool *absent) {
  const size_t n = c->rows.count, k = gk_populations(f);
  double *posteriors = NULL, *values = GK_NEW(ctx, double, n);
  GK_TRY(gk_posteriors_of(ctx, f, c->rows, &posteriors));
  for (size_t side = 0; side < 2; side++) {
    for (size_t j = 0; j < f->m; j++) absent[side] |= has_far_rows(f, c, f->measured[j], side);
    for (size_t part = 0; k > 1 && part < k; part++) {
      const gk_mark mark = gk_mark_now(ctx);
      for (size_t i = 0; i < n; i++)
        values[i] = (side == 0 ? 2 : -2) * LEAST_STEP * posteriors[i * k + part];
      GK_TRY(find_separation(ctx, c, values, side, absent + side));
      gk_release(ctx, mark);
    }
  }
  return gk_poll(ctx, (double)(8 * n * (f->m + k)));
}

gmmkl_status gk_gaussian_of(gmmkl_context *ctx, const gk_features *features, gk_pool_rows rows,
                            gk_mixture *m) {
  const double size = gk_sum(rows.weights, rows.count);
  GK_TRY(gk_mixture_new(ctx, 1, features->m,
                        features->m > features->q || size < 4 * (double)features->m, m));
  return gk_moments_of(ctx, features, rows, NULL, NULL, m);
}

gmmkl_status gk_raise_to_gaussians(gmmkl_context *ctx, const gk_mixture *f, const gk_mixture *g,
                                   double apart, double *kl) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture both[2];
  GK_TRY(gk_with_storage(ctx, f, f->diagonal || g->diagonal, both));
  GK_TRY(gk_with_storage(ctx, g, f->diagonal || g->diagonal, both + 1));
  double *scratch = GK_NEW(ctx, double, gk_pair_scratch(both));
  GK_TRY(ctx->status);
  *kl += apart * fmax(0, gk_gaussian_kl(ctx, both, 0, both + 1, 0, scratch) - *kl);
  gk_release(ctx, mark);
  return ctx->status;
}

gmmkl_status gk_allow_for_tails(gmmkl_context *ctx, const gk_features *features,
                                const gk_logistic *fit, gk_divergence *each) {
  const gk_contrast *c = fit->contrast;
  bool absent[2] = {false, false};
  GK_TRY(find_absences(ctx, features, fit, absent));
  if (fit->count > 0 && !c->pool->has_given) GK_TRY(find_lone_clusters(ctx, features, c, absent));
  for (size_t side = 0; side < 2 && fit->count > 0; side++) {
    double share = 0, kl = each[side].estimate;
    GK_TRY(unreached_share(ctx, fit, side, &share));
    const bool open = absent[side] || share > 0.5;
    if (share > 0.5 && features->m > 0 && !c->pool->has_given) {
      gk_mixture both[2];
      for (size_t s = 0; s < 2; s++)
        GK_TRY(gk_gaussian_of(ctx, features, gk_rows_of_side(c, s), both + s));
      GK_TRY(gk_raise_to_gaussians(ctx, both + side, both + 1 - side, fmin(1, 3 * (share - 0.5)),
                                   &kl));
    }
    /* The other sample's n rows show no ratio beyond n. */
    each[side].below += open ? fmax(0, kl - log(c->sizes[1 - side])) : 0;
    each[side].above += open ? INFINITY : UNREACHED_ERROR * fmax(0, share - 1 / c->sizes[1 - side]);
    each[side].estimate = kl;
  }
  return GMMKL_OK;
}
