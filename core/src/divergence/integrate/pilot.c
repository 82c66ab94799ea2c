/* The pilot of a stratified integral. KL has two forms. The direct one suits mixtures that differ a
 * lot, since the controls then take out nearly all of log f - log g. The balanced one is never
 * negative, so its relative error stays bounded as the mixtures come close. */
#include "base/memory.h"
#include "divergence/integrate/strata.h"
#include "divergence/pair/threads.h"

static const double TYPICAL_DRAWS = 1000; /* from one source */
static const gk_depths UNLIMITED = {INFINITY, INFINITY};

typedef struct {
  gk_strata *work;
  size_t first;
  gk_stratum *direct; /* the other form's strata, or NULL */
} job;

static void start_stratum(double weight, const gk_controls *controls, const gk_regression *fit,
                          gk_error_floor error_floor, gk_stratum *out) {
  *out = (gk_stratum){.weight = weight,
                      .controls = *controls,
                      .fit = *fit,
                      .error_floor = error_floor,
                      .variance = pow(weight * fit->sd, 2) / GK_BLOCK};
}

static gmmkl_status pilot_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  const job *pilot = shared;
  const gk_strata *work = pilot->work;
  const gk_pair *pair = work->integral->pair;
  const size_t s = pilot->first + task;
  const gk_source *source = work->integral->sources + s;
  gk_block_space *space = work->spaces + slot;
  GK_TRY(gk_stratum_block(ctx, work, space, s, true, 0));
  const gk_integral *rival = work->integral->rival;
  double other[GK_BLOCK];
  if (pilot->direct) rival->y(space, GK_BLOCK, rival->data, other);
  const double *y[] = {space->y, other};
  gk_controls controls;
  gk_regression fits[2];
  GK_TRY(gk_fit_controls(ctx, source, space, pilot->direct ? 2 : 1, y, &controls, fits));
  start_stratum(gk_stratum_weight(work, s), &controls, &fits[0],
                gk_error_floor_of(pair, source, work->integral->form, fits[0].raw_sd),
                work->strata + s);
  if (pilot->direct)
    start_stratum(source->weight, &controls, &fits[1],
                  gk_error_floor_of(pair, source, GK_DIRECT, fits[1].raw_sd), pilot->direct + s);
  return GMMKL_OK;
}

static gmmkl_status run(gmmkl_context *ctx, gk_strata *work, size_t first, size_t end,
                        gk_stratum *direct) {
  work->draws += (end - first) * GK_BLOCK;
  GK_TRY(gk_make_room(ctx, work, end - first));
  GK_TRY(gk_parallel_if_large(ctx, gk_block_cost(work->integral->pair, end - first), end - first,
                              pilot_task, &(job){work, first, direct}));
  /* What one source seldom reaches, another does. So where y is never negative, it is nowhere far
   * above the levels that the pilots show. */
  work->limits = work->integral->form == GK_DIRECT ? UNLIMITED : (gk_depths){0, 0};
  for (const gk_stratum *s = work->strata; s < work->strata + end; s++) {
    work->limits.tail = fmax(work->limits.tail, 3 * hypot(s->fit.coefficients[0], s->fit.raw_sd));
    work->limits.thin = fmax(work->limits.thin, 2 * s->fit.largest);
  }
  return GMMKL_OK;
}

typedef struct {
  double value, se, draws;
} forecast;

/* What the first `count` strata show, and the draws that they need for a standard error of `aim`,
 * shared out at best. */
static forecast look_ahead(const gk_stratum *strata, size_t count, gk_depths limits, double aim) {
  double value = 0, variance = 0, spread = 0, depths = 0;
  for (const gk_stratum *s = strata; s < strata + count; s++) {
    value += s->weight * s->fit.coefficients[0];
    variance += s->variance;
    spread += s->weight * s->fit.sd / aim;
    const double depth = TYPICAL_DRAWS * gk_unseen_error(s->error_floor, limits, TYPICAL_DRAWS);
    depths += pow(s->weight * depth / aim, 2.0 / 3);
  }
  const double draws = fmax(spread * spread, depths * sqrt(depths));
  return (forecast){value, sqrt(variance), draws + (double)(count * GK_BLOCK)};
}

gmmkl_status gk_run_pilot(gmmkl_context *ctx, gk_strata *work) {
  if (!work->integral->rival) return run(ctx, work, 0, work->integral->count, NULL);
  const size_t k = work->integral->pair->f->mixture.k, all = work->integral->count;
  gk_stratum *direct = GK_NEW(ctx, gk_stratum, k);
  GK_TRY(ctx->status);
  GK_TRY(run(ctx, work, 0, k, direct));

  /* Both guesses err on the low side, which favours the safer form. */
  const forecast seen = look_ahead(direct, k, UNLIMITED, 1);
  const double guess =
      fmax(seen.value - 3 * seen.se, look_ahead(work->strata, k, UNLIMITED, 1).value);
  const double aim = gk_allowed_error(work->integral, guess);
  const double by_direct = look_ahead(direct, k, UNLIMITED, aim).draws;
  const double more_strata = (double)(2 * (all - k) * GK_BLOCK);
  if (!(by_direct <= look_ahead(work->strata, k, work->limits, aim).draws + more_strata)) {
    GK_TRY(run(ctx, work, k, all, NULL));
    if (!(by_direct <= look_ahead(work->strata, all, work->limits, aim).draws)) return GMMKL_OK;
  }
  work->integral = work->integral->rival;
  work->strata = direct;
  work->limits = UNLIMITED;
  return GMMKL_OK;
}
