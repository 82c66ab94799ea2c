#include "model/gaps.h"

#include <math.h>

#include "base/memory.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"

/* The largest matrices that go side by side: a panel of them fills the first cache. And the most
 * numbers in the store, which are about what the second cache holds. */
enum { MOST_ABREAST = 24, MOST_STORED = 1 << 17 };

gmmkl_status gk_gaps_new(gmmkl_context *ctx, const gk_mixture *m, gk_gaps **gaps) {
  gk_gaps *made = *gaps = GK_NEW(ctx, gk_gaps, 1);
  GK_TRY(ctx->status);
  made->missing = GK_NEW(ctx, size_t, m->d * GK_BLOCK);
  made->spare_block = GK_NEW(ctx, double, m->d * GK_BLOCK);
  made->origin = GK_NEW(ctx, double, gk_stride(m->d));
  made->work = GK_NEW(ctx, double, m->cells);
  if (m->diagonal) return ctx->status;
  const size_t abreast = gk_min(m->d, MOST_ABREAST);
  made->room = gk_min(MOST_STORED, m->k * GK_BLOCK * (m->d + m->cells / 4));
  made->store = GK_NEW(ctx, double, made->room);
  made->spare_batch = GK_NEW(ctx, double, gk_max(m->cells, GK_PANEL * abreast * abreast));
  made->pulls = GK_NEW(ctx, double, m->d * GK_BLOCK);
  return ctx->status;
}

gmmkl_status gk_precisions(gmmkl_context *ctx, const gk_mixture *m, double *precisions) {
  for (size_t c = 0; !m->diagonal && c < m->k; c++)
    gk_gram_of_lower(ctx, gk_whitener(m, c), m->d, precisions + c * m->cells);
  return ctx->status;
}

static size_t numbers_in(const gk_batch *batch) { return batch->size * batch->size * batch->lanes; }

/* A counting sort, in which all the runs that go alone count as one size. */
static void form_batches(gk_gaps *gaps, size_t d) {
  size_t starts[MOST_ABREAST + 3] = {0};
  const gk_run *end = gaps->runs + gaps->run_count;
  for (const gk_run *run = gaps->runs; run < end; run++)
    starts[gk_min(run->count, MOST_ABREAST + 1) + 1]++;
  for (size_t size = 1; size < GK_COUNT(starts); size++) starts[size] += starts[size - 1];
  const size_t small = starts[MOST_ABREAST + 1];
  gaps->lowest = d;
  gaps->highest = gaps->batch_count = gaps->kept = 0;
  for (const gk_run *run = gaps->runs; run < end; run++) {
    gaps->by_size[starts[gk_min(run->count, MOST_ABREAST + 1)]++] = run;
    gaps->lowest = gk_min(gaps->lowest, run->missing[0]);
    gaps->highest = gk_max(gaps->highest, run->missing[run->count - 1]);
  }
  gaps->each = d * GK_BLOCK;
  for (size_t at = 0, count = 0; at < gaps->run_count; at += count) {
    count = at < small ? gk_min(GK_PANEL, small - at) : 1;
    gk_batch *batch = &gaps->batches[gaps->batch_count++];
    *batch = (gk_batch){gaps->by_size + at, count, gaps->by_size[at + count - 1]->count,
                        at < small ? GK_PANEL : 1};
    gaps->each += numbers_in(batch);
  }
}

void gk_gaps_find(gk_gaps *gaps, const double *x, size_t d, size_t count) {
  gaps->x = x;
  gaps->count = count;
  gaps->run_count = 0;
  size_t *missing = gaps->missing;
  gk_run *last = NULL;
  for (size_t i = 0; i < count; i++) {
    size_t lacking = 0;
    for (size_t j = 0; j < d; j++) {
      missing[lacking] = j;
      lacking += isnan(x[j * GK_BLOCK + i]) ? 1U : 0U;
    }
    if (lacking == 0) continue;
    size_t same = 0;
    if (last && last->to == i && last->count == lacking)
      while (same < lacking && last->missing[same] == missing[same]) same++;
    if (same == lacking) {
      last->to++;
      continue;
    }
    last = &gaps->runs[gaps->run_count++];
    *last = (gk_run){i, i + 1, lacking, missing};
    missing += lacking;
  }
  form_batches(gaps, d);
}

