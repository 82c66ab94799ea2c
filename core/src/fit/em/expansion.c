#include "fit/em/expansion.h"

#include <math.h>

#include "base/memory.h"
#include "linalg/linalg.h"

/* Measured: with fewer components the monomials cost more than they save, with more monomials a
 * block of them leaves the second cache, and with fewer rows the coefficients cost too much. */
enum {
  LEAST_COMPONENTS = 16,
  LEAST_VARIABLES = 6,
  MOST_MONOMIALS = 240,
  LEAST_ROWS = 4 * GK_BLOCK
};

gmmkl_status gk_expansion_new(gmmkl_context *ctx, const gk_mixture *shape, size_t rows,
                              gk_expansion **expansion) {
  const size_t k = shape->k, d = shape->d, varying = d + (shape->diagonal ? d : d * (d + 1) / 2),
               size = 3 * gk_ceil_div(1 + varying, 3);
  *expansion = NULL;
  if (k < LEAST_COMPONENTS || d < LEAST_VARIABLES || size > MOST_MONOMIALS || rows < LEAST_ROWS)
    return GMMKL_OK;
  gk_expansion *made = *expansion = GK_NEW(ctx, gk_expansion, 1);
  GK_TRY(ctx->status);
  made->varying = varying;
  made->size = size;
  made->constants = GK_NEW(ctx, double, k);
  made->left_out = GK_NEW(ctx, bool, k);
  made->origin = GK_NEW(ctx, double, d);
  made->coefficients = GK_NEW(ctx, double, k * varying);
  made->steepest = GK_NEW(ctx, double, d);
  made->precision = GK_NEW(ctx, double, shape->cells);
  return ctx->status;
}

/* The squared distance from the origin of a typical row of component c, with every sign against it.
 */
static double cancelled(const gk_expansion *expansion, size_t c) {
  const gk_mixture *m = expansion->m;
  double reach[MOST_MONOMIALS], squares = 0;
  for (size_t i = 0; i < m->d; i++) {
    reach[i] = fabs(gk_mean(m, c)[i] - expansion->origin[i]) + sqrt(*gk_variance(m, c, i));
    double y = 0;
    for (size_t j = m->diagonal ? i : 0; j <= i; j++)
      y += fabs(gk_whitener(m, c)[m->diagonal ? i : i * m->d + j]) * reach[j];
    squares += y * y;
  }
  return squares;
}

/* With e the mean less the origin: peak - e'Pe / 2 + (Pe)'z - z'Pz / 2. */
static void write_coefficients(gmmkl_context *ctx, gk_expansion *expansion, size_t c) {
  const gk_mixture *m = expansion->m;
  const size_t d = m->d;
  const double *whitener = gk_whitener(m, c);
  double *linear = expansion->coefficients + c * expansion->varying, *next = linear + d,
         *precision = expansion->precision, e[MOST_MONOMIALS];
  for (size_t i = 0; i < d; i++) e[i] = gk_mean(m, c)[i] - expansion->origin[i];
  if (!m->diagonal) gk_gram_of_lower(ctx, whitener, d, precision);
  for (size_t i = 0; i < d; i++) {
    const double own = m->diagonal ? whitener[i] * whitener[i] : precision[i * (d + 1)];
    linear[i] = m->diagonal ? own * e[i] : gk_dot(precision + i * d, e, d);
    for (size_t j = 0; !m->diagonal && j < i; j++) *next++ = -precision[i * d + j];
    *next++ = -0.5 * own;
    if (own > expansion->steepest[i]) expansion->steepest[i] = own;
  }
  expansion->constants[c] = m->log_peaks[c] - 0.5 * gk_dot(linear, e, d);
}

gmmkl_status gk_expand(gmmkl_context *ctx, gk_expansion *expansion, const gk_mixture *m) {
  expansion->m = m;
  gk_zero(expansion->origin, m->d);
  gk_zero(expansion->steepest, m->d);
  gk_zero(expansion->coefficients, m->k * expansion->varying);
  for (size_t c = 0; c < m->k; c++)
    gk_add_scaled(expansion->origin, m->weights[c], gk_mean(m, c), m->d);
  size_t left_out = 0;
  for (size_t c = 0; c < m->k; c++) {
    left_out += expansion->left_out[c] = !(cancelled(expansion, c) <= GK_MOST_CANCELLED);
    if (!expansion->left_out[c]) write_coefficients(ctx, expansion, c);
  }
  expansion->usable = 4 * left_out <= m->k;
  return ctx->status;
}

bool gk_write_monomials(const gk_expansion *expansion, const double *x, size_t rows,
                        double *monomials) {
  const gk_mixture *m = expansion->m;
  gk_kernels()->monomials(x, m->d, rows, expansion->origin, m->diagonal, monomials);
  double bound = 0;
  for (size_t j = 0; j < m->d; j++) {
    const double *z = monomials + (1 + j) * GK_BLOCK;
    bound += expansion->steepest[j] * gk_dot(z, z, rows);
  }
  return (double)m->d * bound < -1e-20 * GK_LOWEST_LOG;
}

gmmkl_status gk_expanded_terms(gmmkl_context *ctx, const gk_expansion *expansion, const double *x,
                               const double *monomials, size_t rows, double *scratch,
                               double *terms) {
  const gk_mixture *m = expansion->m;
  gk_kernels()->add_product(&(gk_product){terms, GK_BLOCK, m->k, rows, expansion->varying, 1,
                                          gk_matrix(expansion->coefficients, expansion->varying),
                                          gk_matrix(monomials + GK_BLOCK, GK_BLOCK),
                                          expansion->constants});
  for (size_t c = 0; c < m->k; c++)
    if (expansion->left_out[c])
      gk_log_term(m, c, gk_mean(m, c), m->log_peaks[c], x, rows, scratch, terms + c * GK_BLOCK);
  return gk_poll(ctx, (double)(rows * m->k * (2 * expansion->size + 30)));
}

/* With N, s and Q the sums about the origin, those about the mean are t = s - N e, and
 * Q_ij - e_i s_j - e_j t_i. */
void gk_move_moments(const gk_expansion *expansion, double *moments, gk_statistics *sums) {
  const gk_mixture *m = expansion->m;
  for (size_t c = 0; c < m->k; c++) {
    const double *count = moments + c * expansion->size, *first = count + 1, *next = first + m->d;
    double *second = sums->second + c * sums->cells, e[MOST_MONOMIALS];
    if (expansion->left_out[c]) continue;
    sums->counts[c] += *count;
    for (size_t i = 0; i < m->d; i++) {
      e[i] = gk_mean(m, c)[i] - expansion->origin[i];
      const double moved = first[i] - *count * e[i];
      sums->first[c * sums->stride + i] += moved;
      for (size_t j = m->diagonal ? i : 0; j <= i; j++)
        second[m->diagonal ? i : i * sums->stride + j] += *next++ - e[i] * first[j] - e[j] * moved;
    }
  }
  gk_zero(moments, m->k * expansion->size);
}
