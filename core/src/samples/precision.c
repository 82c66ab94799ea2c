/* Storage keeps so many decimals, so many significant digits, or single precision. Doing to every
 * group what was done to one makes equal values equal again. */
#include "samples/precision.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "fit/ties/tally.h"

enum { MOST_DECIMALS = 9, MOST_DIGITS = 14, EXAMINED = 1000 };

/* A grid is believed if finer values would all fall on it by a chance below this. */
static const double CHANCE = 1e-4;

typedef struct {
  size_t count;
  double *values; /* distinct and ascending, from a sample of the group's rows */
  double sd;
  double step; /* of the decimal grid, or 0 */
  int digits;  /* significant ones, or 0 */
  bool single;
} storage;

static bool lies_on(double value, double step) {
  const double steps = value / step, nearest = round(steps);
  if (nearest == 0) return value == 0;
  return fabs(steps) < 1e15 && (fabs(steps - nearest) < 1e-6 ||
                                (fabs(steps) < 1e5 && (double)(float)(nearest * step) == value));
}

static double step_of_digits(double value, int digits) {
  return value == 0 ? 0 : pow(10, floor(log10(fabs(value))) + 1 - digits);
}

static double decimal_step(const storage *s) {
  for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
    const double unit = pow(10, -decimals);
    double divisor = 0;
    size_t i = 0;
    for (; i < s->count && lies_on(s->values[i], unit); i++)
      for (double rest = fabs(round(s->values[i] / unit)); rest > 0;) {
        const double next = fmod(divisor, rest);
        divisor = rest;
        rest = next;
      }
    /* Two values always share some large divisor. */
    if (i == s->count) return unit * (s->count > 2 ? fmax(divisor, 1) : 1);
  }
  return 0;
}

/* Only values for which the digits say more than the decimals are evidence. */
static int significant_digits(const storage *s) {
  for (int digits = 2; digits <= MOST_DIGITS; digits++) {
    double chance = 1;
    size_t i = 0;
    for (; i < s->count; i++) {
      const double step = step_of_digits(s->values[i], digits);
      if (step == 0) continue;
      if (fabs(s->values[i] / step - round(s->values[i] / step)) > 1e-15 * pow(10, digits)) break;
      if (step > s->step) chance *= fmax(0.1, s->step / step);
    }
    if (i == s->count) return chance < CHANCE ? digits : 0;
  }
  return 0;
}

static gmmkl_status examine(gmmkl_context *ctx, const double *values, size_t rows, storage *s) {
  const size_t stride = gk_ceil_div(rows, EXAMINED);
  double *taken = GK_NEW(ctx, double, rows / stride + 1), mean = 0;
  size_t *order = GK_NEW(ctx, size_t, rows / stride + 1), n = 0;
  *s = (storage){.values = GK_NEW(ctx, double, rows / stride + 1), .single = true};
  GK_TRY(ctx->status);
  for (size_t i = 0; i < rows; i++)
    if (!isnan(values[i]) && n * stride <= i) taken[n++] = values[i];
  GK_TRY(gk_order(ctx, taken, n, order));
  for (size_t i = 0; i < n; i++) {
    const double value = taken[order[i]], change = value - mean;
    mean += change / (double)(i + 1);
    s->sd += change * (value - mean) / (double)n;
    s->single = s->single && fabs(value) < 1e38 && (double)(float)value == value;
    if (i == 0 || value > s->values[s->count - 1]) s->values[s->count++] = value;
  }
  s->sd = sqrt(s->sd);
  s->step = decimal_step(s);
  s->digits = significant_digits(s);
  s->single = s->single && s->step == 0;
  return GMMKL_OK;
}

/* Rounding that would flatten a finer group is no precision: a sample of zeros has none. */
static const storage *coarsest(const storage *each, size_t groups) {
  double finest = INFINITY;
  for (size_t g = 0; g < groups; g++) finest = fmin(finest, each[g].step);
  const storage *chosen = NULL;
  for (const storage *s = each; s < each + groups; s++) {
    if (s->step <= (chosen ? chosen->step : 0)) continue;
    bool believed =
        s->step == finest || (double)groups * pow(finest / s->step, (double)s->count) < CHANCE;
    for (size_t g = 0; believed && g < groups; g++)
      believed = each[g].step >= s->step || s->step <= 2 * each[g].sd;
    if (believed) chosen = s;
  }
  return chosen;
}

static bool holds(const storage *s, double value, double step) {
  return s && fabs(s->values[gk_nearest(s->values, s->count, value)] - value) < step / 4;
}

/* A value halfway goes to the side that the coarse group shows, or else to either. */
static double rounded(double value, double step, const storage *coarse, gk_random *random) {
  const double steps = value / step, below = floor(steps);
  double whole = round(steps);
  if (fabs(steps - below - 0.5) < 1e-6) {
    const bool down = holds(coarse, below * step, step),
               up = holds(coarse, (below + 1) * step, step);
    whole = below + (down == up ? gk_uniform(random) < 0.5 : up);
  }
  return step < 1 && lies_on(1, step) ? whole / round(1 / step) : whole * step;
}

gmmkl_status gk_match_precision(gmmkl_context *ctx, const gk_pool *pool, double step,
                                double *values) {
  const gk_mark mark = gk_mark_now(ctx);
  storage *each = GK_NEW(ctx, storage, pool->groups);
  GK_TRY(ctx->status);
  const storage *by_digits = NULL;
  bool single = false;
  for (size_t g = 0; isnan(step) && g < pool->groups; g++) {
    const size_t from = pool->starts[g];
    GK_TRY(examine(ctx, values + from, pool->starts[g + 1] - from, &each[g]));
    if (each[g].digits > 0 && (!by_digits || each[g].digits < by_digits->digits))
      by_digits = &each[g];
    single = single || each[g].single;
  }
  const storage *coarse = isnan(step) ? coarsest(each, pool->groups) : NULL;
  if (isnan(step)) step = coarse ? coarse->step : 0;
  gk_random random = gk_pool_stream(pool, GK_SEED_PRECISION, 0);
  for (size_t i = 0; i < pool->rows; i++) {
    const double own = by_digits ? step_of_digits(values[i], by_digits->digits) : 0;
    if (fmax(own, step) > 0 && !isnan(values[i]))
      values[i] = rounded(values[i], fmax(own, step), own > step ? by_digits : coarse, &random);
    if (single && fabs(values[i]) < 1e38) values[i] = (double)(float)values[i];
  }
  gk_release(ctx, mark);
  return gk_poll(ctx, 50 * (double)pool->rows);
}
