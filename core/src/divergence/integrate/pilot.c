/* The pilot of a stratified integral, which also chooses between two forms of KL. The direct one
 * suits mixtures that differ a lot, since the controls then take out nearly all of log f - log g.
 * The balanced one is never negative, so its relative error stays bounded as the mixtures come
 * close. */
#include "base/memory.h"
#include "base/parallel.h"
#include "divergence/integrate/strata.h"

static const double TYPICAL_DRAWS = 1000; /* from one source */
static const gk_depths UNLIMITED = {INFINITY, INFINITY};

typedef struct {
  gk_strata *work;
  size_t first;
  gk_stratum *rivals; /* the rival's strata, which are f's sources only; or NULL */
} job;

static gmmkl_status pilot_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  job *pilot = shared;
  gk_strata *work = pilot->work;
  const size_t s = pilot->first + task;
  const gk_draw_source *source = work->integral->sources + s;
  gk_block_space *space = work->spaces + slot;
  GK_TRY(gk_stratum_block(ctx, work, space, s, true, 0));
  const gk_integral *forms[] = {work->integral, work->integral->rival};
  const size_t count = pilot->rivals ? 2 : 1;
  double other[GK_BLOCK];
  if (pilot->rivals) forms[1]->y(space, GK_BLOCK, other);
  gk_controls controls;
  gk_regression fits[2];
  GK_TRY(gk_fit_controls(ctx, source, space, count, (const double *[]){space->y, other}, &controls,
                         fits));
  const double rarity = gk_rarity(work->integral->pair, source);
  for (size_t i = 0; i < count; i++)
    (i == 0 ? work->strata : pilot->rivals)[s] =
        (gk_stratum){gk_stratum_weight(forms[i], s), controls, fits[i],
                     .error_floor = gk_error_floor_of(forms[i], source, rarity, fits[i].raw_sd)};
  return GMMKL_OK;
}

static gmmkl_status run(gmmkl_context *ctx, gk_strata *work, size_t first, size_t end,
                        gk_stratum *rivals) {
  work->draws += (end - first) * GK_BLOCK;
  GK_TRY(gk_make_room(ctx, work, end - first));
  GK_TRY(gk_parallel_if_large(ctx, gk_block_cost(work->integral->pair, end - first), end - first,
                              pilot_task, &(job){work, first, rivals}));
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
  double value = 0, se = 0, spread = 0, depths = 0;
  for (const gk_stratum *s = strata; s < strata + count; s++) {
    value += s->weight * s->fit.coefficients[0];
    se = hypot(se, s->weight * s->fit.sd);
    spread += s->weight * s->fit.sd / aim;
    const double depth = TYPICAL_DRAWS * gk_unseen_error(s->error_floor, limits, TYPICAL_DRAWS);
    depths += pow(s->weight * depth / aim, 2.0 / 3);
  }
  const double draws = fmax(spread * spread, depths * sqrt(depths));
  return (forecast){value, se / sqrt(GK_BLOCK), draws + (double)(count * GK_BLOCK)};
}

/* Runs the pilots of g's sources only if the integral itself may yet beat its rival. */
static gmmkl_status choose_form(gmmkl_context *ctx, gk_strata *work, gk_stratum *rivals, size_t k) {
  /* Both guesses err on the low side, which favours the safer form. */
  const forecast seen = look_ahead(rivals, k, UNLIMITED, 1);
  const double guess =
      fmax(seen.value - 3 * seen.se, look_ahead(work->strata, k, UNLIMITED, 1).value);
  const double aim = gk_allowed_error(work->integral, guess);
  const double by_rival = look_ahead(rivals, k, UNLIMITED, aim).draws;
  const size_t all = work->integral->count;
  const double more_strata = (double)(2 * (all - k) * GK_BLOCK);
  if (!(by_rival <= look_ahead(work->strata, k, work->limits, aim).draws + more_strata)) {
    GK_TRY(run(ctx, work, k, all, NULL));
    if (!(by_rival <= look_ahead(work->strata, all, work->limits, aim).draws)) return GMMKL_OK;
  }
  work->integral = work->integral->rival;
  work->strata = rivals;
  work->limits = UNLIMITED;
  return GMMKL_OK;
}

static void start_variances(gk_strata *work) {
  gk_stratum *end = work->strata + work->integral->count;
  work->unit = 1;
  for (const gk_stratum *s = work->strata; s < end; s++)
    work->unit = fmax(work->unit, s->weight * (fabs(s->fit.coefficients[0]) + s->fit.raw_sd));
  for (gk_stratum *s = work->strata; s < end; s++) {
    s->weight /= work->unit;
    s->variance = pow(s->weight * s->fit.sd, 2) / GK_BLOCK;
  }
}

gmmkl_status gk_run_pilot(gmmkl_context *ctx, gk_strata *work) {
  const gk_integral *rival = work->integral->rival;
  work->strata = GK_NEW(ctx, gk_stratum, work->integral->count);
  gk_stratum *rivals = rival ? GK_NEW(ctx, gk_stratum, rival->count) : NULL;
  GK_TRY(run(ctx, work, 0, rival ? rival->count : work->integral->count, rivals));
  if (rival) GK_TRY(choose_form(ctx, work, rivals, rival->count));
  start_variances(work);
  return GMMKL_OK;
}
