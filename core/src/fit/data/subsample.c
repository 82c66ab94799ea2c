#include "fit/data/subsample.h"

#include <math.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/sort.h"
#include "model/density.h"

static void write_record(const gk_rows *rows, size_t i, double inflation, double *record) {
  for (size_t j = 0; j < rows->data.d; j++) record[j] = gk_value_at(rows, i, j);
  record[rows->data.d] = gk_weight_at(rows, i) * inflation;
}

/* A row from stretch i of `count`. */
static size_t pick_in_stretch(size_t n, size_t count, size_t i, gk_random *random) {
  const double stretch = (double)n / (double)count;
  const size_t from = (size_t)((double)i * stretch),
               to = i + 1 < count ? (size_t)((double)(i + 1) * stretch) : n;
  return count == n ? i : from + gk_random_below(random, to - from);
}

gmmkl_status gk_draw_evenly(gmmkl_context *ctx, const gk_rows *rows, size_t quota, uint64_t seed,
                            gmmkl_packet *records) {
  const size_t n = rows->data.rows, width = rows->data.d + 1, count = n <= 2 * quota ? n : quota;
  double *numbers = GK_NEW(ctx, double, gk_times(count, width));
  GK_TRY(ctx->status);
  gk_random random = gk_random_stream(seed, 0);
  const double stretch = (double)n / (double)count;
  for (size_t i = 0; i < count; i++) {
    write_record(rows, pick_in_stretch(n, count, i, &random), stretch, numbers + i * width);
    GK_TRY(gk_poll(ctx, 20 * (double)width));
  }
  *records = (gmmkl_packet){count * width, numbers};
  return GMMKL_OK;
}

gmmkl_status gk_view_evenly(gmmkl_context *ctx, const gk_rows *rows, size_t count, uint64_t seed,
                            gk_sample *sample) {
  size_t *index = GK_NEW(ctx, size_t, count);
  GK_TRY(ctx->status);
  gk_random random = gk_random_stream(seed, 0);
  *sample = (gk_sample){.rows = {.data = rows->data, .weights = rows->weights}};
  sample->rows.data.rows = count;
  sample->rows.data.index = index;
  for (size_t i = 0; i < count; i++) {
    const size_t row = pick_in_stretch(rows->data.rows, count, i, &random);
    index[i] = gk_position(&rows->data, row);
    sample->rows.complete += row < rows->complete;
    sample->total += gk_weight_at(rows, row);
    GK_TRY(gk_poll(ctx, 20));
  }
  return GMMKL_OK;
}

static double boost_of(const gk_importance *importance, double log_density) {
  return log_density < importance->threshold
             ? fmin(exp(importance->threshold - log_density), importance->most_boost)
             : 1;
}

/* Makes room in a full list by dropping every other row, and doubles the weight of the rest. */
static size_t halve(size_t *drawn, double *inflations, size_t count) {
  for (size_t i = 0; 2 * i < count; i++) {
    drawn[i] = drawn[2 * i];
    inflations[i] = 2 * inflations[2 * i];
  }
  return (count + 1) / 2;
}

gmmkl_status gk_draw_by_importance(gmmkl_context *ctx, const gk_rows *rows,
                                   const gk_importance *importance, uint64_t seed,
                                   gmmkl_packet *records) {
  const size_t n = rows->data.rows, width = rows->data.d + 1, span = gk_min(n, 98304),
               room = gk_min(n, importance->most_rows);
  const gk_mark mark = gk_mark_now(ctx);
  size_t *index = GK_NEW(ctx, size_t, span), *drawn = GK_NEW(ctx, size_t, room), count = 0;
  double *scores = GK_NEW(ctx, double, span), *inflations = GK_NEW(ctx, double, room), thinning = 1;
  GK_TRY(ctx->status);
  gk_random random = gk_random_stream(seed, 0);
  for (size_t from = 0; from < n; from += span) {
    const size_t length = gk_min(span, n - from);
    const gmmkl_data stretch = gk_stretch_of(rows, from, length, index);
    GK_TRY(gk_evaluate(ctx, importance->pilot, &stretch, (gk_evaluation){.log_density = scores}));
    for (size_t i = 0; i < length; i++) {
      const double wish = importance->rate * gk_weight_at(rows, from + i) *
                          boost_of(importance, scores[i]),
                   chance = wish < 1 ? wish : 1;
      if (gk_uniform(&random) * thinning >= chance) continue;
      if (count == room) {
        count = halve(drawn, inflations, count);
        thinning *= 2;
      }
      drawn[count] = from + i;
      inflations[count++] = thinning / chance;
    }
  }
  double *numbers = GK_NEW(ctx, double, count * width);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++)
    write_record(rows, drawn[i], inflations[i], numbers + i * width);
  *records = (gmmkl_packet){count * width, numbers};
  gk_release_except(ctx, mark, numbers);
  return GMMKL_OK;
}

