/* A light component of f changes KL little, unless it is very far from g: see most_change().
 *
 * A light component of g may be all that g has where f has mass, and then it decides the KL. But
 * where f is at most M times the other components of g, a total weight w lowers KL by at most M w,
 * since log(1 + u) <= u. So g's light components are evaluated at the other points only. */
#include "divergence/kl/light.h"

#include "base/memory.h"
#include "divergence/pair/costs.h"

/* Below this M, too many points would need them. It also covers what their draws would have added
 * to the balanced form, at most w (2 - log w). */
static const double LEAST_RATIO = 50;

/* The light components, or the others. */
static gmmkl_status pick(gmmkl_context *ctx, const gk_mixture *m, const bool *light, bool wanted,
                         const gk_side **side) {
  gk_mixture part;
  GK_TRY(gk_copy_components(ctx, m, &part));
  for (size_t c = 0; c < m->k; c++) part.weights[c] *= light[c] == wanted;
  return gk_side_new(ctx, &part, side);
}

static gmmkl_status lighten_g(gmmkl_context *ctx, double budget, bool *light, gk_pair *pair,
                              double *bias) {
  const gk_mixture *g = &pair->g->mixture;
  double total = 0;
  for (size_t b = 0; b < g->k; b++) {
    light[b] = g->weights[b] * LEAST_RATIO * (double)g->k < budget;
    total += light[b] ? g->weights[b] : 0;
  }
  if (total == 0) return GMMKL_OK;
  const gk_side *rest = NULL;
  GK_TRY(pick(ctx, g, light, true, &rest));
  GK_TRY(pick(ctx, g, light, false, &pair->g));
  pair->rest = &rest->mixture;
  pair->rest_above = log(budget) - log(total);
  *bias += budget;
  return GMMKL_OK;
}

/* Under f_a, the mean of log(f/g) lies between log p_a and K(a,b) - log q_b. Dropping a also lowers
 * the other components' terms by at most p_a, and the balanced form takes p_a off. */
static double most_change(const gk_pair *pair, size_t a, gk_partner partner) {
  const double above = partner.kl - pair->g->log_weights[partner.component];
  return pair->f->mixture.weights[a] * (fmax(above, -pair->f->log_weights[a]) + 2);
}

static gmmkl_status lighten_f(gmmkl_context *ctx, double budget, bool *light, gk_pair *pair,
                              double *bias) {
  const gk_mixture *f = &pair->f->mixture;
  const double each = budget / (double)f->k;
  const gk_partner *partners = NULL;
  double total = 0;
  for (size_t a = 0; a < f->k; a++) {
    if (f->weights[a] >= each) continue;
    if (!partners) GK_TRY(gk_find_partners(ctx, pair->f, pair->g, &partners));
    const double change = most_change(pair, a, partners[a]);
    light[a] = change < each;
    total += light[a] ? change : 0;
  }
  *bias += total;
  return total > 0 ? pick(ctx, f, light, false, &pair->f) : GMMKL_OK;
}

gmmkl_status gk_lighten(gmmkl_context *ctx, double budget, gk_pair *pair, double *bias) {
  const size_t k = pair->f->mixture.k;
  bool *light = GK_NEW(ctx, bool, k + pair->g->mixture.k);
  GK_TRY(ctx->status);
  *bias = 0;
  /* A budget below 1 always leaves the heaviest components. */
  GK_TRY(lighten_g(ctx, fmin(budget, 1) / 2, light + k, pair, bias));
  return lighten_f(ctx, fmin(budget, 1) / 2, light, pair, bias);
}
