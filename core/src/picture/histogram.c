#include "picture/histogram.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "model/data.h"

/* The step is the median gap between neighbouring values. A gap counts as often as the rarer of its
 * ends, so that a few stray values, such as imputed means, do not hide the step. */
static gmmkl_status find_step(gmmkl_context *ctx, const double *values, const double *counts,
                              size_t gap_count, gk_lattice *lattice) {
  double *gaps = GK_NEW(ctx, double, gap_count), half = 0;
  size_t *order = GK_NEW(ctx, size_t, gap_count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < gap_count; i++) {
    gaps[i] = values[i + 1] - values[i];
    half += fmin(counts[i], counts[i + 1]) / 2;
  }
  GK_TRY(gk_order(ctx, gaps, gap_count, order));
  for (size_t i = 0; i < gap_count && half > 0; i++) {
    lattice->origin = values[order[i]];
    lattice->step = gaps[order[i]];
    half -= fmin(counts[order[i]], counts[order[i] + 1]);
  }
  return GMMKL_OK;
}

gmmkl_status gk_find_lattice(gmmkl_context *ctx, const double *values, size_t count,
                             gk_lattice *lattice) {
  const gk_mark mark = gk_mark_now(ctx);
  double *sorted = GK_NEW(ctx, double, count), *counts = GK_NEW(ctx, double, count);
  GK_TRY(ctx->status);
  *lattice = (gk_lattice){.range = {INFINITY, -INFINITY}};
  gk_widen(&lattice->range, values, count);
  for (size_t i = 0; i < count; i++)
    if (isfinite(values[i])) sorted[lattice->count++] = values[i];
  GK_TRY(gk_sort_values(ctx, sorted, lattice->count));
  size_t distinct = 0;
  for (size_t i = 0; i < lattice->count; i++) {
    /* 0.1 + 0.2 is 0.3: sums of rounded values differ in their last few bits. */
    if (i == 0 || sorted[i] - sorted[distinct - 1] > 1e-14 * fabs(sorted[i]))
      sorted[distinct++] = sorted[i];
    counts[distinct - 1]++;
  }
  lattice->origin = lattice->range.low;
  if (distinct > 1) GK_TRY(find_step(ctx, sorted, counts, distinct - 1, lattice));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gk_bins gk_choose_bins(gk_lattice lattice, size_t sets, gk_range shown) {
  const double low = fmax(lattice.range.low, shown.low),
               high = fmin(lattice.range.high, shown.high);
  if (!(low <= high)) return (gk_bins){0};
  /* 2 n^0.4 bins: 13 for 100 values and 60 for 5,000. Rules for one Gaussian give too few. */
  const double wanted = 2 * pow(fmax((double)lattice.count / (double)sets, 32), 0.4);
  double width = (high > low ? high - low : shown.high - shown.low) / wanted;
  /* Bins that held different numbers of steps would show a comb. */
  if (lattice.step > 0) width = lattice.step * fmax(round(width / lattice.step), 1);
  const double edge = lattice.origin - (lattice.step > 0 ? lattice.step : width) / 2;
  const double first = edge + width * floor((low - edge) / width);
  const double count = floor((high - first) / width) + 1;
  /* Only overflow and underflow give another count. */
  return count >= 1 && count <= 2 * wanted + 2 ? (gk_bins){first, width, (size_t)count}
                                               : (gk_bins){0};
}

gmmkl_status gk_histogram(gmmkl_context *ctx, const gmmkl_data *data, size_t j, gk_bins bins,
                          gk_path *path) {
  GK_TRY(gk_path_new(ctx, 2 * bins.count + 2, path));
  double total = 0;
  for (size_t i = 0; bins.count > 0 && i < data->rows; i++) {
    const double value = data->columns[j][gk_position(data, i)];
    const double bin = (value - bins.first) / bins.width;
    total += isfinite(value) ? 1 : 0;
    if (bin >= 0 && bin < (double)bins.count) path->y[2 * (size_t)bin + 1]++;
    GK_TRY(gk_poll(ctx, 10));
  }
  if (total == 0) path->count = 0;
  for (size_t bin = 0; total > 0 && bin <= bins.count; bin++) {
    path->x[2 * bin] = path->x[2 * bin + 1] = bins.first + bins.width * (double)bin;
    if (bin < bins.count) path->y[2 * bin + 2] = path->y[2 * bin + 1] /= total * bins.width;
  }
  return GMMKL_OK;
}
