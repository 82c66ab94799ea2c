#include "fit/data/totals.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/parallel.h"

/* Squares of values, and their sums, must neither overflow nor vanish. */
static const double LARGEST_VALUE = 1e140, SMALLEST_RANGE = 1e-130;

gmmkl_status gk_totals_new(gmmkl_context *ctx, size_t d, gk_totals *totals) {
  *totals =
      (gk_totals){.d = d, .lowest = GK_NEW(ctx, double, d), .highest = GK_NEW(ctx, double, d)};
  totals->seen = GK_NEW(ctx, double, d);
  totals->levels = GK_NEW(ctx, gk_levels, d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < d; j++) {
    totals->lowest[j] = INFINITY;
    totals->highest[j] = -INFINITY;
  }
  return GMMKL_OK;
}

static void add_weights(gk_totals *totals, const gk_rows *rows) {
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
      if (weight != 1) totals->weighted = true;
      if (weight > 0x1p53 || weight != (double)(int64_t)weight) totals->fractional = true;
    }
  }
  totals->weight_sum += sum;
  totals->weight_norm = hypot(totals->weight_norm, largest * sqrt(squares));
}

static void add_level(gk_levels *levels, gk_level level) {
  if (levels->count > GK_MOST_LEVELS) return;
  gk_level *at = levels->each;
  for (size_t span = levels->count; span > 1; span -= span / 2)
    at += at[span / 2].value <= level.value ? span / 2 : 0;
  if (levels->count > 0 && at->value == level.value) {
    at->rows += level.rows;
    at->weight += level.weight;
  } else if (levels->count++ < GK_MOST_LEVELS) {
    at += levels->count > 1 && at->value < level.value;
    memmove(at + 1, at, (size_t)(levels->each + levels->count - 1 - at) * sizeof *at);
    *at = level;
  }
}

typedef struct {
  gk_totals *totals;
  const gk_rows *rows;
} range_job;

static gmmkl_status add_range(gmmkl_context *ctx, size_t j, size_t slot, void *shared) {
  (void)slot;
  range_job *job = shared;
  const size_t n = job->rows->data.rows;
  gk_levels *levels = &job->totals->levels[j];
  double lowest = job->totals->lowest[j], highest = job->totals->highest[j];
  for (size_t from = 0; from < n; from += GK_STRETCH_ROWS) {
    for (size_t i = from; i < gk_min(n, from + GK_STRETCH_ROWS); i++) {
      const double value = gk_value_at(job->rows, i, j);
      lowest = value < lowest ? value : lowest;
      highest = value > highest ? value : highest;
    }
    for (size_t i = from; i < gk_min(n, from + GK_STRETCH_ROWS) && levels->count <= GK_MOST_LEVELS;
         i++)
      if (!isnan(gk_value_at(job->rows, i, j)))
        add_level(levels, (gk_level){gk_value_at(job->rows, i, j), 1, gk_weight_at(job->rows, i)});
    GK_TRY(gk_poll(ctx, 8 * (double)gk_min(GK_STRETCH_ROWS, n)));
  }
  job->totals->seen[j] += (double)n;
  for (size_t i = job->rows->complete; i < n; i++)
    job->totals->seen[j] -= isnan(gk_value_at(job->rows, i, j)) != 0;
  job->totals->lowest[j] = lowest;
  job->totals->highest[j] = highest;
  return GMMKL_OK;
}

gmmkl_status gk_totals_add_rows(gmmkl_context *ctx, gk_totals *totals, const gk_rows *rows) {
  totals->rows += (double)rows->data.rows;
  totals->left_out += (double)rows->left_out;
  add_weights(totals, rows);
  return gk_parallel(ctx, NULL, totals->d, add_range, &(range_job){totals, rows});
}

