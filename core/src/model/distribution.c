/* The distribution and quantile functions in one dimension. An upper tail is the lower tail of the
 * mirrored mixture, so no small probability is ever taken from 1. */
#include "model/distribution.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "gmmkl/distribution.h"
#include "kernels/normal.h"

/* The mixture of `sign` times the variable. Its weights have made room for the noise. */
typedef struct {
  const gk_mixture *m;
  double sign;
} side;

static double standardised(side s, size_t c, double x) {
  return (x - s.sign * s.m->means[c]) / s.m->factors[c];
}

/* The lower end of the noise's box, and its width. */
static double box_start(side s) { return s.sign > 0 ? s.m->noise_box[0] : -s.m->noise_box[1]; }
static double box_width(side s) { return s.m->noise_box[1] - s.m->noise_box[0]; }

static double noise_below(side s, double x) {
  if (*s.m->noise == 0) return 0;
  return *s.m->noise * fmin(fmax((x - box_start(s)) / box_width(s), 0), 1);
}

static double lower_tail(side s, double x) {
  double sum = noise_below(s, x), total = *s.m->noise;
  for (size_t c = 0; c < s.m->k; c++) {
    sum += s.m->weights[c] * gk_normal_cdf(standardised(s, c, x));
    total += s.m->weights[c];
  }
  return sum / total;
}

typedef struct {
  double excess; /* cdf - p */
  double error;  /* the rounding error of that */
  double density;
} probe;

/* A component below x counts as its whole weight less its upper tail. The weights then cancel
 * against p first, and the tails keep their digits in the gaps between components. */
static probe probe_at(side s, double x, double p) {
  double passed = noise_below(s, x), tails = 0, size = 0, density = 0;
  if (passed > 0 && passed < *s.m->noise) {
    density = *s.m->noise / box_width(s);
    size = passed;
  }
  for (size_t c = 0; c < s.m->k; c++) {
    const double z = standardised(s, c, x), tail = s.m->weights[c] * gk_normal_cdf(-fabs(z));
    if (z > 0) passed += s.m->weights[c];
    tails += z > 0 ? -tail : tail;
    if (tail > 0) size += tail * (2 + z * z);
    density += exp(s.m->log_peaks[c] - 0.5 * z * z);
  }
  return (probe){(passed - p) + tails, DBL_EPSILON * size, density};
}

/* Where all tails underflow, the largest decides on which side of the quantile x lies. */
static bool is_past_the_gap(side s, double x) {
  double nearest = INFINITY, side_of_nearest = 0;
  for (size_t c = 0; c < s.m->k; c++) {
    const double z = standardised(s, c, x);
    const double depth = 0.5 * z * z + log(fabs(z)) - log(s.m->weights[c]);
    if (depth < nearest) side_of_nearest = z;
    nearest = fmin(nearest, depth);
  }
  return side_of_nearest <= 0;
}

/* Newton's method on log cdf inside a bracket, which is halved instead whenever a step leaves it or
 * fails to shrink. A short step is no sign of the end: a narrow component causes one anywhere. */
static double solve(side s, double p, double low, double high) {
  double x = 0.5 * low + 0.5 * high, last_step = INFINITY;
  while (low < x && x < high) {
    const probe at = probe_at(s, x, p);
    if (fabs(at.excess) < at.error) return x;
    if (at.excess == 0 ? is_past_the_gap(s, x) : at.excess > 0)
      high = x;
    else
      low = x;
    const double step = log1p(at.excess / p) * (p + at.excess) / at.density;
    double next = x - step;
    if (next == x) next = nextafter(x, x == low ? high : low);
    if (!(low < next && next < high && fabs(next - x) <= 0.5 * last_step))
      next = 0.5 * low + 0.5 * high;
    last_step = fabs(next - x);
    x = next;
  }
  return high;
}

/* The quantile lies between the least and the greatest of the components' own. */
static double lower_quantile(side s, double p) {
  if (p == 0) return -INFINITY;
  const double z = p == 0.5 ? 0 : gk_normal_quantile(p);
  double low = INFINITY, high = -INFINITY;
  if (*s.m->noise > 0) low = high = box_start(s) + p * box_width(s);
  for (size_t c = 0; c < s.m->k; c++) {
    const double own = s.sign * s.m->means[c] + s.m->factors[c] * z;
    low = fmin(low, own);
    high = fmax(high, own);
  }
  return low < high ? solve(s, p, nextafter(low, -DBL_MAX), high) : low;
}

gmmkl_status gk_prepare_line(gmmkl_context *ctx, const gmmkl_model *model, gk_mixture *m) {
  GK_TRY(gk_prepare(ctx, model, m));
  if (m->d == 1) return GMMKL_OK;
  return gk_fail(ctx, GMMKL_MISMATCH,
                 "%s must be one-dimensional, but has %zu variables; take a marginal first",
                 gk_label(model->label, "the model").text, m->d);
}

static gmmkl_status begin(gmmkl_context *ctx, const gmmkl_model *model, const char *argument,
                          const gmmkl_value *value, gk_mixture *m) {
  gk_begin(ctx);
  GK_TRY(gk_prepare_line(ctx, model, m));
  for (size_t c = 0; c < m->k; c++) {
    m->weights[c] *= 1 - *m->noise;
    gk_set_peak(m, c);
  }
  gk_drop_empty(m);
  if (value->kind != GMMKL_NUMBERS)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" must be numbers, not %s", argument,
                   gk_describe(value).text);
  return GMMKL_OK;
}

gmmkl_status gmmkl_cdf(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *q,
                       bool upper, double *out) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture m;
  GK_TRY(begin(ctx, model, ctx->host.spelling == GMMKL_SPELL_R ? "q" : "x", q, &m));
  const side s = {&m, upper ? -1 : 1};
  for (size_t i = 0; i < q->count; i++) {
    const double x = q->numbers[i];
    out[i] = isnan(x) ? x : lower_tail(s, s.sign * x);
    GK_TRY(gk_poll(ctx, 60 * (double)m.k));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_quantile(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *p,
                            bool upper, double *out) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture m;
  GK_TRY(begin(ctx, model, "p", p, &m));
  for (size_t i = 0; i < p->count; i++) {
    const double given = p->numbers[i];
    if (given < 0 || given > 1)
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                     "\"p\" must be probabilities from 0 to 1, but element %zu is %s", i + 1,
                     gk_number(given).text);
    const side s = {&m, upper != (given > 0.5) ? -1 : 1};
    out[i] = isnan(given) ? given : s.sign * lower_quantile(s, fmin(given, 1 - given));
    GK_TRY(gk_poll(ctx, 1000 * (double)m.k));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}
