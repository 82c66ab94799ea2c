#include "fit/data/columns.h"

#include <math.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "fit/data/identifiers.h"

/* Least standard deviations, as shares of a column's width. The first only keeps numbers finite.
 * The others keep a flat direction well clear of rounding error, which would stop EM early. */
static const double LEAST_SD = 1e-10, CONSTANT_SD = 1e-6, COLLINEAR_SD = 1e-3;

typedef struct {
  const gk_sample *sample;
  const gk_totals *totals;
  const char *const *names;
  const gmmkl_value *resolution;
  gk_column *each;
} job;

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
static void find_peak(const gk_frequencies *tally, gk_column *column) {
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
    const double blur = column->ties.count > 0 ? column->ties.each[first].blur : 0,
                 length = values[end - 1] - values[first],
                 around = values[right - 1] - values[left] - length;
    const double mass = inside * around,
                 expected = (before + after > 1 ? before + after : 1) * (length + blur);
    if (inside >= least && mass > best * expected) {
      best = mass / expected;
      column->has_peak = true;
      column->peak_from = values[first] - blur;
      column->peak_to = values[end - 1] + blur;
    }
    inside -= masses[first];
    before += masses[first];
  }
}

static gmmkl_status describe_varying(gmmkl_context *ctx, const gk_frequencies *tally,
                                     gk_column *column) {
  const gk_mark mark = gk_mark_now(ctx);
  GK_TRY(find_width(ctx, tally, &column->width));
  gk_release(ctx, mark);
  column->spread = inner_range(tally, 0.05, &column->median) / 3.3;
  if (!(column->spread > 0)) column->spread = column->width;
  inner_range(tally, 0.5, &column->median);
  find_peak(tally, column);
  return GMMKL_OK;
}

static gmmkl_status describe_column(gmmkl_context *ctx, size_t j, size_t slot, void *shared) {
  (void)slot;
  job *work = shared;
  const gk_mark mark = gk_mark_now(ctx);
  gk_column *column = &work->each[j];
  gk_frequencies tally;
  double step = 0;
  GK_TRY(gk_given_step(ctx, work->resolution, work->totals->d, j, &step));
  GK_TRY(gk_tally_column(ctx, work->sample, work->totals, j, &tally));
  /* A constant has no unit to go by. */
  const double unit = fmax(1, CONSTANT_SD * fabs(tally.values[0]));
  if (tally.count == 1) *column = (gk_column){tally.values[0], unit, unit, .constant = true};
  GK_TRY(gk_find_ties(ctx, &tally, step, &column->ties));
  if (tally.count > 1) GK_TRY(describe_varying(ctx, &tally, column));
  column->identifier = gk_looks_like_identifier(&work->sample->rows, work->totals, &tally, j,
                                                work->names ? work->names[j] : NULL);
  if (column->ties.count == 0) gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_given_step(gmmkl_context *ctx, const gmmkl_value *resolution, size_t d, size_t j,
                           double *step) {
  *step = NAN;
  if (resolution->kind == GMMKL_ABSENT) return GMMKL_OK;
  if (resolution->count != 1 && resolution->count != d)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" must be one step, or one for each of the %zu variable%s, not %s",
                   gk_option_name(ctx, GK_RESOLUTION), d, gk_plural(d),
                   gk_describe(resolution).text);
  *step = resolution->numbers[resolution->count == 1 ? 0 : j];
  return GMMKL_OK;
}

static gmmkl_status set_floors(gmmkl_context *ctx, gk_columns *columns, gk_shape shape) {
  double *floors = columns->floors[shape] = GK_NEW(ctx, double, columns->d);
  double *least = columns->least[shape] = GK_NEW(ctx, double, columns->d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < columns->d; j++) {
    const gk_column *column = &columns->each[j];
    double sd = (column->constant ? CONSTANT_SD : LEAST_SD) * column->width;
    if (shape == GK_FULL && column->collinear) sd = fmax(sd, COLLINEAR_SD * column->width);
    const bool ignored =
        shape == GK_SPHERICAL && column->constant && columns->constant_count < columns->d;
    least[j] = fmax(ignored ? 0 : sd * sd, GK_LEAST_VARIANCE);
    floors[j] = fmax(least[j], column->ties.mean_floor);
  }
  return GMMKL_OK;
}

gmmkl_status gk_describe_columns(gmmkl_context *ctx, const gk_sample *sample,
                                 const gk_totals *totals, gk_variables variables,
                                 const gmmkl_value *resolution, bool full, gk_columns *columns) {
  const gk_rows *rows = &sample->rows;
  *columns = (gk_columns){.d = totals->d, .each = GK_NEW(ctx, gk_column, totals->d)};
  columns->weighing = totals->weighing;
  columns->variances = GK_NEW(ctx, double, totals->d);
  columns->box = GK_NEW(ctx, double, 2 * totals->d);
  columns->effective = totals->weighing.sampling ? gk_totals_size(totals) / totals->rows : 1;
  columns->complete =
      gk_total_weight(rows, rows->complete) / gk_total_weight(rows, rows->data.rows);
  GK_TRY(ctx->status);
  GK_TRY(gk_parallel(ctx, NULL, columns->d, describe_column,
                     &(job){sample, totals, variables.names, resolution, columns->each}));
  for (size_t j = 0; j < columns->d; j++) {
    const gk_column *column = &columns->each[j];
    columns->constant_count += column->constant;
    columns->has_peak = columns->has_peak || column->has_peak;
    columns->tied = columns->tied || column->ties.count > 0;
    columns->variances[j] = column->constant ? 0 : column->width * column->width;
  }
  if (full) GK_TRY(gk_find_collinear(ctx, rows, variables.names, columns));
  for (gk_shape shape = 0; shape < GK_SHAPE_COUNT; shape++) GK_TRY(set_floors(ctx, columns, shape));
  gk_noise_box(columns->d, totals->lowest, totals->highest, columns->floors[GK_DIAGONAL],
               columns->box);
  return GMMKL_OK;
}

gk_rules gk_with_floors(gk_rules rules, const gk_columns *columns) {
  rules.floors = (gk_floors){columns->floors[rules.family->shape], 0};
  rules.objective.variances = columns->variances;
  rules.noise_box = rules.noise ? columns->box : NULL;
  return rules;
}
