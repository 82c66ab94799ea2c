/* Hershey and Olsen's variational upper bound: the least value of
 *
 *   sum_ab phi_ab [ log(phi_ab / psi_ab) + K(a,b) ]
 *
 * where phi's rows sum to p and psi's columns to q. With r_ab = psi_ab / p_a, the best phi leaves
 * -sum_a p_a log s_a, for s_a = sum_b r_ab exp(-K(a,b)). Every iterate is an upper bound. */
#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "divergence/kl/estimators.h"
#include "divergence/pair/costs.h"
#include "linalg/linalg.h"

enum { FEWEST_STEPS = 20, MOST_STEPS = 2000, MOST_UPDATES = 100000000 };
static const double NEGLIGIBLE = 1e-150; /* dropping a term only raises the bound */

typedef struct {
  const gk_mixture *f, *g;
  double *likeness; /* exp(-K), with each row scaled to a largest entry of 1 */
  double *shares;   /* r times that */
  double *columns, *slopes;
  double offset; /* what the scaling took out of the bound */
} problem;

static gmmkl_status set_up(gmmkl_context *ctx, const gk_pair *pair, problem *p) {
  const gk_mixture *f = &pair->f->mixture, *g = &pair->g->mixture;
  *p = (problem){.f = f, .g = g, .shares = GK_NEW(ctx, double, (f->k + 2) * g->k)};
  GK_TRY(ctx->status);
  GK_TRY(gk_cost_matrix(ctx, GK_COST_KL, pair->f, pair->g, &p->likeness));
  p->columns = p->shares + f->k * g->k;
  p->slopes = p->columns + g->k;
  for (size_t a = 0; a < f->k; a++) {
    double *row = p->likeness + a * g->k;
    const double least = fmin(DBL_MAX, gk_least(row, g->k));
    p->offset += f->weights[a] * least;
    for (size_t b = 0; b < g->k; b++) {
      row[b] = least - row[b] > log(NEGLIGIBLE) ? exp(least - row[b]) : 0;
      p->shares[a * g->k + b] = g->weights[b] * row[b];
    }
    GK_TRY(gk_poll(ctx, 50 * (double)g->k));
  }
  return GMMKL_OK;
}

/* Turns the shares into phi_ab / p_a, and returns the bound. Also gathers phi's column sums, and
 * each column's steepest slope. */
static double update_phi(gmmkl_context *ctx, problem *p) {
  const size_t k = p->g->k;
  double bound = p->offset;
  for (size_t b = 0; b < k; b++) p->columns[b] = p->slopes[b] = 0;
  for (size_t a = 0; a < p->f->k && gk_poll(ctx, 20 * (double)k) == GMMKL_OK; a++) {
    double *row = p->shares + a * k, sum = DBL_MIN;
    for (size_t b = 0; b < k; b++) sum += row[b];
    bound -= p->f->weights[a] * log(sum);
    const double scale = 1 / sum;
    for (size_t b = 0; b < k; b++) {
      row[b] = row[b] * scale > NEGLIGIBLE ? row[b] * scale : 0;
      p->columns[b] += p->f->weights[a] * row[b];
      const double slope = p->likeness[a * k + b] * scale;
      if (slope > p->slopes[b]) p->slopes[b] = slope;
    }
  }
  return bound;
}

static void update_psi(problem *p) {
  const size_t k = p->g->k;
  for (size_t b = 0; b < k; b++) p->columns[b] = p->g->weights[b] / (p->columns[b] + DBL_MIN);
  for (size_t a = 0; a < p->f->k; a++)
    for (size_t b = 0; b < k; b++) p->shares[a * k + b] *= p->likeness[a * k + b] * p->columns[b];
}

gmmkl_status gk_vub(gmmkl_context *ctx, const gk_pair *pair, double enough, double *bound) {
  problem p;
  GK_TRY(set_up(ctx, pair, &p));
  *bound = INFINITY;
  const size_t steps = gk_min(MOST_STEPS, FEWEST_STEPS + MOST_UPDATES / (p.f->k * p.g->k));
  for (size_t step = 0; step < steps; step++) {
    const double value = update_phi(ctx, &p), gain = *bound - value;
    GK_TRY(ctx->status);
    *bound = fmax(0, fmin(*bound, value));
    /* By Jensen's inequality, no psi lowers the value by more than this. */
    const double room = log(gk_dot(p.g->weights, p.slopes, p.g->k));
    if (value - room > enough || fmin(room, 100 * gain) <= 1e-10 * value + DBL_EPSILON) break;
    update_psi(&p);
  }
  return GMMKL_OK;
}

gmmkl_status gk_kl_vub(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  return gk_vub(ctx, pair, INFINITY, &out->estimate);
}
