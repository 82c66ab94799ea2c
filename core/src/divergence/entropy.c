/* Entropy and mutual information. Both are the components' own, which are exact, plus or minus what
 * a point X tells of its component C: I(X; C) = H(p) - E[the entropy of the posteriors]. */
#include "base/memory.h"
#include "base/text.h"
#include "divergence/compare.h"
#include "divergence/integrate/integrate.h"
#include "divergence/kl/forms.h"
#include "divergence/pair/costs.h"
#include "divergence/pair/simplify.h"
#include "gmmkl/divergence.h"
#include "linalg/linalg.h"
#include "model/closed_forms.h"
#include "model/validate.h"
#include "model/variables.h"

/* The product of two marginals has k^2 components. Up to these sizes, KL from it takes a second at
 * worst. Beyond them three entropies are cheaper, but reach no relative accuracy near 0. */
enum { MOST_COMPONENTS = 32, MOST_CELLS = 10000000 };
static const double LEAST_SCALE = 0.1; /* nats, for the tolerance of those three */
static const double ROUGH = 0.01;      /* nats, enough to find the scale */

typedef struct {
  const gk_side *side;
  double own;     /* sum_a p_a H_a */
  gk_bounds told; /* on I(X; C) */
} entropy_parts;

/* Kolchinsky and Tracey's bounds: -sum_a p_a log sum_b p_b exp(-cost(a,b)) is below I(X; C) for
 * Bhattacharyya's distance, and above it for KL. */
static gmmkl_status take_apart(gmmkl_context *ctx, const gmmkl_model *model, entropy_parts *out) {
  *out = (entropy_parts){0};
  const double *by_affinity = NULL, *by_kl = NULL;
  GK_TRY(gk_side_of(ctx, model, &out->side));
  const gk_side *side = out->side;
  GK_TRY(gk_blend(ctx, GK_COST_AFFINITY, side, side, &by_affinity));
  GK_TRY(gk_blend(ctx, GK_COST_KL, side, side, &by_kl));
  for (size_t a = 0; a < side->mixture.k; a++) {
    const double weight = side->mixture.weights[a];
    out->own += weight * gk_entropy(&side->mixture, a);
    out->told.lower -= weight * by_affinity[a];
    out->told.upper -= weight * by_kl[a];
  }
  out->told.lower = fmax(0, out->told.lower);
  out->told.upper = fmax(out->told.lower, out->told.upper);
  return GMMKL_OK;
}

/* I(X; C), to the tolerance in `how`. */
static gmmkl_status find_told(gmmkl_context *ctx, const entropy_parts *parts, gk_pair how,
                              gk_outcome *out) {
  *out = (gk_outcome){.estimate = parts->told.lower};
  if (parts->told.upper - parts->told.lower <= 1e-12) return GMMKL_OK;
  gk_integral integral;
  how.f = how.g = parts->side;
  GK_TRY(gk_simplify(ctx, &how));
  how.g = &gk_no_side;
  GK_TRY(gk_integral_new(ctx, &how, GK_DIRECT, gk_posterior_entropy, &integral));
  integral.yardstick = GK_IN_NATS; /* an entropy's size depends on the units */
  integral.depth = log(2);         /* where two components meet */
  integral.shortcut = &integral;
  GK_TRY(gk_integrate(ctx, &integral, out));
  const double of_weights = -gk_dot(how.f->mixture.weights, how.f->log_weights, how.f->mixture.k);
  out->estimate = gk_confined(of_weights - out->estimate, parts->told);
  return GMMKL_OK;
}

static void publish(gmmkl_context *ctx, const gk_plan *plan, const gmmkl_model *model,
                    gk_outcome out, gk_bounds bounds, gmmkl_estimate *result) {
  const double lower = fmin(bounds.lower, out.estimate), upper = fmax(bounds.upper, out.estimate);
  *result = (gmmkl_estimate){plan->method->name, out.estimate, out.se, lower, upper, out.draws};
  if (out.capped)
    gk_warn(ctx, "accuracy",
            "stopped at the cap of %zu draw%s, with a standard error of %.2g nats; raise \"%s\" or "
            "\"%s\"",
            plan->draws, gk_plural(plan->draws), out.se, gk_option_name(ctx, GK_DRAWS),
            gk_option_name_in(ctx, GMMKL_JOB_KL, GK_TOL));
  gk_warn_collapsed(ctx, &model, 1);
}

gmmkl_status gmmkl_entropy(gmmkl_context *ctx, const gmmkl_model *model,
                           const gmmkl_options *options, gmmkl_estimate *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_ENTROPY, &options));
  const gk_mark mark = gk_mark_now(ctx);
  gk_plan plan;
  entropy_parts parts;
  gk_outcome out = {0};
  gk_lazy_seed seed = {.options = options};
  GK_TRY(gk_plan_from(ctx, options, 0, &plan));
  GK_TRY(take_apart(ctx, model, &parts));
  GK_TRY(find_told(ctx, &parts, gk_pair_for(&plan, &seed), &out));
  out.estimate += parts.own;
  publish(ctx, &plan, model, out,
          (gk_bounds){parts.own + parts.told.lower, parts.own + parts.told.upper}, result);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Writes component c of a marginal into the product's component `at`, from variable `first` on. */
