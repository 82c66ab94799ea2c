#include "model/gaps.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"

gmmkl_status gk_gaps_new(gmmkl_context *ctx, const gk_mixture *m, gk_gaps **gaps) {
  gk_gaps *made = *gaps = GK_NEW(ctx, gk_gaps, 1);
  GK_TRY(ctx->status);
  made->missing = GK_NEW(ctx, size_t, m->d * GK_BLOCK);
  made->completed = GK_NEW(ctx, double, m->d * GK_BLOCK);
  made->origin = GK_NEW(ctx, double, gk_stride(m->d));
  made->inverse = GK_NEW(ctx, double, m->cells);
  made->conditional = GK_NEW(ctx, double, m->cells);
  made->pulls = GK_NEW(ctx, double, m->d);
  made->factor = GK_NEW(ctx, double, m->cells);
  return ctx->status;
}

gmmkl_status gk_precisions(gmmkl_context *ctx, const gk_mixture *m, double *precisions) {
  for (size_t c = 0; !m->diagonal && c < m->k; c++)
    gk_gram_of_lower(ctx, gk_whitener(m, c), m->d, precisions + c * m->cells);
  return ctx->status;
}

void gk_gaps_find(gk_gaps *gaps, const double *x, size_t d, size_t count) {
  gaps->x = x;
  gaps->count = count;
  gaps->run_count = 0;
  size_t *missing = gaps->missing;
  gk_run *last = NULL;
  for (size_t i = 0; i < count; i++) {
    size_t lacking = 0;
    for (size_t j = 0; j < d; j++)
      if (isnan(x[j * GK_BLOCK + i])) missing[lacking++] = j;
    if (lacking == 0) continue;
    if (last && last->to == i && last->count == lacking &&
        memcmp(last->missing, missing, lacking * sizeof(size_t)) == 0) {
      last->to++;
      continue;
    }
    last = &gaps->runs[gaps->run_count++];
    *last = (gk_run){i, i + 1, lacking, missing};
    missing += lacking;
  }
}

/* A fixed length lets compilers vectorise it at -O2. */
static void subtract_tile(const double *restrict x, double mean, double *restrict z) {
  for (size_t i = 0; i < GK_TILE; i++) {
    const double difference = x[i] - mean;
    z[i] = isnan(difference) ? 0 : difference;
  }
}

static void centre_block(gk_gaps *gaps, const gk_mixture *m, size_t c) {
  const size_t rows = gk_padded(gaps->count);
  for (size_t j = 0; j < m->d; j++) {
    const double mean = gk_mean(m, c)[j], *x = gaps->x + j * GK_BLOCK;
    for (size_t i = 0; i < rows; i += GK_TILE)
      subtract_tile(x + i, mean, gaps->completed + j * GK_BLOCK + i);
  }
}

/* Factors P_mm. Rounding can spoil the precision of a nearly singular component. */
static gmmkl_status factor_run(gmmkl_context *ctx, gk_gaps *gaps, const gk_run *run,
                               const double *precision, size_t d) {
  static const double lifts[] = {1, 1 + 1e-12, 1 + 1e-8};
  const size_t count = run->count;
  for (size_t attempt = 0; attempt < GK_COUNT(lifts); attempt++) {
    for (size_t a = 0; a < count; a++) {
      for (size_t b = 0; b <= a; b++)
        gaps->factor[a * count + b] = precision[run->missing[a] * d + run->missing[b]];
      gaps->factor[a * count + a] *= lifts[attempt];
    }
    if (gk_cholesky(ctx, gaps->factor, count, gaps->factor)) return GMMKL_OK;
  }
  return gk_fail(ctx, GMMKL_BAD_MODEL,
                 "a covariance is too close to singular for rows with missing values");
}

static double dot_with_row(const double *a, const double *row, size_t d) {
  double even = 0, odd = d % 2 ? a[d - 1] * row[(d - 1) * GK_BLOCK] : 0;
  for (size_t j = 0; j + 1 < d; j += 2) {
    even += a[j] * row[j * GK_BLOCK];
    odd += a[j + 1] * row[(j + 1) * GK_BLOCK];
  }
  return even + odd;
}

