/* The pilot of a stratified integral. KL has two forms. The direct one suits mixtures that differ a
 * lot, since the controls then take out nearly all of log f - log g. The balanced one is never
 * negative, so its relative error stays bounded as the mixtures come close. */
#include <math.h>

#include "base/memory.h"
#include "divergence/strata.h"
#include "divergence/threads.h"
#include "linalg/linalg.h"

typedef struct {
  gk_strata *work;
  size_t first;
  gk_stratum *direct; /* the other form's strata, or NULL */
} job;

/* Where a much narrower component rises above the source, log f or log g has a spike that draws
 * from the source seldom hit. One that is hit about once in any feasible sample is this high. */
static double spike(const gk_source *source, const gk_mixture *m) {
  double least = INFINITY;
  for (size_t c = 0; c < m->k; c++) least = fmin(least, m->log_dets[c]);
  return fmin(12, fmax(0, 0.5 * (source->mixture->log_dets[source->component] - least)));
}

/* Another component taking over changes log f - log g by a few nats, or by as much as it varies
 * already. A balanced integrand is flat where g is the larger. And it is small only if every
 * component has a close match, and then it is small in the unseen regions too. */
static double surprise(const gk_source *source, const gk_block_space *space, gk_form form,
                       const gk_regression *fit) {
  const double usual = 2 + 1 * fit->raw_sd, of_f = spike(source, space->f);
  if (form == GK_DIRECT) return usual + fmax(of_f, spike(source, space->g));
  return fmin(usual + of_f, 5 * hypot(fit->coefficients[0], fit->raw_sd));
}

/* The source's volume over the thinnest component's, at most: from tr(P_c S) and the inequality of
 * the means. */
static double rarity(const gk_source *source, const gk_side *side) {
  const gk_mixture *from = source->mixture, *m = &side->mixture;
  const double *covariance = gk_covariance(from, source->component);
  double largest = 0;
  for (const double *precision = side->precisions; precision < side->precisions + m->k * m->cells;
       precision += m->cells) {
    const bool alike = from->diagonal == m->diagonal;
    double trace = alike ? gk_dot(precision, covariance, m->cells) : 0;
    for (size_t j = 0; !alike && j < m->d; j++)
      trace += precision[gk_variance_at(m, j)] * covariance[gk_variance_at(from, j)];
    largest = fmax(largest, trace);
  }
  return pow(largest / (double)m->d, 0.5 * (double)m->d);
}

static void start_stratum(const gk_source *source, const gk_block_space *space, double thin,
                          gk_form form, const gk_controls *controls, const gk_regression *fit,
                          gk_stratum *out) {
  *out = (gk_stratum){.controls = *controls,
                      .fit = *fit,
                      .surprise = surprise(source, space, form, fit),
                      .rarity = thin,
                      .variance = pow(source->weight * fit->sd, 2) / GK_BLOCK};
}

static gmmkl_status pilot_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  const job *pilot = shared;
  const gk_strata *work = pilot->work;
  const size_t s = pilot->first + task;
  const gk_source *source = work->integral->sources + s;
  gk_block_space *space = work->spaces + slot;
  GK_TRY(gk_stratum_block(ctx, work, space, s, true, 0));
  const double *y[] = {gk_integrand(work->integral, work->form, space, GK_BLOCK), space->delta};
  gk_controls controls;
  gk_regression fits[2];
  GK_TRY(gk_fit_controls(ctx, source, space, pilot->direct ? 2 : 1, y, &controls, fits));
  const gk_pair *pair = work->integral->pair;
  const double thin = fmax(rarity(source, pair->f), rarity(source, pair->g));
  start_stratum(source, space, thin, work->form, &controls, &fits[0], work->strata + s);
  if (pilot->direct)
    start_stratum(source, space, thin, GK_DIRECT, &controls, &fits[1], pilot->direct + s);
  return GMMKL_OK;
}

static gmmkl_status run(gmmkl_context *ctx, gk_strata *work, size_t first, size_t end,
                        gk_stratum *direct) {
  work->draws += (end - first) * GK_BLOCK;
  return gk_parallel_if_large(ctx, gk_block_cost(work->integral->pair, end - first), end - first,
                              pilot_task, &(job){work, first, direct});
}

typedef struct {
  double value, se, draws;
} forecast;

/* What the first `count` strata show, and the draws that they need for a standard error of `aim`,
 * shared out at best. */
static forecast look_ahead(const gk_strata *work, const gk_stratum *strata, size_t count,
                           double aim) {
  double value = 0, variance = 0, spread = 0, surprises = 0;
  for (size_t s = 0; s < count; s++) {
    const double weight = work->integral->sources[s].weight;
    value += weight * strata[s].fit.coefficients[0];
    variance += strata[s].variance;
    spread += weight * strata[s].fit.sd / aim;
    surprises += pow(weight * strata[s].surprise / aim, 2.0 / 3);
  }
  const double draws = fmax(spread * spread, surprises * sqrt(surprises));
  return (forecast){value, sqrt(variance), draws + (double)(count * GK_BLOCK)};
}

gmmkl_status gk_run_pilot(gmmkl_context *ctx, gk_strata *work) {
  if (!work->integral->may_be_direct) return run(ctx, work, 0, work->count, NULL);
  const size_t k = work->integral->pair->f->mixture.k, all = work->count;
  gk_stratum *direct = GK_NEW(ctx, gk_stratum, k);
  GK_TRY(ctx->status);
  GK_TRY(run(ctx, work, 0, k, direct));

  /* Both guesses err on the low side, which favours the safer form. */
  const forecast seen = look_ahead(work, direct, k, 1);
  const double guess = fmax(seen.value - 3 * seen.se, look_ahead(work, work->strata, k, 1).value);
  const double aim = gk_allowed_error(work->integral, guess);
  const double by_direct = look_ahead(work, direct, k, aim).draws;
  if (!(by_direct <=
        look_ahead(work, work->strata, k, aim).draws + (double)(2 * (all - k) * GK_BLOCK))) {
    GK_TRY(run(ctx, work, k, all, NULL));
    if (!(by_direct <= look_ahead(work, work->strata, all, aim).draws)) return GMMKL_OK;
  }
  work->form = GK_DIRECT;
  work->count = k;
  work->strata = direct;
  return GMMKL_OK;
}