static void place(gk_mixture *product, size_t at, size_t first, const gk_mixture *m, size_t c) {
  const size_t width = m->diagonal ? 1 : m->d;
  for (size_t i = 0; i < m->d; i++) {
    gk_mean(product, at)[first + i] = gk_mean(m, c)[i];
    double *row =
        gk_covariance(product, at) + (m->diagonal ? first + i : (first + i) * product->d + first);
    for (size_t j = 0; j < width; j++) row[j] = gk_covariance(m, c)[i * width + j];
  }
}

/* KL from the product of the marginals. `parts` are those of a, of b and of both. */
static gmmkl_status by_product(gmmkl_context *ctx, const gk_plan *plan, const entropy_parts *parts,
                               gk_lazy_seed *seed, gk_outcome *out) {
  const gk_mixture *a = &parts[0].side->mixture, *b = &parts[1].side->mixture;
  gk_mixture product;
  gk_pair pair = gk_pair_for(plan, seed);
  GK_TRY(gk_mixture_new(ctx, a->k * b->k, a->d + b->d, a->diagonal, &product));
  for (size_t c = 0; c < product.k; c++) {
    product.weights[c] = a->weights[c / b->k] * b->weights[c % b->k];
    place(&product, c, 0, a, c / b->k);
    place(&product, c, a->d, b, c % b->k);
    if (!gk_factorise(ctx, &product, c)) return gk_fail_singular(ctx);
  }
  pair.f = parts[2].side;
  GK_TRY(gk_side_new(ctx, &product, &pair.g));
  return gk_compare(ctx, plan, &pair, out);
}

static gmmkl_status by_entropies(gmmkl_context *ctx, const entropy_parts *parts, gk_pair how,
                                 double error, gk_outcome *out) {
  *out = (gk_outcome){.draws = out->draws};
  how.tol = error / sqrt(3);
  how.draws = gk_max(1, (how.draws - gk_min(how.draws, (size_t)out->draws)) / 3);
  for (size_t i = 0; i < 3; i++, how.stream++) {
    gk_outcome told;
    GK_TRY(find_told(ctx, &parts[i], how, &told));
    out->estimate += (i < 2 ? 1 : -1) * (parts[i].own + told.estimate);
    out->se = hypot(out->se, told.se);
    out->draws += told.draws;
    out->capped = out->capped || told.capped;
  }
  return GMMKL_OK;
}

static gmmkl_status find_mi(gmmkl_context *ctx, const gk_plan *plan, const entropy_parts *parts,
                            gk_lazy_seed *seed, gk_outcome *out) {
  const gk_mixture *both = &parts[2].side->mixture;
  if (both->k <= MOST_COMPONENTS && both->k * both->k * both->cells <= MOST_CELLS)
    return by_product(ctx, plan, parts, seed, out);
  gk_pair how = gk_pair_for(plan, seed);
  *out = (gk_outcome){0};
  GK_TRY(by_entropies(ctx, parts, how, ROUGH, out));
  const double allowed = plan->tol * fmax(LEAST_SCALE, out->estimate - 2 * out->se);
  return out->se <= allowed ? GMMKL_OK : by_entropies(ctx, parts, how, allowed, out);
}

gmmkl_status gmmkl_mi(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *a,
                      const gmmkl_value *b, const gmmkl_options *options, gmmkl_estimate *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_ENTROPY, &options));
  const gk_mark mark = gk_mark_now(ctx);
  gk_plan plan;
  GK_TRY(gk_plan_from(ctx, options, 0, &plan));
  GK_TRY(gk_check_model(ctx, model));
  size_t *positions = GK_NEW(ctx, size_t, model->d), counts[3] = {0};
  GK_TRY(gk_find_two_sets(ctx, gk_variables_of(model), a, b, positions, counts));
  counts[2] = counts[0] + counts[1];
  entropy_parts parts[3];
  for (size_t i = 0; i < 3; i++) {
    gmmkl_model marginal;
    GK_TRY(
        gk_pick_variables(ctx, model, positions + (i == 1 ? counts[0] : 0), counts[i], &marginal));
    GK_TRY(take_apart(ctx, &marginal, &parts[i]));
  }
  /* Both sets together tell at least as much of the component as either does. */
  const gk_bounds x = parts[0].told, y = parts[1].told, both = parts[2].told;
  const double own = parts[0].own + parts[1].own - parts[2].own;
  const double most = fmin(fmin(x.upper, y.upper), x.upper + y.upper - both.lower);
  const gk_bounds bounds = {fmax(0, own + x.lower + y.lower - both.upper), fmax(0, own + most)};
  gk_lazy_seed seed = {.options = options};
  gk_outcome out = {0};
  GK_TRY(find_mi(ctx, &plan, parts, &seed, &out));
  if (out.draws > 0) out.estimate = gk_confined(out.estimate, bounds);
  out.estimate = fmax(0, out.estimate);
  publish(ctx, &plan, model, out, bounds, result);
  gk_release(ctx, mark);
  return GMMKL_OK;
}
