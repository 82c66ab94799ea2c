#include "fit/data/columns.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "fit/data/rounding.h"

/* As shares of the least gap between values, and of a collinear column's width. The second keeps a
 * flat direction well clear of rounding error, which would otherwise stop EM early. */
static const double LEAST_SD_PER_GAP = 1e-3, COLLINEAR_SD_PER_WIDTH = 1e-3;

/* Sorting more would cost as much as several steps of EM, and tell nothing new. */
enum { ENOUGH_ROWS = 4096 };

typedef struct {
  const gk_sample *sample;
  const gk_totals *totals;
  gk_column *each;
} job;

/* Values that differ only by the rounding of arithmetic, as 0.1 + 0.2 and 0.3 do, are one. */
static gmmkl_status tally_column(gmmkl_context *ctx, const gk_sample *sample, size_t j,
                                 gk_frequencies *tally) {
  const size_t skip = gk_max(1, sample->rows.data.rows / ENOUGH_ROWS),
               n = sample->rows.data.rows / skip;
  gk_random random = {0};
  double *values = GK_NEW(ctx, double, n), *masses = GK_NEW(ctx, double, n);
  size_t *order = GK_NEW(ctx, size_t, n), seen = 0;
  *tally = (gk_frequencies){
      .values = GK_NEW(ctx, double, n), .masses = GK_NEW(ctx, double, n), .least_gap = INFINITY};
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) {
    const size_t row = skip > 1 ? i * skip + gk_random_below(&random, skip) : i;
    values[seen] = gk_value_at(&sample->rows, row, j);
    masses[seen] = sample->counted ? gk_weight_at(&sample->rows, row) : 1;
    if (!isnan(values[seen])) seen++;
  }
  GK_TRY(gk_order(ctx, values, seen, order));
  for (size_t i = 0; i < seen; i++) {
    const double value = values[order[i]],
                 gap = i ? value - tally->values[tally->count - 1] : INFINITY;
    if (gap > 4 * DBL_EPSILON * fabs(value)) {
      tally->values[tally->count++] = value;
      tally->least_gap = gap < tally->least_gap ? gap : tally->least_gap;
    }
    tally->masses[tally->count - 1] += masses[order[i]];
    tally->total += masses[order[i]];
  }
  return GMMKL_OK;
}

/* The middle of the values between the shares `share` from either end, and their distance. */
static double inner_range(const gk_frequencies *tally, double share, double *middle) {
  size_t low = 0, high = tally->count - 1;
  for (double passed = tally->masses[low]; passed < share * tally->total;)
    passed += tally->masses[++low];
  for (double passed = tally->masses[high]; passed < share * tally->total;)
    passed += tally->masses[--high];
  *middle = 0.5 * tally->values[low] + 0.5 * tally->values[high];
  return tally->values[high] - tally->values[low];
}

/* The median length of a tenth of the distinct values, scaled to be a Gaussian's sd. */
static gmmkl_status find_width(gmmkl_context *ctx, const gk_frequencies *tally, double *width) {
  const size_t window = gk_max(1, tally->count / 10), count = tally->count - window;
  const size_t skip = count / 512 + 1, taken = gk_ceil_div(count, skip);
  double *lengths = GK_NEW(ctx, double, taken);
  size_t *order = GK_NEW(ctx, size_t, taken);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < taken; i++)
    lengths[i] = tally->values[i * skip + window] - tally->values[i * skip];
  GK_TRY(gk_order(ctx, lengths, taken, order));
  *width = lengths[order[(taken - 1) / 2]] * (double)tally->count / (double)window / 3.1;
  return GMMKL_OK;
}

/* Slides three adjoining windows over the values, each of at least `least` rows where the ends
 * allow, and keeps the middle one that is densest beside the outer two. */
static void find_crowd(const gk_frequencies *tally, gk_column *column) {
  const double least = fmax(10, sqrt(tally->total)), *values = tally->values,
               *masses = tally->masses;
  double before = 0, inside = 0, after = 0, best = 5;
  for (size_t left = 0, first = 0, end = 0, right = 0; first < tally->count; first++) {
    for (; end < tally->count && inside < least; end++) {
      inside += masses[end];
      after -= masses[end];
    }
    for (; right < end || (right < tally->count && after < least); right++) after += masses[right];
    for (; left < first && before - masses[left] >= least; left++) before -= masses[left];
    const double length = values[end - 1] - values[first],
                 around = values[right - 1] - values[left] - length;
    const double contrast =
        inside * around / (fmax(before + after, 1) * (length + tally->least_gap));
    if (inside >= least && contrast > best) {
      best = contrast;
      column->crowded = true;
      column->crowd_from = values[first];
      column->crowd_to = values[end - 1];
    }
    inside -= masses[first];
    before += masses[first];
  }
}

