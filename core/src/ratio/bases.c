#include "ratio/bases.h"

#include "base/memory.h"
#include "ratio/grids.h"
#include "ratio/transform.h"

/* A base is only a start and a centre, so one start and a loose tolerance do. */
static const double ROUGH_TOL = 1e-5;

/* A difference of BIC that is commonly called very strong evidence. Two Gaussians of unequal width
 * look heavy-tailed when pooled, and a transform would then blunt their KL. */
static const double DECISIVE = 10;

/* On the 16,000 cells of GvHD, Jensen-Shannon rises by 1% from 9 components to this many. Going on
 * to 20 adds 0.2%, and a third to the time. */
enum { MORE_COMPONENTS = 14 };

gmmkl_status gk_refit_from_base(gmmkl_context *ctx, const gk_refit *base, const gk_rows *rows,
                                gk_stopping stopping, gk_mixture *fit) {
  const gk_mixture *start = &base->mixture;
  gk_rules rules = base->rules;
  rules.objective.prior_rows = GK_BASE_ROWS;
  rules.objective.centre = start;
  GK_TRY(gk_mixture_new(ctx, start->k, start->d, start->diagonal, fit));
  gk_mixture_copy(fit, start);
  return gk_climb(ctx, &rules, rows, stopping, fit, NULL);
}

/* Fits the pool under those of its candidates that have from `least` to `most` components. Past
 * the pool's largest, its candidates of that size grow. */
static gmmkl_status fit_roughly(gmmkl_context *ctx, const gk_pool *pool, size_t least, size_t most,
                                gk_refit *refit) {
  *refit = (gk_refit){0};
  gk_pool narrowed = *pool;
  gk_fit_plan *plan = &narrowed.plan;
  plan->rules = GK_NEW(ctx, gk_rules, plan->count);
  GK_TRY(ctx->status);
  plan->count = 0;
  for (const gk_rules *rules = pool->plan.rules; rules < pool->plan.rules + pool->plan.count;
       rules++) {
    if (rules->k > most || rules->k < gk_min(least, pool->plan.largest.k)) continue;
    plan->rules[plan->count] = *rules;
    plan->rules[plan->count++].k = gk_max(rules->k, least);
  }
  if (plan->count == 0) return gk_fail(ctx, GMMKL_CANNOT_FIT, "no candidate has that size");
  plan->largest.k = most;
  if (!gk_given(plan->options, GK_NSTART)) plan->starts = 1;
  if (!gk_given(plan->options, GK_TOL)) plan->stopping.tol = ROUGH_TOL;
  return gk_fit_pool(ctx, &narrowed, refit);
}

/* One k names a model, and these options speak of the columns as they are. */
static bool may_transform(const gk_pool *pool) {
  const gmmkl_options *options = pool->plan.options;
  return pool->plan.start_kind == GK_SEARCHED && gk_option_value(options, GK_K)->count > 1 &&
         !gk_given(options, GK_RIDGE) && !gk_given(options, GK_RESOLUTION);
}

/* The transformed columns must win clearly by BIC, without needing more components. */
static gmmkl_status try_transform(gmmkl_context *ctx, gk_bases *bases) {
  const gmmkl_fit *plain = &bases->each[0].fit;
  gk_pool transformed;
  gk_refit refit;
  double log_slope = 0;
  GK_TRY(gk_transform_pool(ctx, &bases->pool, &transformed, &log_slope));
  GK_TRY(gk_widen_on_grids(ctx, &transformed));
  GK_TRY(fit_roughly(ctx, &transformed, 1, plain->model.k, &refit));
  const gmmkl_fit *fit = &refit.fit;
  if (gmmkl_bic(fit->loglik + fit->n * log_slope,
                fit->df + (double)(GK_MAP_PARAMETERS * fit->model.d),
                fit->n) < plain->bic - DECISIVE) {
    bases->pool = transformed;
    bases->each[0] = refit;
  }
  return GMMKL_OK;
}

/* Where the default range of k has run out, more components may lower BIC further. */
static gmmkl_status try_more(gmmkl_context *ctx, gk_bases *bases) {
  if (bases->each[0].mixture.k < bases->pool.plan.largest.k) return GMMKL_OK;
  gk_refit refit;
  GK_TRY(fit_roughly(ctx, &bases->pool, MORE_COMPONENTS, MORE_COMPONENTS, &refit));
  if (refit.fit.bic < bases->each[0].fit.bic) bases->each[0] = refit;
  return GMMKL_OK;
}

/* A base that the rows cannot carry is left out. */
static gmmkl_status unless_unfitted(gmmkl_context *ctx, gmmkl_status status) {
  return gk_forgive_unfitted(ctx) ? GMMKL_OK : status;
}

gmmkl_status gk_find_bases(gmmkl_context *ctx, const gk_pool *pool, const gk_refit *chosen,
                           gk_bases *bases) {
  *bases = (gk_bases){.pool = *pool, .count = 1};
  gk_refit *best = bases->each;
  GK_TRY(gk_widen_on_grids(ctx, &bases->pool));
  if (chosen && !gk_leans_on_grid(pool, chosen))
    *best = *chosen;
  else
    GK_TRY(fit_roughly(ctx, &bases->pool, 1, pool->plan.largest.k, best));
  const bool limited = gk_given(pool->plan.options, GK_K) || pool->plan.start_kind != GK_SEARCHED;
  if (may_transform(pool)) GK_TRY(unless_unfitted(ctx, try_transform(ctx, bases)));
  if (!limited) GK_TRY(unless_unfitted(ctx, try_more(ctx, bases)));
  /* More parameters than rows would add nothing but noise. */
  const size_t first = best->mixture.k,
               affordable = (size_t)((double)first * best->fit.n / (best->fit.df + 1)),
               last = gk_min(gk_min(first + GK_MOST_BASES - 1, affordable),
                             limited ? pool->plan.largest.k : SIZE_MAX);
  for (size_t k = first + 1; k <= last; k++) {
    const gmmkl_status status = fit_roughly(ctx, &bases->pool, k, k, &bases->each[bases->count]);
    bases->count += status == GMMKL_OK;
    GK_TRY(unless_unfitted(ctx, status));
  }
  return GMMKL_OK;
}