/* The lower triangles of the runs' P_mm, each filled up with the identity. */
static void gather(const gk_batch *batch, const double *precision, size_t d, double lift,
                   double *out) {
  const size_t size = batch->size, lanes = batch->lanes;
  for (size_t lane = 0; lane < lanes; lane++) {
    const size_t count = lane < batch->count ? batch->runs[lane]->count : 0;
    const size_t *missing = batch->runs[count ? lane : 0]->missing;
    double *row = out + lane;
    for (size_t a = 0; a < count; a++, row += size * lanes) {
      const double *from = precision + missing[a] * d;
      for (size_t b = 0; b < a; b++) row[b * lanes] = from[missing[b]];
      row[a * lanes] = lift * from[missing[a]];
    }
    for (size_t a = count; a < size; a++, row += size * lanes)
      for (size_t b = 0; b <= a; b++) row[b * lanes] = a == b;
  }
}

/* Writes each run's C, and log |P_mm|. Rounding can spoil the precision of a nearly singular
 * component, and lifting its diagonal mends that. */
static gmmkl_status invert(gmmkl_context *ctx, gk_gaps *gaps, const gk_batch *batch,
                           const double *precision, size_t d, double *out, double *log_dets) {
  static const double lifts[] = {1, 1 + 1e-12, 1 + 1e-8};
  for (size_t attempt = 0; attempt < GK_COUNT(lifts); attempt++) {
    gather(batch, precision, d, lifts[attempt], out);
    if (batch->lanes > 1 && gk_kernels()->invert_panel(out, batch->size, log_dets)) return GMMKL_OK;
    if (batch->lanes > 1 || !gk_cholesky(ctx, out, batch->size, out)) continue;
    *log_dets = gk_log_det(out, batch->size);
    gk_invert_factored(ctx, out, batch->size, gaps->work);
    return ctx->status;
  }
  return gk_fail(ctx, GMMKL_BAD_MODEL,
                 "a covariance is too close to singular for rows with missing values");
}

gmmkl_status gk_gaps_covariance(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                                const double *precisions, size_t c, const gk_run *run,
                                double *out) {
  double log_det = 0;
  return invert(ctx, gaps, &(gk_batch){&run, 1, run->count, 1}, precisions + c * m->cells, m->d,
                out, &log_det);
}

/* Sets each gap to its row of C times the pulls. */
static void fill(const gk_batch *batch, const double *conditionals, const double *pulls,
                 double *z) {
  const size_t lanes = batch->lanes;
  for (size_t lane = 0; lane < batch->count; lane++) {
    const gk_run run = *batch->runs[lane];
    const double *conditional = conditionals + lane;
    for (size_t a = 0; a < run.count; a++, conditional += batch->size * lanes) {
      double *gap = z + run.missing[a] * GK_BLOCK;
      if (run.to - run.from > GK_PANEL) {
        for (size_t b = 0; b < run.count; b++)
          gk_add_scaled(gap + run.from, conditional[b * lanes],
                        pulls + run.missing[b] * GK_BLOCK + run.from, run.to - run.from);
        continue;
      }
      for (size_t i = run.from; i < run.to; i++) {
        double sum = 0;
        for (size_t b = 0; b < run.count; b++)
          sum += conditional[b * lanes] * pulls[run.missing[b] * GK_BLOCK + i];
        gap[i] = sum;
      }
    }
  }
}

/* Where rows have weight r, their C go into `second`. */
typedef struct {
  const double *r;
  double *second;
} expectation;

static void add_conditionals(const gk_batch *batch, const double *conditionals, size_t stride,
                             expectation sums) {
  for (size_t lane = 0; lane < batch->count; lane++) {
    const gk_run run = *batch->runs[lane];
    const double weight = gk_sum(sums.r + run.from, run.to - run.from);
    const double *conditional = conditionals + lane;
    for (size_t a = 0; a < run.count; a++, conditional += batch->size * batch->lanes) {
      double *row = sums.second + run.missing[a] * stride;
      for (size_t b = 0; b <= a; b++) row[run.missing[b]] += weight * conditional[b * batch->lanes];
    }
  }
}

/* Completes the block for a full component, in `stored` if that is not NULL. Where they are given,
 * it adds to the sums, and writes each run's log |C|. */
