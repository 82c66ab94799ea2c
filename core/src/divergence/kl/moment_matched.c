/* The KL between the two Gaussians that have the mixtures' means and covariances.
 *
 * A mixture's covariance is W + sum_a u_a u_a', where W is its components' mean covariance and
 * u_a = sqrt(p_a) (m_a - mean). The two parts are kept apart: added up, the second would swamp the
 * first when components lie far from each other. Means are taken from f's first one. */
#include <math.h>

#include "base/memory.h"
#include "divergence/kl/estimators.h"
#include "linalg/linalg.h"
#include "model/closed_forms.h"

typedef struct {
  size_t k, d;
  double *mean, *within;
  double *spokes; /* the u_a */
} moments;

static gmmkl_status take_moments(gmmkl_context *ctx, const gk_mixture *m, const double *origin,
                                 moments *out) {
  const size_t d = m->d;
  *out = (moments){.k = m->k, .d = d};
  out->mean = GK_NEW(ctx, double, d);
  out->within = GK_NEW(ctx, double, m->cells);
  out->spokes = GK_NEW(ctx, double, m->k * d);
  GK_TRY(ctx->status);
  for (size_t c = 0; c < m->k; c++) {
    for (size_t j = 0; j < d; j++) out->spokes[c * d + j] = gk_mean(m, c)[j] - origin[j];
    gk_add_scaled(out->mean, m->weights[c], out->spokes + c * d, d);
    gk_add_scaled(out->within, m->weights[c], gk_covariance(m, c), m->cells);
  }
  for (size_t c = 0; c < m->k; c++)
    for (size_t j = 0; j < d; j++)
      out->spokes[c * d + j] = sqrt(m->weights[c]) * (out->spokes[c * d + j] - out->mean[j]);
  return GMMKL_OK;
}

static gmmkl_status as_gaussian(gmmkl_context *ctx, const gk_mixture *m, moments *parts,
                                gk_mixture *one) {
  const size_t d = m->d;
  GK_TRY(gk_mixture_new(ctx, 1, d, false, one));
  gk_copy(one->means, parts->mean, d);
  for (size_t i = 0; i < m->cells; i++)
    one->covariances[m->diagonal ? i * (d + 1) : i] = parts->within[i];
  if (!gk_cholesky(ctx, one->covariances, d, one->factors)) return gk_fail_singular(ctx);
  for (size_t c = 0; c < m->k; c++) {
    /* Rotating u into the factor adds u u' to the covariance. */
    for (size_t j = 0; j < d; j++)
      gk_rotate_away(one->factors + j * (d + 1), d, parts->spokes + c * d + j, 1, d - j);
    GK_TRY(gk_poll(ctx, 10 * (double)(d * d)));
  }
  gk_invert_lower(ctx, one->factors, d, one->whiteners);
  return ctx->status;
}

/* For a diagonal W. With V = W^(-1/2) [u_1 ... u_k], the columns of [V; I] are made orthonormal.
 * What they leave of [x; 0] has the squared length x' (I + V V')^-1 x. */
typedef struct {
  size_t count, length;
  double *columns;
  double log_det; /* of the whole covariance */
} basis;

static double project_out(const basis *q, double *x) {
  return gk_project_out(q->columns, q->count, q->length, x);
}

static double *standardised(const moments *by, const double *x, double *out) {
  for (size_t j = 0; j < by->d; j++) out[j] = x[j] / sqrt(by->within[j]);
  gk_zero(out + by->d, by->k);
  return out;
}

static gmmkl_status find_basis(gmmkl_context *ctx, moments *m, basis *q) {
  *q = (basis){0, m->d + m->k, GK_NEW(ctx, double, (m->k + 1) * (m->d + m->k)), 0};
  GK_TRY(ctx->status);
  for (size_t j = 0; j < m->d; j++) q->log_det += log(m->within[j]);
  for (; q->count < m->k; q->count++) {
    double *column =
        standardised(m, m->spokes + q->count * m->d, q->columns + q->count * q->length);
    column[m->d + q->count] = 1;
    (void)project_out(q, column); /* twice, for orthogonality to rounding */
    const double square = project_out(q, column);
    q->log_det += log(square);
    for (size_t j = 0; j < q->length; j++) column[j] /= sqrt(square);
    GK_TRY(gk_poll(ctx, 8 * (double)(q->count * q->length)));
  }
  return GMMKL_OK;
}

/* In k^2 d operations, where the dense form would take d^3. */
static gmmkl_status low_rank_kl(gmmkl_context *ctx, moments *f, moments *g, double *kl) {
  basis of_f, of_g;
  GK_TRY(find_basis(ctx, f, &of_f));
  GK_TRY(find_basis(ctx, g, &of_g));
  double *spare = of_g.columns + g->k * of_g.length, sum = of_g.log_det - of_f.log_det;
  for (size_t j = 0; j < f->d; j++) {
    double left = 1;
    for (size_t c = 0; c < g->k; c++) left -= pow(of_g.columns[c * of_g.length + j], 2);
    sum += f->within[j] / g->within[j] * left - 1;
    spare[j] = f->mean[j] - g->mean[j];
  }
  sum += project_out(&of_g, standardised(g, spare, spare));
  for (size_t c = 0; c < f->k; c++) {
    sum += project_out(&of_g, standardised(g, f->spokes + c * f->d, spare));
    GK_TRY(gk_poll(ctx, 4 * (double)(g->k * of_g.length)));
  }
  *kl = fmax(0, 0.5 * sum);
  return GMMKL_OK;
}

gmmkl_status gk_kl_gaussian(gmmkl_context *ctx, const gk_pair *pair, gk_outcome *out) {
  const gk_mixture *f = &pair->f->mixture, *g = &pair->g->mixture;
  moments of_f, of_g;
  GK_TRY(take_moments(ctx, f, f->means, &of_f));
  GK_TRY(take_moments(ctx, g, f->means, &of_g));
  if (f->diagonal && g->diagonal && f->d > f->k + g->k)
    return low_rank_kl(ctx, &of_f, &of_g, &out->estimate);
  gk_mixture one_f, one_g;
  GK_TRY(as_gaussian(ctx, f, &of_f, &one_f));
  GK_TRY(as_gaussian(ctx, g, &of_g, &one_g));
  out->estimate = gk_gaussian_kl(ctx, &one_f, 0, &one_g, 0, of_f.mean);
  return ctx->status;
}
