#include "divergence/kl/forms.h"

#include "base/memory.h"
#include "divergence/integrate/error_floor.h"
#include "divergence/integrate/integrate.h"
#include "divergence/pair/costs.h"

/* With u = delta / 2, h is u tanh u + (u - tanh u), whose series keeps the digits near 0. */
void gk_balanced_kl(gk_block_space *space, size_t rows, double *out) {
  const double *delta = space->delta;
  for (size_t i = 0; i < rows; i++) out[i] = -fabs(delta[i]);
  gk_kernels()->exp(out, rows, out);
  for (size_t i = 0; i < rows; i++) {
    const double u = delta[i] / 2, e = out[i], square = u * u;
    if (square < 1e-5) {
      const double shortfall = u * square * (1.0 / 3 - square * (2.0 / 15));
      out[i] = u * (u - shortfall) + shortfall;
    } else {
      out[i] = ((u + fabs(u)) + e * (u - fabs(u)) - copysign(1 - e, u)) / (1 + e);
    }
  }
}

static void take_out(const double *restrict share, const double *restrict own,
                     const double *restrict other, size_t rows, double *restrict y) {
  for (size_t tile = 0; tile < rows; tile += GK_TILE)
    for (size_t i = 0; i < GK_TILE; i++)
      y[tile + i] -= share[tile + i] * (own[tile + i] - other[tile + i]);
}

static void paired(gk_block_space *space, size_t rows, double *y) {
  const gk_partner *partners = space->pair->partners;
  const gk_near_terms *f = &space->f;
  const double *shares = gk_block_posteriors(space, f, NULL, rows);
  double spare[GK_BLOCK];
  gk_log_ratio(space, rows, y);
  for (size_t place = 0; place < f->count; place++) {
    const size_t term = f->mixture->k + partners[f->components[place]].component;
    take_out(shares + place * GK_BLOCK, f->columns + place * GK_BLOCK,
             gk_term_column(space, term, rows, spare), rows, y);
  }
}

void gk_posterior_entropy(gk_block_space *space, size_t rows, double *y) {
  const gk_near_terms *f = &space->f;
  const double *shares = gk_block_posteriors(space, f, NULL, rows);
  gk_zero(y, rows);
  for (size_t at = 0; at < f->count * GK_BLOCK; at += GK_BLOCK)
    take_out(shares + at, f->columns + at, f->log_total, rows, y);
}

/* Gives each component a of f a partner b in g. With l_a = log(p_a f_a / q_b g_b) and f's
 * posteriors r, the mean of sum_a r_a l_a under f is known: sum_a p_a (log(p_a / q_b) + K(a,b)).
 * What is left of log(f/g) is, for a one-to-one pairing, minus the KL between the two mixtures'
 * posteriors. That is 0 wherever both are sure of the component. */
static gmmkl_status pair_up(gmmkl_context *ctx, gk_pair *pair, gk_integral *integral) {
  const gk_side *f = pair->f, *g = pair->g;
  bool *taken = GK_NEW(ctx, bool, g->mixture.k);
  bool one_to_one = f->mixture.k == g->mixture.k;
  GK_TRY(gk_integral_new(ctx, pair, GK_DIRECT, paired, integral));
  GK_TRY(gk_find_partners(ctx, f, g, &pair->partners));
  for (size_t a = 0; a < f->mixture.k; a++) {
    const size_t b = pair->partners[a].component;
    const double kl = pair->partners[a].kl, odds = f->log_weights[a] - g->log_weights[b];
    integral->known += f->mixture.weights[a] * (odds + kl);
    /* y strays about as far as an l_a does, whose variance is about 2 K. */
    integral->depth = fmax(integral->depth, fabs(odds) + kl + sqrt(2 * kl));
    one_to_one = one_to_one && !taken[b];
    taken[b] = true;
  }
  if (!one_to_one) integral->depth += gk_deepest_spike();
  return GMMKL_OK;
}

gmmkl_status gk_integrate_kl(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  gk_integral balanced, direct, by_pairs;
  gk_pair partnered = *pair;
  GK_TRY(gk_integral_new(ctx, pair, GK_BALANCED, gk_balanced_kl, &balanced));
  if (pair->f->mixture.d > 1) {
    GK_TRY(gk_integral_new(ctx, pair, GK_DIRECT, gk_log_ratio, &direct));
    GK_TRY(pair_up(ctx, &partnered, &by_pairs));
    balanced.shortcut = &by_pairs;
    balanced.rival = &direct;
  }
  return gk_integrate(ctx, &balanced, out);
}
