#include "ratio/divergences.h"

#include "base/memory.h"
#include "kernels/normal.h"
#include "ratio/passes.h"
#include "ratio/screen.h"
#include "ratio/tails.h"

/* Each measure's size beside KL for close populations, and its largest value. Total variation's is
 * its greatest, by Pinsker's inequality. */
static const struct {
  double factor, ceiling;
} MEASURES[GK_MEASURES] = {{1, INFINITY}, {1, INFINITY}, {2, INFINITY}, {0.25, 0.69314718055994531},
                           {0.5, 1},      {0.25, 1}};

/* The measures whose variance is found from each row's influence. Jeffreys' is the first two's sum.
 */
enum { INFLUENCED = GK_JS + 1 };

/* What the features miss makes an estimate err low: by about what shrinking took from the terms,
 * and by a share of it that no number of rows removes. Drawn values miss more. */
static const double MISFIT = 0.02, MISFIT_OF_DRAWS = 0.3;

double gk_ratio_function(gk_ratio_measure measure, double r) {
  const double size = fabs(r);
  if (measure == GK_JEFFREYS) return r;
  if (measure == GK_TV) return r > 0 ? 0.5 : r < 0 ? -0.5 : 0;
  if (measure == GK_HELLINGER) return tanh(r / 4) / 2;
  if (size < 1e-4) return r * MEASURES[measure].factor / 2;
  const double odds = exp(-size);
  if (measure == GK_JS)
    return copysign(-((1 + odds) * log((1 + odds) / 2) + size * odds) / (2 * (1 - odds)), r);
  const double forward = size * (r > 0 ? 1 : odds) / (1 - odds) - 1;
  return measure == GK_KL ? forward : r - forward;
}

typedef struct {
  double values[GK_MEASURES];
  double *influences;        /* INFLUENCED for each row */
  double unseen[INFLUENCED]; /* the variance from coefficients that the residuals do not show */
  double unit;               /* the KL that a chi-squared of 1 stands for */
  double parameters;         /* the variance of the fitted terms' chi-squared */
  double shrunk;             /* the chi-squared that shrinking took from them */
} reading;

static double signed_share(const gk_contrast *c, size_t i) {
  return i < c->first ? c->rows.weights[i] / c->sizes[0] : -c->rows.weights[i] / c->sizes[1];
}

/* Total variation grows with the root of the signal. The signs of the log ratio show it with all
 * the noise, and its sizes show it shrunk, so their product is right for its square. */
static void read_values(const gk_logistic *fit, reading *r, double *slopes) {
  const gk_contrast *c = fit->contrast;
  double means[2][INFLUENCED] = {{0}}, shrunk = 0;
  for (size_t i = 0; i < c->rows.count; i++) {
    const double share = signed_share(c, i), f = fit->log_ratios[i], step = 1e-3;
    for (gk_ratio_measure m = 0; m < GK_MEASURES; m++) {
      const double h = gk_ratio_function(m, f);
      r->values[m] += share * h;
      if (m >= (gk_ratio_measure)INFLUENCED) continue;
      means[i >= c->first][m] += fabs(share) * h;
      r->influences[i * INFLUENCED + m] = h;
      slopes[i * INFLUENCED + m] = share * (gk_ratio_function(m, f + step) - h) / step;
    }
    shrunk += fabs(share * tanh(f / 2)) / 2;
  }
  r->values[GK_TV] *= shrunk;
  for (size_t at = 0; at < c->rows.count * INFLUENCED; at++)
    r->influences[at] = signed_share(c, at / INFLUENCED) *
                        (r->influences[at] - means[at / INFLUENCED >= c->first][at % INFLUENCED]);
}