static gmmkl_status complete_run(gmmkl_context *ctx, gk_gaps *gaps, const gk_run *run,
                                 const double *precision, size_t d) {
  const size_t count = run->count;
  GK_TRY(factor_run(ctx, gaps, run, precision, d));
  gk_invert_lower(ctx, gaps->factor, count, gaps->inverse);
  gk_gram_of_lower(ctx, gaps->inverse, count, gaps->conditional);
  for (size_t i = run->from; i < run->to; i++) {
    double *z = gaps->completed + i;
    for (size_t a = 0; a < count; a++)
      gaps->pulls[a] = -dot_with_row(precision + run->missing[a] * d, z, d);
    for (size_t a = 0; a < count; a++)
      z[run->missing[a] * GK_BLOCK] = gk_dot(gaps->conditional + a * count, gaps->pulls, count);
  }
  return gk_poll(ctx, 4 * (double)((run->to - run->from) * count * d));
}

static double diagonal_log_det(const gk_run *run, const double *variances) {
  double log_det = 0;
  for (size_t a = 0; a < run->count; a++) log_det += log(variances[run->missing[a]]);
  return log_det;
}

gmmkl_status gk_gaps_log_terms(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                               const double *precisions, double *scratch, double *terms) {
  const size_t rows = gk_padded(gaps->count);
  for (size_t c = 0; c < m->k; c++) {
    double lifts[GK_BLOCK], *term = terms + c * GK_BLOCK;
    centre_block(gaps, m, c);
    for (size_t r = 0; r < gaps->run_count; r++) {
      const gk_run *run = &gaps->runs[r];
      if (!m->diagonal) GK_TRY(complete_run(ctx, gaps, run, precisions + c * m->cells, m->d));
      const double log_det = m->diagonal ? diagonal_log_det(run, gk_covariance(m, c))
                                         : -gk_log_det(gaps->factor, run->count);
      lifts[r] = 0.5 * (log_det + (double)run->count * GK_LOG_2PI);
    }
    gk_log_term(m, c, gaps->origin, m->log_peaks[c], gaps->completed, rows, scratch, term);
    for (size_t r = 0; r < gaps->run_count; r++)
      for (size_t i = gaps->runs[r].from; i < gaps->runs[r].to; i++) term[i] += lifts[r];
    GK_TRY(gk_poll(ctx, (double)(rows * (m->cells + 100))));
  }
  return GMMKL_OK;
}

gmmkl_status gk_gaps_complete(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                              const double *precisions, size_t c) {
  centre_block(gaps, m, c);
  for (size_t r = 0; !m->diagonal && r < gaps->run_count; r++)
    GK_TRY(complete_run(ctx, gaps, &gaps->runs[r], precisions + c * m->cells, m->d));
  return GMMKL_OK;
}

static void add_conditional_covariance(const gk_gaps *gaps, const gk_run *run, double weight,
                                       size_t stride, double *second) {
  for (size_t a = 0; a < run->count; a++)
    for (size_t b = 0; b <= a; b++)
      second[run->missing[a] * stride + run->missing[b]] +=
          weight * gaps->conditional[a * run->count + b];
}

gmmkl_status gk_gaps_expect(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                            const double *precisions, size_t c, const double *r, double *second) {
  centre_block(gaps, m, c);
  for (const gk_run *run = gaps->runs; run < gaps->runs + gaps->run_count; run++) {
    double weight = 0;
    for (size_t i = run->from; i < run->to; i++) weight += r[i];
    if (weight == 0) continue;
    if (m->diagonal) {
      for (size_t a = 0; a < run->count; a++)
        second[run->missing[a]] += weight * gk_covariance(m, c)[run->missing[a]];
      continue;
    }
    GK_TRY(complete_run(ctx, gaps, run, precisions + c * m->cells, m->d));
    add_conditional_covariance(gaps, run, weight, gk_stride(m->d), second);
  }
  return GMMKL_OK;
}