void gk_totals_write(gk_writer *out, const gk_totals *totals) {
  gk_put(out, totals->rows);
  gk_put(out, totals->left_out);
  gk_put(out, totals->weight_sum);
  gk_put(out, totals->weight_norm);
  gk_put(out, totals->weighted);
  gk_put(out, totals->fractional);
  gk_put_numbers(out, totals->lowest, totals->d);
  gk_put_numbers(out, totals->highest, totals->d);
  for (size_t j = 0; j < totals->d; j++) {
    const gk_levels *levels = &totals->levels[j];
    gk_put(out, totals->seen[j]);
    gk_put_size(out, levels->count);
    if (levels->count <= GK_MOST_LEVELS)
      gk_put_numbers(out, (const double *)levels->each, 3 * levels->count);
  }
}

void gk_totals_add_written(gk_reader *in, gk_totals *totals) {
  totals->rows += gk_get(in);
  totals->left_out += gk_get(in);
  totals->weight_sum += gk_get(in);
  totals->weight_norm = hypot(totals->weight_norm, gk_get(in));
  if (gk_get(in) != 0) totals->weighted = true;
  if (gk_get(in) != 0) totals->fractional = true;
  for (size_t j = 0; j < totals->d; j++) totals->lowest[j] = fmin(totals->lowest[j], gk_get(in));
  for (size_t j = 0; j < totals->d; j++) totals->highest[j] = fmax(totals->highest[j], gk_get(in));
  for (size_t j = 0; j < totals->d; j++) {
    totals->seen[j] += gk_get(in);
    const size_t count = gk_get_size(in, GK_MOST_LEVELS + 1);
    if (count > GK_MOST_LEVELS) totals->levels[j].count = count;
    for (size_t i = 0; count <= GK_MOST_LEVELS && i < count; i++) {
      gk_level level = {0};
      gk_get_into(in, (double *)&level, 3);
      add_level(&totals->levels[j], level);
    }
  }
}

/* Weights that were normalised and then stored with three digits still count as normalised. */
static bool sums_to(const gk_totals *totals, double target) {
  return fabs(totals->weight_sum - target) <= (totals->fractional ? 1e-3 * target : 0);
}

void gk_decide_weighing(gk_totals *totals, const gmmkl_value *type) {
  if (type->kind == GMMKL_WORDS)
    totals->weighing = (gk_weighing){gk_same_ignoring_case(type->words[0], "sampling"), false};
  else if (!totals->weighted)
    totals->weighing = (gk_weighing){false, false};
  else if (sums_to(totals, 1) || sums_to(totals, totals->rows) ||
           sums_to(totals, totals->rows + totals->left_out))
    totals->weighing = (gk_weighing){true, false};
  else
    totals->weighing = (gk_weighing){totals->fractional, true};
}

gmmkl_status gk_require_weight_type(gmmkl_context *ctx, gk_weighing weighing, const char *purpose) {
  if (!weighing.guessed) return GMMKL_OK;
  return gk_fail(
      ctx, GMMKL_BAD_ARGUMENT,
      "%s depends on what the weights mean; set \"%s\" to \"counts\" if a row of weight 3 "
      "was observed three times, as in a table, or to \"sampling\" if only the ratios "
      "of the weights matter, as in a survey",
      purpose, gk_option_name(ctx, GK_WEIGHT_TYPE));
}

double gk_totals_size(const gk_totals *totals) {
  const double root = totals->weight_sum / totals->weight_norm;
  return totals->weighing.sampling ? root * root : totals->weight_sum;
}

gmmkl_status gk_totals_check(gmmkl_context *ctx, const gk_totals *totals, gk_variables variables) {
  const gk_text data = gk_label(variables.label, "the data");
  if (totals->rows == 0)
    return gk_fail(
        ctx, GMMKL_BAD_DATA,
        "%s has no rows to fit; give it rows that hold a value and, if weighted, weigh more than 0",
        data.text);
  for (size_t j = 0; j < totals->d; j++) {
    const double lowest = totals->lowest[j], highest = totals->highest[j];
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