/* A row counts once in the mean, and once more through the coefficients. */
static gmmkl_status read_fit(gmmkl_context *ctx, const gk_logistic *fit, reading *r) {
  const gk_contrast *c = fit->contrast;
  const size_t n = fit->blocks * GK_BLOCK, p = fit->p;
  *r = (reading){.influences = GK_NEW(ctx, double, n * INFLUENCED)};
  double *slopes = GK_NEW(ctx, double, n * INFLUENCED),
                          *gradients = GK_NEW(ctx, double, 2 * p * INFLUENCED);
  GK_TRY(ctx->status);
  double *moves = gradients + p * INFLUENCED;
  const double curvature = gk_sum(fit->curvatures, c->rows.count);
  r->unit = 1 / (2 * curvature);
  if (fit->count == 0) return GMMKL_OK;
  read_values(fit, r, slopes);
  GK_TRY(gk_sum_over_rows(ctx, fit, slopes, INFLUENCED, gradients));
  for (size_t at = 0; at < p * INFLUENCED; at++) {
    for (size_t j = 0; j < p; j++)
      moves[at] +=
          fit->covariance[at / INFLUENCED * p + j] * gradients[j * INFLUENCED + at % INFLUENCED];
    r->unseen[at % INFLUENCED] += moves[at] * gradients[at];
  }
  gk_zero(slopes, n * INFLUENCED);
  GK_TRY(gk_combine_features(ctx, fit, moves, INFLUENCED, slopes));
  for (size_t at = 0; at < c->rows.count * INFLUENCED; at++) {
    const double through = fit->residuals[at / INFLUENCED] * slopes[at];
    r->influences[at] += through;
    r->unseen[at % INFLUENCED] -= through * through / c->copies[at / INFLUENCED];
  }
  for (const gk_fitted_term *t = fit->terms; t < fit->terms + fit->count; t++) {
    r->parameters += 2 * t->parameters * t->noise * t->noise /
                     (t->term.box || t->term.directions ? t->term.noise : 1);
    /* Where some directions stood out from the noise, others are likely to lie just within it. */
    r->shrunk += t->parameters * t->noise * (t->term.directions ? 2.5 : 1);
  }
  return GMMKL_OK;
}

static gmmkl_status find_variances(gmmkl_context *ctx, const gk_contrast *c, const reading *all,
                                   const reading *given, double *variances) {
  const size_t units = gk_unit_count(c);
  double *sums = GK_NEW(ctx, double, units * INFLUENCED);
  GK_TRY(ctx->status);
  for (size_t at = 0; at < c->rows.count * INFLUENCED; at++)
    sums[gk_unit_of(c, at / INFLUENCED) * INFLUENCED + at % INFLUENCED] +=
        (all->influences[at] - given->influences[at]) /
        (c->pool->unit ? 1 : sqrt(c->copies[at / INFLUENCED]));
  for (size_t at = 0; at < units * INFLUENCED; at++)
    variances[at % INFLUENCED] += sums[at] * sums[at] * (1 + 2 / c->freedom);
  for (size_t m = 0; m < INFLUENCED; m++)
    variances[m] += fmax(0, all->unseen[m] - fmax(0, given->unseen[m]));
  return GMMKL_OK;
}

/* `before` is the reading of the given columns, and `variance` that of the difference. */
static gk_divergence read_measure(gk_ratio_measure m, const reading *before, const reading *after,
                                  const gk_unfitted *unfitted, double variance, double gaps) {
  const double ceiling = MEASURES[m].ceiling, base = MEASURES[m].factor * before->unit;
  const double unit = isinf(ceiling) ? fmin(MEASURES[m].factor * after->unit, 4 * base) : base;
  const double fitted = fmin(fmax(0, after->values[m] - before->values[m]), ceiling),
               more = unit * unfitted->remainder;
  const double estimate =
      fitted + (isinf(ceiling) ? more : (fitted - ceiling) * expm1(-more / ceiling));
  const double chance = sqrt(fmax(0, after->parameters - before->parameters));
  const double room = 1 - estimate / ceiling, least_slope = 4 * base * unfitted->noise;
  const double misfit = estimate * room * (MISFIT + MISFIT_OF_DRAWS * (1 - 1 / gaps)) +
                        (3.5 - 2.5 * room) * base * fmax(0, after->shrunk - before->shrunk);
  return (gk_divergence){
      .estimate = estimate,
      .slope = fmax(least_slope, gaps * variance / fmax(estimate * room, least_slope)),
      .ceiling = ceiling,
      .sd_below = unit * hypot(chance, more > 0 ? unfitted->hidden : 0),
      .sd_above = unit * hypot(chance, unfitted->hidden),
      .below = base * unfitted->chosen * unfitted->noise,
      .above = misfit};
}