static gmmkl_status describe_varying(gmmkl_context *ctx, const gk_frequencies *tally,
                                     gk_column *column) {
  GK_TRY(find_width(ctx, tally, &column->width));
  column->spread = inner_range(tally, 0.05, &column->median) / 3.3;
  if (!(column->spread > 0)) column->spread = column->width;
  inner_range(tally, 0.5, &column->median);
  column->least_sd = LEAST_SD_PER_GAP * tally->least_gap;
  find_crowd(tally, column);
  return gk_find_step(ctx, tally, &column->step);
}

static gmmkl_status describe_column(gmmkl_context *ctx, size_t j, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const gk_mark mark = gk_mark_now(ctx);
  const double lowest = work->totals->lowest[j], highest = work->totals->highest[j];
  gk_column *column = &work->each[j];
  gk_frequencies tally;
  GK_TRY(tally_column(ctx, work->sample, j, &tally));
  if (tally.count > 1) {
    GK_TRY(describe_varying(ctx, &tally, column));
  } else {
    /* A constant has no unit to go by. If only the sample is constant, the range is one. */
    const bool constant = highest - lowest <= 4 * DBL_EPSILON * fabs(highest);
    const double scale = constant ? fmax(1, 1e-6 * fabs(highest)) : highest - lowest;
    *column = (gk_column){.median = tally.count ? tally.values[0] : lowest,
                          .spread = scale,
                          .width = scale,
                          .least_sd = 1e-6 * scale,
                          .constant = constant};
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_override_steps(gmmkl_context *ctx, const gmmkl_value *resolution, size_t d,
                               gk_column *each) {
  if (resolution->kind == GMMKL_ABSENT) return GMMKL_OK;
  if (resolution->count != 1 && resolution->count != d)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" must be one step, or one for each of the %zu variable%s, not %s",
                   gk_option_name(ctx, GK_RESOLUTION), d, gk_plural(d),
                   gk_describe(resolution).text);
  for (size_t j = 0; j < d; j++) each[j].step = resolution->numbers[resolution->count == 1 ? 0 : j];
  return GMMKL_OK;
}

static gmmkl_status set_floors(gmmkl_context *ctx, gk_columns *columns, gk_shape shape) {
  double *floors = columns->floors[shape] = GK_NEW(ctx, double, columns->d);
  double *spike_floors = columns->spike_floors[shape] = GK_NEW(ctx, double, columns->d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < columns->d; j++) {
    const gk_column *column = &columns->each[j];
    double sd = column->least_sd;
    if (shape == GK_FULL && column->collinear)
      sd = fmax(sd, COLLINEAR_SD_PER_WIDTH * column->width);
    if (shape == GK_SPHERICAL && column->constant && columns->constant_count < columns->d) sd = 0;
    spike_floors[j] = fmax(sd * sd, 1e-290);
    floors[j] = fmax(spike_floors[j], column->step * column->step / 12);
  }
  return GMMKL_OK;
}

static double complete_share(const gk_rows *rows) {
  if (rows->complete == rows->data.rows) return 1;
  double complete = 0, all = 0;
  for (size_t i = 0; i < rows->data.rows; i++) {
    all += gk_weight_at(rows, i);
    if (i < rows->complete) complete = all;
  }
  return complete / all;
}

/* As files are often written: from 0 or 1 upwards, and starting again in a second sample. */
static bool counts_rows(const gk_rows *rows, const gk_totals *totals) {
  const double lowest = totals->lowest[0], count = totals->highest[0] - lowest + 1;
  if (totals->d < 2 || totals->weight_sum != totals->rows || rows->complete < 30) return false;
  if ((lowest != 0 && lowest != 1) || count > totals->rows || 2 * count < totals->rows)
    return false;
  size_t restarts = 0;
  for (size_t i = 1; i < rows->complete; i++) {
    const double rise = gk_value_at(rows, i, 0) - gk_value_at(rows, i - 1, 0);
    restarts += rise <= 0;
    if (restarts > 1 || rise != floor(rise)) return false;
  }
  return true;
}

gmmkl_status gk_describe_columns(gmmkl_context *ctx, const gk_sample *sample,
                                 const gk_totals *totals, gk_variables variables,
                                 const gmmkl_value *resolution, bool full, gk_columns *columns) {
  *columns = (gk_columns){.d = totals->d, .each = GK_NEW(ctx, gk_column, totals->d)};
  columns->weighing = totals->weighing;
  columns->numbered = counts_rows(&sample->rows, totals);
  columns->effective = totals->weighing.sampling ? gk_totals_size(totals) / totals->rows : 1;
  columns->complete = complete_share(&sample->rows);
  GK_TRY(
      gk_parallel(ctx, NULL, columns->d, describe_column, &(job){sample, totals, columns->each}));
  GK_TRY(gk_override_steps(ctx, resolution, columns->d, columns->each));
  for (size_t j = 0; j < columns->d; j++) {
    columns->constant_count += columns->each[j].constant;
    columns->crowded = columns->crowded || columns->each[j].crowded;
  }
  if (full) GK_TRY(gk_find_collinear(ctx, &sample->rows, variables.names, columns));
  for (gk_shape shape = 0; shape < GK_SHAPE_COUNT; shape++) GK_TRY(set_floors(ctx, columns, shape));
  return GMMKL_OK;
}
