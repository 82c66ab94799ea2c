/* Durrieu, Thiran and Kelly's bounds, and their mean:
 *
 *   lower = sum_a p_a { log [ sum_a' p_a' exp(-K(a,a')) / sum_b q_b z(a,b) ] - H_a }
 *   upper = sum_a p_a { log [ sum_a' p_a' z(a,a') / sum_b q_b exp(-K(a,b)) ] + H_a } */
#include "base/memory.h"
#include "divergence/kl/estimators.h"
#include "divergence/pair/costs.h"
#include "model/closed_forms.h"

/* With fewer components in g, all the z(a,b) cost little more than the test. */
enum { MANY_COMPONENTS = 8 };

/* Keeping one b for each a only raises the lower bound, and takes k of the z(a,b) for k^2. */
static gmmkl_status raised_lower(gmmkl_context *ctx, const gk_side *f, const gk_side *g,
                                 double *raised) {
  const gk_partner *partners = NULL;
  const double *own = NULL;
  GK_TRY(gk_blend(ctx, GK_COST_KL, f, f, &own));
  GK_TRY(gk_in_common_storage(ctx, &f, &g));
  double *scratch = GK_NEW(ctx, double, gk_pair_scratch(&f->mixture));
  GK_TRY(gk_find_partners(ctx, f, g, &partners));
  *raised = 0;
  for (size_t a = 0; a < f->mixture.k; a++) {
    const size_t b = partners[a].component;
    const double overlap = gk_overlap_cost(ctx, &f->mixture, a, &g->mixture, b, scratch);
    *raised += f->mixture.weights[a] * (own[a] - g->log_weights[b] + overlap);
  }
  return ctx->status;
}

gmmkl_status gk_durrieu_bounds(gmmkl_context *ctx, const gk_pair *pair, double enough,
                               gk_bounds *bounds) {
  const gk_mixture *f = &pair->f->mixture;
  double entropy = 0, raised = INFINITY;
  for (size_t a = 0; a < f->k; a++) entropy += f->weights[a] * gk_entropy(f, a);
  if (enough > 0 && pair->g->mixture.k >= MANY_COMPONENTS)
    GK_TRY(raised_lower(ctx, pair->f, pair->g, &raised));
  bounds->lower = entropy;
  if (!(raised - entropy < enough))
    GK_TRY(gk_blend_ratio(ctx, GK_COST_KL, GK_COST_OVERLAP, pair->f, pair->g, &bounds->lower));
  GK_TRY(gk_blend_ratio(ctx, GK_COST_OVERLAP, GK_COST_KL, pair->f, pair->g, &bounds->upper));
  bounds->lower -= entropy;
  bounds->upper += entropy;
  return GMMKL_OK;
}

/* The entropies cancel, which leaves the mean of two other approximations. */
gmmkl_status gk_kl_durrieu(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  gk_outcome variational = {0}, product = {0};
  GK_TRY(gk_kl_variational(ctx, pair, &variational));
  GK_TRY(gk_kl_product(ctx, pair, &product));
  out->estimate = 0.5 * (variational.estimate + product.estimate);
  return GMMKL_OK;
}