gmmkl_status gk_estimate_ratio(gmmkl_context *ctx, const gk_contrast *contrast,
                               const gk_features *features, const gk_features *given,
                               gk_ratio *ratio) {
  gk_logistic *fit = GK_NEW(ctx, gk_logistic, 1);
  GK_TRY(ctx->status);
  gk_unfitted of_given = {0}, unfitted;
  reading before, after;
  GK_TRY(gk_logistic_new(ctx, contrast, fit));
  if (given) GK_TRY(gk_fit_main_effects(ctx, given, fit));
  if (given) GK_TRY(gk_grow_ratio(ctx, given, fit, &of_given));
  GK_TRY(read_fit(ctx, fit, &before));
  GK_TRY(gk_keep_ratio(ctx, fit, &ratio->of_given));
  ratio->given_overlap = 1 - sqrt(fmax(0, before.values[GK_TV]));
  GK_TRY(gk_grow_ratio(ctx, features, fit, &unfitted));
  GK_TRY(read_fit(ctx, fit, &after));
  GK_TRY(gk_keep_ratio(ctx, fit, &ratio->of_all));
  unfitted.remainder = fmax(0, unfitted.remainder - of_given.remainder);
  double variances[GK_MEASURES] = {0};
  GK_TRY(find_variances(ctx, contrast, &after, &before, variances));
  gk_divergence *each = ratio->each;
  for (gk_ratio_measure m = 0; m < GK_MEASURES; m++) {
    each[m] = read_measure(m, &before, &after, &unfitted, variances[m],
                           gk_gap_noise(features, GK_NO_COLUMN));
    each[m].freedom = contrast->freedom;
  }
  GK_TRY(gk_allow_for_tails(ctx, features, fit, each));
  each[GK_JEFFREYS].estimate = each[GK_KL].estimate + each[GK_KL_REVERSE].estimate;
  each[GK_JEFFREYS].below = each[GK_KL].below + each[GK_KL_REVERSE].below;
  each[GK_JEFFREYS].above = each[GK_KL].above + each[GK_KL_REVERSE].above;
  return GMMKL_OK;
}

/* Solves (K - centre)^2 = z^2 (sd^2 + slope K (1 - K / ceiling)), as Wilson did for a proportion.
 */
static double limit(const gk_divergence *d, double centre, double z, double sd) {
  const double a = 1 + z * z * d->slope / d->ceiling, b = centre + z * z * d->slope / 2;
  return (b + copysign(sqrt(fmax(0, b * b - a * (centre * centre - z * z * sd * sd))), z)) / a;
}

gk_interval gk_interval_of(const gk_divergence *each, gk_ratio_measure measure, double level) {
  const gk_divergence *d = &each[measure];
  const double z = gk_student_quantile((1 + level) / 2, d->freedom),
               high = limit(d, d->estimate, z, d->sd_above) + d->above,
               low = limit(d, fmax(0, d->estimate - d->below), -z, d->sd_below);
  const gk_interval own = {d->estimate, fmin(fmax(0, low), d->estimate),
                           fmax(d->estimate, fmin(high, d->ceiling))};
  return measure < GK_TV ? own : (gk_interval){sqrt(own.estimate), sqrt(own.low), sqrt(own.high)};
}
