/* Gates and rules: rows on one side of up to three cuts. Boxes grow a cut at a time from the best
 * few columns, and each cut is then placed again given the others. */
#include "base/memory.h"
#include "ratio/screen.h"

enum { STARTS = 2 };

/* The cuts of one column are worth about so many independent tries, and placing one fits noise as
 * so many parameters would. */
static const double TRIES = 11, CUT_PARAMETERS = 2;

typedef struct {
  double residual, curvature, error;
} sums;

typedef struct {
  const gk_screening *screening;
  const uint8_t *bins;
  size_t n;
  sums *rows, all;
  uint32_t *inside;
} job;

typedef struct {
  gk_box box;
  double chi_squared;
} found;

static void add(sums *to, sums from) {
  *to =
      (sums){to->residual + from.residual, to->curvature + from.curvature, to->error + from.error};
}

static double chi_squared_of(const job *work, sums s) {
  const double a = s.curvature * (1 - s.curvature / work->all.curvature),
               b = s.error * (1 - s.error / work->all.error);
  return s.residual * s.residual / ((a > b ? a : b) + 1e-6 * work->all.curvature);
}

static size_t place_of(const gk_features *features, size_t column) {
  size_t j = 0;
  while (features->columns[j] != column) j++;
  return j;
}

/* Lists the rows that pass every cut but one. */
static size_t list_inside(const job *work, const gk_box *box, size_t ignored) {
  size_t count = work->n;
  for (size_t i = 0; i < count; i++) work->inside[i] = (uint32_t)i;
  for (size_t cut = 0; cut < box->count; cut++) {
    if (cut == ignored) continue;
    const uint8_t *bins =
        work->bins + place_of(work->screening->features, box->cuts[cut].column) * work->n;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
      work->inside[kept] = work->inside[i];
      kept += box->cuts[cut].allowed[bins[work->inside[i]]];
    }
    count = kept;
  }
  return count;
}

/* The best subset of levels is a run in the order of their mean residuals. */
static void order_levels(const sums *bins, size_t count, uint8_t *order) {
  for (size_t i = 1; i < count; i++)
    for (size_t at = i;
         at > 0 && bins[order[at - 1]].residual / (bins[order[at - 1]].curvature + 1) >
                       bins[order[at]].residual / (bins[order[at]].curvature + 1);
         at--) {
      const uint8_t held = order[at];
      order[at] = order[at - 1];
      order[at - 1] = held;
    }
}

/* Puts the best cut of column j in the box's place `cut`, if that beats what the box has. */
static void cut_column(const job *work, size_t count, size_t j, size_t cut, found *best) {
  const gk_features *features = work->screening->features;
  const gk_pool_column *column = &features->pool->columns[features->columns[j]];
  const size_t used = gk_min(column->count, GK_BINS);
  sums bins[GK_BINS] = {{0}}, below = {0}, total = {0};
  uint8_t order[GK_BINS];
  for (const uint32_t *i = work->inside; i < work->inside + count; i++)
    add(&bins[work->bins[j * work->n + *i]], work->rows[*i]);
  for (size_t b = 0; b < used; b++) {
    order[b] = (uint8_t)b;
    add(&total, bins[b]);
  }
  if (column->levels) order_levels(bins, used, order);
  size_t chosen = used;
  bool lower = false;
  for (size_t b = 0; b + 1 < used; b++) {
    if (bins[order[b]].curvature == 0) continue;
    add(&below, bins[order[b]]);
    const double left = chi_squared_of(work, below),
                 right = chi_squared_of(work, (sums){total.residual - below.residual,
                                                     total.curvature - below.curvature,
                                                     total.error - below.error});
    if (left <= best->chi_squared && right <= best->chi_squared) continue;
    lower = left > right;
    best->chi_squared = lower ? left : right;
    chosen = b;
  }
  if (chosen == used) return;
  best->box.count = gk_max(best->box.count, cut + 1);
  best->box.cuts[cut].column = features->columns[j];
  for (size_t b = 0; b < used; b++) best->box.cuts[cut].allowed[order[b]] = (b <= chosen) == lower;
}

/* False if no further cut helps. */
static bool grow(const job *work, found *best) {
  const gk_features *features = work->screening->features;
  const size_t last = best->box.count;
  size_t count = list_inside(work, &best->box, last);
  for (size_t j = 0; j < features->d; j++) cut_column(work, count, j, last, best);
  for (size_t turn = 0; best->box.count > last && turn < 2 * last; turn++) {
    const size_t cut = turn % (last + 1);
    count = list_inside(work, &best->box, cut);
    cut_column(work, count, place_of(features, best->box.cuts[cut].column), cut, best);
  }
  return best->box.count > last;
}