static gmmkl_status complete(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                             const double *precisions, size_t c, double *stored, expectation sums,
                             double *log_dets) {
  const size_t d = m->d, rows = gk_padded(gaps->count);
  const double *precision = precisions + c * m->cells;
  double *z = gaps->completed = stored ? stored : gaps->spare_block;
  double *conditionals = stored ? stored + d * GK_BLOCK : gaps->spare_batch;
  gk_kernels()->centre_or_zero(gaps->x, d, rows, gk_mean(m, c), z);
  if (m->diagonal || gaps->run_count == 0) return GMMKL_OK;
  gk_kernels()->add_product(&(gk_product){
      gaps->pulls + gaps->lowest * GK_BLOCK, GK_BLOCK, gaps->highest + 1 - gaps->lowest, rows, d,
      -1, gk_matrix(precision + gaps->lowest * d, d), gk_matrix(z, GK_BLOCK), gaps->origin});
  for (const gk_batch *batch = gaps->batches; batch < gaps->batches + gaps->batch_count; batch++) {
    double found[GK_PANEL] = {0};
    GK_TRY(invert(ctx, gaps, batch, precision, d, conditionals, found));
    fill(batch, conditionals, gaps->pulls, z);
    if (sums.r) add_conditionals(batch, conditionals, gk_stride(d), sums);
    for (size_t lane = 0; log_dets && lane < batch->count; lane++)
      log_dets[batch->runs[lane] - gaps->runs] = -found[lane];
    if (stored) conditionals += numbers_in(batch);
  }
  return gk_poll(ctx, 2 * (double)(rows * m->cells + 10 * gaps->each));
}

static void diagonal_log_dets(gk_gaps *gaps, const double *variances, double *log_dets) {
  for (size_t j = gaps->lowest; j <= gaps->highest; j++) gaps->work[j] = log(variances[j]);
  for (size_t r = 0; r < gaps->run_count; r++) {
    double sum = 0;
    for (size_t a = 0; a < gaps->runs[r].count; a++) sum += gaps->work[gaps->runs[r].missing[a]];
    log_dets[r] = sum;
  }
}

gmmkl_status gk_gaps_log_terms(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                               const double *precisions, double *scratch, double *terms) {
  const size_t rows = gk_padded(gaps->count);
  double log_dets[GK_BLOCK] = {0};
  gaps->kept = gk_min(m->k, gaps->room / gaps->each);
  for (size_t c = 0; c < m->k; c++) {
    double *term = terms + c * GK_BLOCK,
           *stored = c < gaps->kept ? gaps->store + c * gaps->each : NULL;
    GK_TRY(complete(ctx, gaps, m, precisions, c, stored, (expectation){0}, log_dets));
    if (m->diagonal) diagonal_log_dets(gaps, gk_covariance(m, c), log_dets);
    gk_log_term(m, c, gaps->origin, m->log_peaks[c], gaps->completed, rows, scratch, term);
    for (size_t r = 0; r < gaps->run_count; r++) {
      const gk_run run = gaps->runs[r];
      const double lift = 0.5 * (log_dets[r] + (double)run.count * GK_LOG_2PI);
      for (size_t i = run.from; i < run.to; i++) term[i] += lift;
    }
    GK_TRY(gk_poll(ctx, (double)(rows * (m->cells + 20))));
  }
  return GMMKL_OK;
}

gmmkl_status gk_gaps_complete(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                              const double *precisions, size_t c) {
  if (c >= gaps->kept) return complete(ctx, gaps, m, precisions, c, NULL, (expectation){0}, NULL);
  gaps->completed = gaps->store + c * gaps->each;
  return GMMKL_OK;
}

gmmkl_status gk_gaps_expect(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                            const double *precisions, size_t c, const double *r, double *second) {
  const expectation sums = {r, second};
  for (const gk_run *run = gaps->runs; m->diagonal && run < gaps->runs + gaps->run_count; run++) {
    const double weight = gk_sum(r + run->from, run->to - run->from);
    for (size_t a = 0; a < run->count; a++)
      second[run->missing[a]] += weight * gk_covariance(m, c)[run->missing[a]];
  }
  if (c >= gaps->kept) return complete(ctx, gaps, m, precisions, c, NULL, sums, NULL);
  gaps->completed = gaps->store + c * gaps->each;
  const double *conditionals = gaps->completed + m->d * GK_BLOCK;
  for (const gk_batch *batch = gaps->batches; batch < gaps->batches + gaps->batch_count; batch++) {
    add_conditionals(batch, conditionals, gk_stride(m->d), sums);
    conditionals += numbers_in(batch);
  }
  return GMMKL_OK;
}
