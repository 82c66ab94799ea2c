/* KL = sum_s w_s E_s[h(delta)], over the components s of both mixtures. Fix the standard normal
 * numbers z behind each draw x = m_s + L_s z, and the estimate is a smooth function of the
 * parameters, never negative, and 0 only for equal densities. This is its exact derivative.
 *
 * A parameter moves delta directly, and it moves its own component's draws. Both parts are gathered
 * in the component's standard coordinates, as t for its mean and T for its covariance. With its
 * whitener W, the gradients are then W' t and W' T W. */
#include "divergence/kl/gradient.h"

#include "base/memory.h"
#include "divergence/integrate/integrate.h"
#include "divergence/kl/estimators.h"
#include "divergence/kl/forms.h"
#include "linalg/linalg.h"
#include "model/closed_forms.h"

/* One block's work. Each of the arrays has d columns. */
typedef struct {
  const gk_mixture *of;
  gk_block_space *space;
  size_t rows;
  double *sums;
  double *standard, *weighted; /* the points in a component's coordinates, and times its share */
  double *pull;                /* dh/dx at each point, if the draws move, and otherwise NULL */
} block;

/* Four sums at once, so that none waits for the last. */
static double total_of(const double *x, size_t rows) {
  double sums[4] = {0};
  for (size_t i = 0; i < rows; i += 4)
    for (size_t lane = 0; lane < 4; lane++) sums[lane] += x[i + lane];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* to += factor lower' x, for blocks. */
static void add_transposed(const gk_mixture *m, const double *lower, double factor, const double *x,
                           size_t rows, double *to) {
  for (size_t j = 0; m->diagonal && j < m->d; j++)
    gk_add_scaled(to + j * GK_BLOCK, factor * lower[j], x + j * GK_BLOCK, rows);
  for (size_t j = 0; !m->diagonal && j < m->d; j += GK_TILE)
    gk_kernels()->add_product(&(gk_product){
        to + j * GK_BLOCK, GK_BLOCK, gk_min(GK_TILE, m->d - j), rows, m->d - j, factor,
        gk_transposed(lower + j * (m->d + 1), m->d), gk_matrix(x + j * GK_BLOCK, GK_BLOCK), NULL});
}

/* t += the sum of u, and T += half the sum of u v', in the lower triangle. */
static void add_moments(const block *b, size_t c, const double *u, const double *v) {
  const gk_mixture *m = b->of;
  const gk_part part = gk_part_of(m, b->sums, c);
  for (size_t i = 0; i < m->d; i++) {
    part.mean[i] += total_of(u + i * GK_BLOCK, b->rows);
    for (size_t j = m->diagonal ? i : 0; j <= i; j++)
      part.covariance[m->diagonal ? i : i * m->d + j] +=
          0.5 * gk_dot(u + i * GK_BLOCK, v + j * GK_BLOCK, b->rows);
  }
}

/* A fixed length lets compilers vectorise it at -O2. */
static void multiply_tile(const double *restrict a, const double *restrict b,
                          double *restrict out) {
  for (size_t i = 0; i < GK_TILE; i++) out[i] = a[i] * b[i];
}

/* What component c does to h, where `share` is dh/d(its log term) at each point. */
static void add_component(block *b, const gk_mixture *m, size_t c, const double *share) {
  const gk_points_about *at = &b->space->at;
  double *gap = b->space->scratch;
  (void)gk_mahalanobis(at->source.mixture, at->source.component, m, c, gap);
  gk_map_block(m, gk_whitener(m, c), gap, at->x, b->rows, b->standard);
  for (size_t column = 0; column < m->d * GK_BLOCK; column += GK_BLOCK)
    for (size_t i = 0; i < b->rows; i += GK_TILE)
      multiply_tile(share + i, b->standard + column + i, b->weighted + column + i);
  if (b->pull) add_transposed(m, gk_whitener(m, c), -1, b->weighted, b->rows, b->pull);
  if (m != b->of) return;
  add_moments(b, c, b->weighted, b->standard);
  const double total = total_of(share, b->rows);
  const gk_part part = gk_part_of(m, b->sums, c);
  *part.weight += total / m->weights[c];
  for (size_t j = 0; j < m->d; j++) part.covariance[gk_variance_at(m, j)] -= 0.5 * total;
}

static gmmkl_status add_mixture(gmmkl_context *ctx, block *b, const gk_near_terms *terms,
                                const double *slope) {
  if (terms->mixture != b->of && !b->pull) return GMMKL_OK;
  const double *shares = gk_block_posteriors(b->space, terms, slope, b->rows);
  for (size_t place = 0; place < terms->count; place++) {
    add_component(b, terms->mixture, terms->components[place], shares + place * GK_BLOCK);
    GK_TRY(gk_poll(ctx, (double)(6 * b->rows * terms->mixture->cells)));
  }
  return GMMKL_OK;
}

/* dh/d(delta) = (delta - h) f / (f + g). */
static gmmkl_status add_block(gmmkl_context *ctx, const gk_draw_source *source,
                              gk_block_space *space, size_t rows, const void *data, double *sums) {
  const gk_mixture *of = data;
  const size_t size = of->d * GK_BLOCK;
  double *numbers = GK_NEW(ctx, double, 3 * size), slope[GK_BLOCK] = {0};
  GK_TRY(ctx->status);
  block b = {of, space, rows, sums, numbers, numbers + size, NULL};
  if (source->mixture == of) b.pull = numbers + 2 * size;
  gk_balanced_kl(space, rows, space->y);
  const double value = gk_dot(space->y, space->weights, rows);
  sums[gk_gradient_size(of) - 1] += value;
  for (size_t i = 0; i < rows; i++) slope[i] = fmin(-space->delta[i], -GK_EXP_FLOOR);
  gk_kernels()->exp(slope, rows, slope);
  for (size_t i = 0; i < rows; i++) {
    const double rise = space->delta[i] > GK_EXP_FLOOR ? space->delta[i] - space->y[i] : 0;
    slope[i] = space->weights[i] * rise / (1 + slope[i]);
  }
  GK_TRY(add_mixture(ctx, &b, &space->f, slope));
  for (size_t i = 0; i < rows; i++) slope[i] = -slope[i];
  GK_TRY(add_mixture(ctx, &b, &space->g, slope));
  if (!b.pull) return GMMKL_OK;
  sums[source->component] += value / source->weight;
  gk_zero(b.weighted, size);
  add_transposed(of, gk_factor(of, source->component), 1, b.pull, rows, b.weighted);
  add_moments(&b, source->component, b.weighted, space->z);
  return GMMKL_OK;
}

/* From standard coordinates to the variables'. The weights count as divided by their sum. */
static gmmkl_status unwhiten(gmmkl_context *ctx, const gk_mixture *m, double *slope,
                             double *scratch) {
  const size_t d = m->d;
  const double common = gk_dot(m->weights, slope, m->k);
  for (size_t c = 0; c < m->k; c++) {
    const gk_part part = gk_part_of(m, slope, c);
    const double *whitener = gk_whitener(m, c);
    *part.weight -= common;
    gk_times_transposed(m, whitener, part.mean, scratch);
    gk_copy(part.mean, scratch, m->d);
    if (m->diagonal) {
      for (size_t j = 0; j < m->d; j++) part.covariance[j] /= gk_covariance(m, c)[j];
      continue;
    }
    gk_mirror(part.covariance, m->d);
    GK_TRY(
        gk_multiply(ctx, scratch, d, d, d, gk_matrix(part.covariance, d), gk_matrix(whitener, d)));
    GK_TRY(gk_multiply(ctx, part.covariance, d, d, d, gk_transposed(whitener, d),
                       gk_matrix(scratch, d)));
    gk_mirror(part.covariance, m->d);
  }
  return GMMKL_OK;
}

/* For two Gaussians with precisions P, f's gradients are P_g (m_f - m_g) and (P_g - P_f) / 2. */
static void exact_for_f(const gk_pair *pair, double *scratch, double *slope) {
  const gk_mixture *f = &pair->f->mixture, *g = &pair->g->mixture;
  const gk_part part = gk_part_of(f, slope, 0);
  (void)gk_mahalanobis(f, 0, g, 0, scratch);
  gk_times_transposed(g, g->whiteners, scratch, part.mean);
  for (size_t i = 0, at = 0; i < f->d; i++)
    for (size_t j = f->diagonal ? i : 0; j < (f->diagonal ? i + 1 : f->d); j++)
      part.covariance[at++] =
          0.5 * (gk_entry(g, pair->g->precisions, i, j) - gk_entry(f, pair->f->precisions, i, j));
}

/* In g's standard coordinates, f has the mean u and the factor M. Then t = -u, and
 * T = (I - M M' - u u') / 2. */
static gmmkl_status exact_for_g(gmmkl_context *ctx, const gk_pair *pair, double *scratch,
                                double *slope) {
  const gk_mixture *f = &pair->f->mixture, *g = &pair->g->mixture;
  const gk_part part = gk_part_of(g, slope, 0);
  double *u = part.mean;
  (void)gk_mahalanobis(f, 0, g, 0, u);
  for (size_t i = 0; i < g->d && g->diagonal; i++)
    part.covariance[i] =
        0.5 * (1 - f->covariances[gk_variance_at(f, i)] / g->covariances[i] - u[i] * u[i]);
  for (size_t i = 0; i < g->d && !g->diagonal; i++) {
    double *row = scratch + i * g->d;
    gk_relative_factor_row(f, 0, g, 0, i, row);
    for (size_t j = 0; j <= i; j++)
      part.covariance[i * g->d + j] =
          0.5 * ((i == j) - gk_dot(row, scratch + j * g->d, j + 1) - u[i] * u[j]);
    GK_TRY(gk_poll(ctx, (double)(2 * i * i)));
  }
  for (size_t i = 0; i < g->d; i++) u[i] = -u[i];
  return unwhiten(ctx, g, slope, scratch);
}

gmmkl_status gk_kl_gradient(gmmkl_context *ctx, const gk_pair *pair, const gk_side *of,
                            double *slope, double *errors, size_t *draws) {
  const gk_mixture *m = &of->mixture;
  const size_t size = gk_gradient_size(m);
  double *scratch = GK_NEW(ctx, double, m->cells);
  GK_TRY(ctx->status);
  *draws = 0;
  if (gk_both_gaussian(pair)) {
    gk_outcome kl = {0};
    GK_TRY(gk_kl_upper(ctx, pair, &kl));
    slope[size - 1] = kl.estimate;
    if (of == pair->g) return exact_for_g(ctx, pair, scratch, slope);
    exact_for_f(pair, scratch, slope);
    return GMMKL_OK;
  }
  GK_TRY(gk_check_cells(ctx, "the gradient's replicates", GK_REPLICATES, size));
  double *replicates = GK_NEW(ctx, double, GK_REPLICATES * size);
  gk_integral integral;
  GK_TRY(gk_integral_new(ctx, pair, GK_BALANCED, NULL, &integral));
  GK_TRY(gk_integrate_vector(ctx, &integral, add_block, m, size, replicates, draws));
  for (size_t r = 0; r < GK_REPLICATES; r++)
    GK_TRY(unwhiten(ctx, m, replicates + r * size, scratch));
  return gk_pool_replicates(ctx, replicates, size, slope, errors);
}