/* The variance of the box's score under the draws of noise, over that for independent rows. */
static double design_effect(const job *work, const found *f) {
  double draws[GK_DRAWS_OF_NOISE] = {0}, squares = 0;
  const size_t count = list_inside(work, &f->box, GK_MOST_CUTS);
  for (size_t i = 0; i < count; i++)
    for (size_t a = 0; a < GK_DRAWS_OF_NOISE; a++)
      draws[a] += work->screening->fit->noise[work->inside[i] * GK_DRAWS_OF_NOISE + a];
  for (size_t a = 1; a < GK_DRAWS_OF_NOISE; a++)
    squares += draws[a] * draws[a] / (GK_DRAWS_OF_NOISE - 1);
  return fmax(1, squares * f->chi_squared / (draws[0] * draws[0] + 1e-300));
}

static void propose(const job *work, const found *f, gk_box *box, gk_proposal *proposal) {
  const gk_features *features = work->screening->features;
  const gk_contrast *contrast = work->screening->fit->contrast;
  double cost = 1.5, parameters = 1, gaps = 1;
  for (size_t cut = 0; cut < f->box.count; cut++) {
    const gk_pool_column *column = &features->pool->columns[f->box.cuts[cut].column];
    const double values = (double)gk_min(column->count, GK_BINS);
    cost += log((double)features->d) +
            (column->levels ? (values - 1) * log(2) : log(fmin(TRIES, values)));
    parameters += column->levels ? (values - 2) / 2 : CUT_PARAMETERS * (values > TRIES);
    gaps = fmax(gaps, gk_gap_noise(features, f->box.cuts[cut].column));
  }
  const double effect = contrast->irregular ? design_effect(work, f) : 1,
               gain = gk_evidence(f->chi_squared / (gaps * effect), 1, contrast->freedom) - cost;
  if (gain <= proposal->gain) return;
  *box = f->box;
  *proposal = (gk_proposal){
      {features, 1, .box = box, .noise = gaps * parameters, .least_design_effect = effect},
      gain,
      cost};
}

static gmmkl_status grow_from(gmmkl_context *ctx, const job *work, found start, gk_box *box,
                              gk_proposal *proposal) {
  propose(work, &start, box, proposal);
  for (size_t side = 0; side < 2; side++) {
    found f = start;
    while (f.box.count < GK_MOST_CUTS && grow(work, &f)) {
      propose(work, &f, box, proposal);
      GK_TRY(gk_poll(ctx, 4 * (double)(work->n * work->screening->features->d)));
    }
    for (size_t b = 0; b < GK_BINS; b++)
      start.box.cuts[0].allowed[b] = !start.box.cuts[0].allowed[b];
  }
  return GMMKL_OK;
}

gmmkl_status gk_find_box(gmmkl_context *ctx, const gk_screening *screening, const uint8_t *bins,
                         gk_proposal *proposal) {
  const gk_logistic *fit = screening->fit;
  const size_t n = fit->contrast->rows.count, d = screening->features->d;
  gk_box *box = GK_NEW(ctx, gk_box, 1);
  found *firsts = GK_NEW(ctx, found, d);
  job work = {screening, bins, n, GK_NEW(ctx, sums, n), .inside = GK_NEW(ctx, uint32_t, n)};
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) {
    const double residual = fit->residuals[i];
    work.rows[i] =
        (sums){residual, fit->curvatures[i], residual * residual / fit->contrast->copies[i]};
    add(&work.all, work.rows[i]);
    work.inside[i] = (uint32_t)i;
  }
  for (size_t j = 0; j < d; j++) cut_column(&work, n, j, 0, firsts + j);
  for (size_t start = 0; start < STARTS; start++) {
    found *best = firsts;
    for (size_t j = 1; j < d; j++)
      best = firsts[j].chi_squared > best->chi_squared ? firsts + j : best;
    if (best->chi_squared > 0) GK_TRY(grow_from(ctx, &work, *best, box, proposal));
    best->chi_squared = 0;
  }
  return GMMKL_OK;
}

gmmkl_status gk_bin_rows(gmmkl_context *ctx, const gk_features *features, gk_pool_rows rows,
                         uint8_t **bins) {
  uint8_t *next = *bins = GK_NEW(ctx, uint8_t, gk_times(features->d, rows.count));
  GK_TRY(ctx->status);
  for (const size_t *j = features->columns; j < features->columns + features->d; j++) {
    const uint32_t *codes = gk_codes_of(features->pool, features->completed.codes, *j);
    for (size_t i = 0; i < rows.count; i++)
      *next++ = gk_bin_of(&features->pool->columns[*j], codes[rows.rows[i]]);
    GK_TRY(gk_poll(ctx, 10 * (double)rows.count));
  }
  return GMMKL_OK;
}
