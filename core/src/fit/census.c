#include "fit/census.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"

/* Squares of values, and their sums, must neither overflow nor vanish. */
static const double LARGEST_VALUE = 1e140, SMALLEST_RANGE = 1e-130;

gmmkl_status gk_census_new(gmmkl_context *ctx, size_t d, gk_census *census) {
  *census =
      (gk_census){.d = d, .lowest = GK_NEW(ctx, double, d), .highest = GK_NEW(ctx, double, d)};
  GK_TRY(ctx->status);
  for (size_t j = 0; j < d; j++) {
    census->lowest[j] = INFINITY;
    census->highest[j] = -INFINITY;
  }
  return GMMKL_OK;
}

static void add_weights(gk_census *census, const gk_rows *rows) {
  const size_t n = rows->data.rows;
  double sum = (double)n, squares = (double)n, largest = 1;
  if (rows->weights) {
    sum = squares = largest = 0;
    for (size_t i = 0; i < n; i++)
      largest = gk_weight_at(rows, i) > largest ? gk_weight_at(rows, i) : largest;
    for (size_t i = 0; i < n; i++) {
      const double weight = gk_weight_at(rows, i);
      sum += weight;
      squares += (weight / largest) * (weight / largest);
      if (weight > 0x1p53 || weight != (double)(int64_t)weight) census->fractional = true;
    }
  }
  census->weight_sum += sum;
  census->weight_norm = hypot(census->weight_norm, largest * sqrt(squares));
}

typedef struct {
  const gk_census *census;
  const gk_rows *rows;
} range_job;

static gmmkl_status add_range(gmmkl_context *ctx, size_t j, size_t slot, void *shared) {
  (void)slot;
  const range_job *job = shared;
  const size_t n = job->rows->data.rows, span = 4096;
  double lowest = job->census->lowest[j], highest = job->census->highest[j];
  for (size_t from = 0; from < n; from += span) {
    for (size_t i = from; i < gk_min(n, from + span); i++) {
      const double value = gk_value_at(job->rows, i, j);
      lowest = value < lowest ? value : lowest;
      highest = value > highest ? value : highest;
    }
    GK_TRY(gk_poll(ctx, 8 * (double)gk_min(span, n)));
  }
  job->census->lowest[j] = lowest;
  job->census->highest[j] = highest;
  return GMMKL_OK;
}

gmmkl_status gk_census_add_rows(gmmkl_context *ctx, gk_census *census, const gk_rows *rows) {
  census->rows += (double)rows->data.rows;
  add_weights(census, rows);
  for (size_t i = rows->complete; i < rows->data.rows; i++) {
    for (size_t j = 0; j < census->d; j++)
      census->missing += isnan(gk_value_at(rows, i, j)) ? 1 : 0;
    GK_TRY(gk_poll(ctx, 8 * (double)census->d));
  }
  return gk_parallel(ctx, NULL, census->d, add_range, &(range_job){census, rows});
}

void gk_census_write(gk_writer *out, const gk_census *census) {
  gk_put(out, census->rows);
  gk_put(out, census->missing);
  gk_put(out, census->weight_sum);
  gk_put(out, census->weight_norm);
  gk_put(out, census->fractional);
  gk_put_numbers(out, census->lowest, census->d);
  gk_put_numbers(out, census->highest, census->d);
}

void gk_census_add_written(gk_reader *in, gk_census *census) {
  census->rows += gk_get(in);
  census->missing += gk_get(in);
  census->weight_sum += gk_get(in);
  census->weight_norm = hypot(census->weight_norm, gk_get(in));
  if (gk_get(in) != 0) census->fractional = true;
  for (size_t j = 0; j < census->d; j++) census->lowest[j] = fmin(census->lowest[j], gk_get(in));
  for (size_t j = 0; j < census->d; j++) census->highest[j] = fmax(census->highest[j], gk_get(in));
}

double gk_census_size(const gk_census *census) {
  const double root = census->weight_sum / census->weight_norm;
  return census->fractional ? root * root : census->weight_sum;
}

gmmkl_status gk_census_check(gmmkl_context *ctx, const gk_census *census, gk_variables variables) {
  const gk_text data = gk_label(variables.label, "the data");
  if (census->rows == 0)
    return gk_fail(
        ctx, GMMKL_BAD_DATA,
        "%s has no rows to fit; give it rows that hold a value and, if weighted, weigh more than 0",
        data.text);
  for (size_t j = 0; j < census->d; j++) {
    const double lowest = census->lowest[j], highest = census->highest[j];
    const char *fault = NULL;
    if (lowest > highest)
      fault = "has only missing values; drop it";
    else if (fmax(-lowest, highest) > LARGEST_VALUE)
      fault = "has values beyond 1e140, whose squares overflow; rescale it";
    else if (highest > lowest && highest - lowest < SMALLEST_RANGE)
      fault = "varies by less than 1e-130, so its variance underflows; rescale it";
    if (fault)
      return gk_fail(ctx, GMMKL_BAD_DATA, "column %s of %s %s",
                     gk_variable(variables.names, j).text, data.text, fault);
  }
  return GMMKL_OK;
}