static void normalise(gk_sample *sample, double *weights, size_t n) {
  bool equal = true;
  for (size_t i = 0; i < n; i++) {
    sample->total += weights[i];
    equal = equal && weights[i] == (sample->counted ? 1 : weights[0]);
  }
  sample->rows.weights = equal ? NULL : weights;
  if (sample->counted) return;
  for (size_t i = 0; i < n; i++) weights[i] = weights[i] / sample->total * (double)n;
  sample->total = (double)n;
}

gmmkl_status gk_sample_new(gmmkl_context *ctx, const gmmkl_packet *records, size_t count, size_t d,
                           bool counted, gk_sample *sample) {
  size_t n = 0;
  for (size_t part = 0; part < count; part++) n += records[part].count / (d + 1);
  double *numbers = GK_NEW(ctx, double, gk_times(n, d + 1));
  *sample = (gk_sample){.counted = counted};
  GK_TRY(gk_view_columns(ctx, numbers, n, d, &sample->rows.data));
  for (size_t part = 0, i = 0; part < count; part++)
    for (size_t at = 0; at + d < records[part].count; at += d + 1, i++) {
      for (size_t j = 0; j <= d; j++) numbers[j * n + i] = records[part].numbers[at + j];
      GK_TRY(gk_poll(ctx, 8 * (double)d));
    }
  normalise(sample, numbers + d * n, n);
  return gk_arrange_rows(ctx, &sample->rows);
}

gmmkl_status gk_copy_evenly(gmmkl_context *ctx, const gk_rows *rows, size_t quota, uint64_t seed,
                            gk_sample *sample) {
  gmmkl_packet records;
  GK_TRY(gk_draw_evenly(ctx, rows, quota, seed, &records));
  return gk_sample_new(ctx, &records, 1, rows->data.d, false, sample);
}

gmmkl_status gk_thin(gmmkl_context *ctx, const gk_sample *larger, gk_importance importance,
                     size_t size, uint64_t seed, gk_sample *sample) {
  gmmkl_packet records;
  importance.rate = (double)size / larger->total;
  importance.most_rows = 4 * size;
  GK_TRY(gk_draw_by_importance(ctx, &larger->rows, &importance, seed, &records));
  GK_TRY(gk_sample_new(ctx, &records, 1, larger->rows.data.d, false, sample));
  gk_release_one(ctx, records.numbers);
  return GMMKL_OK;
}

gmmkl_status gk_calibrate_importance(gmmkl_context *ctx, const gk_sample *sample, double thinning,
                                     gk_importance *importance) {
  const size_t n = sample->rows.data.rows, tail = n / 200;
  const gk_mark mark = gk_mark_now(ctx);
  double *scores = GK_NEW(ctx, double, n);
  size_t *order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  GK_TRY(gk_evaluate(ctx, importance->pilot, &sample->rows.data,
                     (gk_evaluation){.log_density = scores}));
  GK_TRY(gk_order(ctx, scores, n, order));
  importance->threshold = scores[order[tail]];
  importance->most_boost = fmax(thinning, 1);
  while (importance->most_boost > 2) {
    double added = 0;
    for (size_t i = 0; i < tail; i++) added += boost_of(importance, scores[order[i]]);
    if (2 * added <= (double)n) break;
    importance->most_boost /= 2;
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}
