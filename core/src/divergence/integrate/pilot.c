/* The pilot of a stratified integral, which also chooses between two forms of KL. The direct one
 * suits mixtures that differ a lot, since the controls then take out nearly all of log f - log g.
 * The balanced one is never negative, so its relative error
 * stays bounded as the mixtures come close. */
#include "base/memory.h"
#include "base/parallel.h"
#include "divergence/integrate/strata.h"

enum { MOST_FORMS = 2 };
static const double TYPICAL_DRAWS = 1000; /* from one source */
static const gk_depths UNLIMITED = {INFINITY, INFINITY};

/* The integral and then any rival, which has f's sources only. */
typedef struct {
  size_t count;
  const gk_integral *integrals[MOST_FORMS];
  gk_stratum *strata[MOST_FORMS];
} forms;

typedef struct {
  gk_strata *work;
  size_t first;
  forms tried;
} job;

static gmmkl_status pilot_task(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  job *pilot = shared;
  gk_strata *work = pilot->work;
  forms *tried = &pilot->tried;
  const size_t s = pilot->first + task;
  const gk_draw_source *source = work->integral->sources + s;
  gk_block_space *space = work->spaces + slot;
  GK_TRY(gk_stratum_block(ctx, work, space, s, true, 0));
  double other[GK_BLOCK];
  if (tried->count > 1) tried->integrals[1]->y(space, GK_BLOCK, tried->integrals[1]->data, other);
  const double *y[MOST_FORMS] = {space->y, other};
  gk_controls controls;
  gk_regression fits[MOST_FORMS];
  GK_TRY(gk_fit_controls(ctx, source, space, tried->count, y, &controls, fits));
  const double rarity = gk_rarity(work->integral->pair, source);
  for (size_t i = 0; i < tried->count; i++)
    tried->strata[i][s] = (gk_stratum){
        .weight = i == 0 ? gk_stratum_weight(work, s) : source->weight,
        .controls = controls,
        .fit = fits[i],
        .error_floor = gk_error_floor_of(tried->integrals[i], source, rarity, fits[i].raw_sd)};
  return GMMKL_OK;
}

static gmmkl_status run(gmmkl_context *ctx, gk_strata *work, size_t first, size_t end,
                        forms tried) {
  work->draws += (end - first) * GK_BLOCK;
  GK_TRY(gk_make_room(ctx, work, end - first));
  GK_TRY(gk_parallel_if_large(ctx, gk_block_cost(work->integral->pair, end - first), end - first,
                              pilot_task, &(job){work, first, tried}));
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
static gmmkl_status choose_form(gmmkl_context *ctx, gk_strata *work, const forms *tried, size_t k) {
  /* Both guesses err on the low side, which favours the safer form. */
  const forecast seen = look_ahead(tried->strata[1], k, UNLIMITED, 1);
  const double guess =
      fmax(seen.value - 3 * seen.se, look_ahead(work->strata, k, UNLIMITED, 1).value);
  const double aim = gk_allowed_error(work->integral, guess);
  const double by_rival = look_ahead(tried->strata[1], k, UNLIMITED, aim).draws;
  const size_t all = work->integral->count;
  const double more_strata = (double)(2 * (all - k) * GK_BLOCK);
  if (!(by_rival <= look_ahead(work->strata, k, work->limits, aim).draws + more_strata)) {
    GK_TRY(run(ctx, work, k, all, (forms){1, {work->integral}, {work->strata}}));
    if (!(by_rival <= look_ahead(work->strata, all, work->limits, aim).draws)) return GMMKL_OK;
  }
  work->integral = tried->integrals[1];
  work->strata = tried->strata[1];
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
  const gk_integral *first = work->integral;
  const size_t shared = (first->rival ? first->rival : first)->count;
  forms tried = {0};
  for (const gk_integral *form = first; form && tried.count < MOST_FORMS; form = form->rival) {
    tried.integrals[tried.count] = form;
    tried.strata[tried.count++] = GK_NEW(ctx, gk_stratum, form->count);
  }
  GK_TRY(ctx->status);
  work->strata = tried.strata[0];
  GK_TRY(run(ctx, work, 0, shared, tried));
  if (tried.count > 1) GK_TRY(choose_form(ctx, work, &tried, shared));
  start_variances(work);
  return GMMKL_OK;
}
