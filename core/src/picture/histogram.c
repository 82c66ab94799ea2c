#include "picture/histogram.h"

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
  const double step = lattice.step > 0 ? lattice.step : width, edge = lattice.origin - step / 2;
  const double first = edge + step * floor((low - edge) / step);
  const double count = floor((high - first) / width) + 1;
  /* Only overflow and underflow give another count. */
  return count >= 1 && count <= 2 * wanted + 2 ? (gk_bins){first, width, (size_t)count}
                                               : (gk_bins){0};
}

gmmkl_status gk_histogram(gmmkl_context *ctx, const gmmkl_data *data, size_t j,
                          const double *weights, gk_bins bins, gk_path *path) {
  GK_TRY(gk_path_new(ctx, 2 * bins.count + 2, path));
  double total = 0;
  for (size_t i = 0; bins.count > 0 && i < data->rows; i++) {
    const double value = data->columns[j][gk_position(data, i)];
    const double bin = (value - bins.first) / bins.width;
    const double weight = !isfinite(value) ? 0 : weights ? weights[i] : 1;
    total += weight;
    if (bin >= 0 && bin < (double)bins.count) path->y[2 * (size_t)bin + 1] += weight;
    GK_TRY(gk_poll(ctx, 10));
  }
  if (total > 0) path->count = 2 * bins.count + 2;
  for (size_t bin = 0; total > 0 && bin <= bins.count; bin++) {
    path->x[2 * bin] = path->x[2 * bin + 1] = bins.first + bins.width * (double)bin;
    if (bin < bins.count) path->y[2 * bin + 2] = path->y[2 * bin + 1] /= total * bins.width;
  }
  return GMMKL_OK;
}

gmmkl_status gk_draw_overlap(gk_canvas *canvas, size_t panel, const gk_path *bars, bool outlined) {
  gk_path common;
  GK_TRY(gk_path_new(canvas->ctx, bars[0].count, &common));
  for (size_t i = 0; i < gk_min(bars[0].count, bars[1].count); i++)
    gk_extend(&common, bars[0].x[i], fmin(bars[0].y[i], bars[1].y[i]));
  for (size_t side = 0; side < 2; side++)
    GK_TRY(gk_add_layer(canvas, panel, (gk_style){"area", side + 1, .tint = 0.65}, bars[side]));
  GK_TRY(gk_add_layer(canvas, panel, (gk_style){"area", .tint = 0.87}, common));
  /* Unequal lines keep the samples apart in greyscale too. */
  for (size_t side = 0; outlined && side < 2; side++)
    GK_TRY(gk_add_layer(canvas, panel, gk_sample_line(side), bars[side]));
  return GMMKL_OK;
}

gmmkl_status gk_widen_by_bulk(gmmkl_context *ctx, const double *values, size_t count,
                              gk_range *bulk) {
  const gk_mark mark = gk_mark_now(ctx);
  double *sorted = GK_NEW(ctx, double, count);
  GK_TRY(ctx->status);
  size_t finite = 0;
  for (size_t i = 0; i < count; i++)
    if (isfinite(values[i])) sorted[finite++] = values[i];
  GK_TRY(gk_sort_values(ctx, sorted, finite));
  const size_t trimmed = finite < 20 ? 0 : gk_max(finite / 100, 1);
  gk_widen(bulk, sorted + trimmed, finite - 2 * trimmed);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gk_range gk_fences(gk_range bulk) {
  const double margin = bulk.high - bulk.low;
  return margin > 0 ? (gk_range){bulk.low - margin, bulk.high + margin}
                    : (gk_range){-INFINITY, INFINITY};
}

size_t gk_drop_outside(gk_range fences, double *values, size_t count) {
  size_t dropped = 0;
  for (size_t i = 0; i < count; i++) {
    if (!(values[i] < fences.low || values[i] > fences.high)) continue;
    values[i] = NAN;
    dropped++;
  }
  return dropped;
}
