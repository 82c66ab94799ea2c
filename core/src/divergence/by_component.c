/* The public calls with a result for every component, those of weight 0 too. */
#include "base/memory.h"
#include "divergence/compare.h"
#include "divergence/kl/gradient.h"
#include "divergence/pair/costs.h"
#include "divergence/pair/point_masses.h"
#include "gmmkl/divergence.h"
#include "model/validate.h"

/* Stands in for a weight of 0: too light to change any sum, yet far from underflow. */
static const double LEAST_WEIGHT = 1e-100;

enum { FIXED_DRAWS = 100000 };

/* Variables go in the order of model number `leader`. */
static gmmkl_status set_up(gmmkl_context *ctx, const gmmkl_model *const *given, size_t leader,
                           gk_pair *pair) {
  gmmkl_model models[2];
  for (size_t i = 0; i < 2; i++) {
    models[i] = *given[i];
    GK_TRY(gk_check_model(ctx, given[i]));
    double *weights = gk_clone(ctx, given[i]->weights, given[i]->k, sizeof(double));
    GK_TRY(ctx->status);
    for (size_t c = 0; c < given[i]->k; c++) weights[c] = fmax(weights[c], LEAST_WEIGHT);
    models[i].weights = weights;
  }
  GK_TRY(gk_set_sides(ctx, &models[leader], &models[1 - leader], pair));
  const gk_side *sides[] = {pair->f, pair->g};
  pair->f = sides[leader];
  pair->g = sides[1 - leader];
  bool floored = false;
  GK_TRY(gk_share_widths(ctx, pair, &floored));
  if (floored) gk_warn_collapsed(ctx, given, 2);
  return GMMKL_OK;
}

gmmkl_status gmmkl_kl_components(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                                 double *out) {
  gk_begin(ctx);
  const gk_mark mark = gk_mark_now(ctx);
  gk_pair pair = {0};
  double *kl = NULL;
  GK_TRY(set_up(ctx, (const gmmkl_model *[]){f, g}, 0, &pair));
  GK_TRY(gk_cost_matrix(ctx, GK_COST_KL, pair.f, pair.g, &kl));
  for (size_t a = 0; a < f->k; a++) {
    for (size_t b = 0; b < g->k; b++) {
      const double cost = kl[a * g->k + b];
      out[b * f->k + a] = cost < -0.1 * GK_LOWEST_LOG ? fmax(0, cost) : INFINITY;
    }
    GK_TRY(gk_poll(ctx, 10 * (double)g->k));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_model shaped_like(const gmmkl_model *m, const double *numbers) {
  const double *means = numbers + m->k, *covariances = means + m->k * m->d;
  return (gmmkl_model){m->k, m->d, m->diagonal, numbers, means, covariances, .names = m->names};
}

/* With a tolerance, the draws grow fourfold until KL itself meets it. */
static gmmkl_status find_gradient(gmmkl_context *ctx, const gk_plan *plan, bool to_tolerance,
                                  gk_pair pair, const gk_side *of, double *numbers,
                                  gk_outcome *out) {
  const size_t size = gk_gradient_size(&of->mixture);
  for (size_t draws = 0;; pair.draws = 4 * draws) {
    const gk_mark mark = gk_mark_now(ctx);
    GK_TRY(gk_kl_gradient(ctx, &pair, of, numbers, numbers + size, &draws));
    gk_release(ctx, mark);
    *out = (gk_outcome){numbers[size - 1], numbers[2 * size - 1], .draws = (double)draws};
    if (!to_tolerance || !(out->se > plan->tol * out->estimate + 1e-17)) return GMMKL_OK;
    out->capped = 4 * draws > plan->draws;
    if (out->capped) return GMMKL_OK;
  }
}

gmmkl_status gmmkl_kl_gradient(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                               const gmmkl_options *options, gmmkl_gradient *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_GRADIENT, &options));
  gk_plan plan;
  GK_TRY(gk_plan_from(ctx, options, 0, &plan));
  const gmmkl_model *const models[] = {f, g};
  const size_t wrt = gk_option_choice(options, GK_WRT, 0);
  const bool to_tolerance = gk_given(options, GK_TOL);
  gk_lazy_seed seed = {.options = options};
  gk_pair pair = gk_pair_for(&plan, &seed);
  if (to_tolerance || !gk_given(options, GK_DRAWS)) pair.draws = gk_min(plan.draws, FIXED_DRAWS);
  const gk_mark mark = gk_mark_now(ctx);
  GK_TRY(set_up(ctx, models, wrt, &pair));
  const gk_side *of = wrt == 0 ? pair.f : pair.g;
  const size_t size = gk_gradient_size(&of->mixture);
  double *numbers = GK_NEW(ctx, double, 2 * size);
  GK_TRY(ctx->status);
  gk_outcome out;
  GK_TRY(find_gradient(ctx, &plan, to_tolerance, pair, of, numbers, &out));
  gk_tally tally = {0};
  gk_tally_add(&tally, &plan, &out);
  gk_warn_tally(ctx, &plan, &tally);
  gk_release_except(ctx, mark, numbers);
  *result = (gmmkl_gradient){shaped_like(models[wrt], numbers),
                             shaped_like(models[wrt], numbers + size), out.estimate};
  return GMMKL_OK;
}
