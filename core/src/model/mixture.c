#include "model/mixture.h"

#include <math.h>

#include "base/memory.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"

gmmkl_status gk_check_shape(gmmkl_context *ctx, size_t k, size_t d, bool diagonal) {
  if (k > GMMKL_MAX_COMPONENTS)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "%zu components are too many; the limit is %d", k,
                   GMMKL_MAX_COMPONENTS);
  if (d > (diagonal ? GMMKL_MAX_VARIABLES : GMMKL_MAX_FULL_VARIABLES))
    return gk_fail(ctx, GMMKL_TOO_LARGE,
                   "%zu variables are too many; the limit is %d with full covariances and %d with "
                   "diagonal ones",
                   d, GMMKL_MAX_FULL_VARIABLES, GMMKL_MAX_VARIABLES);
  return gk_check_cells(ctx, "the model's covariances", k, diagonal ? d : d * d);
}

static size_t number_count(const gk_mixture *m) {
  return gk_parameter_count(m) + 2 * m->k * (1 + m->cells) + (m->diagonal ? 0 : m->k * m->d);
}

gmmkl_status gk_mixture_new(gmmkl_context *ctx, size_t k, size_t d, bool diagonal, gk_mixture *m) {
  GK_TRY(gk_check_shape(ctx, k, d, diagonal));
  *m = (gk_mixture){.k = k, .d = d, .diagonal = diagonal, .cells = diagonal ? d : d * d};
  m->weights = GK_NEW(ctx, double, number_count(m));
  GK_TRY(ctx->status);
  m->means = m->weights + k;
  m->covariances = m->means + k * d;
  m->noise = m->covariances + k * m->cells;
  m->noise_box = m->noise + 1;
  m->uniquenesses = m->noise_box + 2 * d;
  m->factors = m->uniquenesses + (diagonal ? 0 : k * d);
  m->whiteners = m->factors + k * m->cells;
  m->log_dets = m->whiteners + k * m->cells;
  m->log_peaks = m->log_dets + k;
  return GMMKL_OK;
}

void gk_mixture_copy(gk_mixture *to, const gk_mixture *from) {
  gk_copy(to->weights, from->weights, number_count(from));
  if (to->axes) *to->axes = NAN;
}

void gk_covariance_copy(gk_mixture *to, size_t c, const gk_mixture *from, size_t source) {
  gk_copy(gk_covariance(to, c), gk_covariance(from, source), to->cells);
  gk_copy(gk_factor(to, c), gk_factor(from, source), to->cells);
  gk_copy(gk_whitener(to, c), gk_whitener(from, source), to->cells);
  if (!to->diagonal)
    gk_copy(to->uniquenesses + c * to->d, from->uniquenesses + source * to->d, to->d);
  to->log_dets[c] = from->log_dets[source];
  gk_set_peak(to, c);
}

void gk_component_copy(gk_mixture *to, size_t c, const gk_mixture *from, size_t source) {
  gk_copy(gk_mean(to, c), gk_mean(from, source), from->d);
  to->weights[c] = from->weights[source];
  gk_covariance_copy(to, c, from, source);
}

gmmkl_status gk_copy_components(gmmkl_context *ctx, const gk_mixture *from, gk_mixture *to) {
  GK_TRY(gk_mixture_new(ctx, from->k, from->d, from->diagonal, to));
  for (size_t c = 0; c < from->k; c++) gk_component_copy(to, c, from, c);
  return GMMKL_OK;
}

void gk_set_peak(gk_mixture *m, size_t c) {
  const double height = -0.5 * (m->log_dets[c] + (double)m->d * GK_LOG_2PI);
  m->log_peaks[c] = m->weights[c] > 0 ? log(m->weights[c]) + height : GK_LOWEST_LOG;
}

void gk_set_noise(gk_mixture *m, double share, const double *box) {
  *m->noise = share;
  if (share > 0) gk_copy(m->noise_box, box, 2 * m->d);
}

bool gk_factorise(gmmkl_context *ctx, gk_mixture *m, size_t c) {
  const double *covariance = gk_covariance(m, c);
  double *factor = gk_factor(m, c), *whitener = gk_whitener(m, c);
  if (m->diagonal) {
    double log_det = 0;
    for (size_t j = 0; j < m->d; j++) {
      if (!(covariance[j] > 0 && covariance[j] < INFINITY)) return false;
      factor[j] = sqrt(covariance[j]);
      whitener[j] = 1 / factor[j];
      log_det += log(covariance[j]);
    }
    m->log_dets[c] = log_det;
  } else {
    if (!gk_cholesky(ctx, covariance, m->d, factor)) return false;
    gk_invert_lower(ctx, factor, m->d, whitener);
    m->log_dets[c] = gk_log_det(factor, m->d);
  }
  gk_set_peak(m, c);
  return gk_poll(ctx, 30 * (double)m->cells) == GMMKL_OK;
}

void gk_drop_empty(gk_mixture *m) {
  size_t kept = 0;
  for (size_t c = 0; c < m->k; c++) {
    if (m->weights[c] == 0) continue;
    if (kept < c) gk_component_copy(m, kept, m, c);
    kept++;
  }
  m->k = kept;
}

gmmkl_status gk_with_storage(gmmkl_context *ctx, const gk_mixture *m, bool diagonal,
                             gk_mixture *result) {
  const gk_mixture from = *m;
  *result = from;
  if (from.diagonal == diagonal) return GMMKL_OK;
  GK_TRY(gk_mixture_new(ctx, from.k, from.d, diagonal, result));
  gk_copy(result->weights, from.weights, from.k);
  gk_copy(result->means, from.means, from.k * from.d);
  gk_set_noise(result, *from.noise, from.noise_box);
  for (size_t c = 0; c < from.k; c++) {
    for (size_t j = 0; j < from.d; j++) *gk_variance(result, c, j) = *gk_variance(&from, c, j);
    if (!gk_factorise(ctx, result, c)) break;
  }
  return ctx->status;
}

void gk_log_term(const gk_mixture *m, size_t c, const double *mean, double offset, const double *x,
                 size_t rows, double *scratch, double *out) {
  if (m->diagonal)
    gk_kernels()->log_gaussian_diagonal(x, m->d, rows, mean, gk_whitener(m, c), offset, out);
  else
    gk_kernels()->log_gaussian_full(x, m->d, rows, mean, gk_whitener(m, c), offset, scratch, out);
}

gmmkl_status gk_log_terms(gmmkl_context *ctx, const gk_mixture *m, const double *x, size_t rows,
                          double *scratch, double *terms) {
  for (size_t c = 0; c < m->k; c++) {
    gk_log_term(m, c, gk_mean(m, c), m->log_peaks[c], x, rows, scratch, terms + c * GK_BLOCK);
    GK_TRY(gk_poll(ctx, (double)(rows * (m->cells + 30))));
  }
  return GMMKL_OK;
}

void gk_noise_term(const gk_mixture *m, const double *x, size_t rows, double *out) {
  double complete = log(*m->noise) - log1p(-*m->noise);
  gk_zero(out, rows);
  for (size_t j = 0; j < m->d; j++) {
    const double log_side = log(m->noise_box[m->d + j] - m->noise_box[j]);
    complete -= log_side;
    for (size_t i = 0; x && i < rows; i++)
      if (isnan(x[j * GK_BLOCK + i])) out[i] += log_side;
  }
  for (size_t i = 0; i < rows; i++) out[i] += complete;
}

double gk_whiten(const gk_mixture *m, size_t c, double *x) {
  const double *whitener = gk_whitener(m, c);
  double sum = 0;
  for (size_t i = m->d; i-- > 0;) {
    x[i] = m->diagonal ? whitener[i] * x[i] : gk_dot(whitener + i * m->d, x, i + 1);
    sum += x[i] * x[i];
  }
  return sum;
}

void gk_times_transposed(const gk_mixture *m, const double *lower, const double *x, double *out) {
  for (size_t i = 0; i < m->d; i++) {
    out[i] = lower[gk_variance_at(m, i)] * x[i];
    if (!m->diagonal) gk_add_scaled(out, x[i], lower + i * m->d, i);
  }
}

void gk_map_block(const gk_mixture *m, const double *lower, const double *shift, const double *z,
                  size_t rows, double *out) {
  if (m->diagonal)
    for (size_t j = 0; j < m->d; j++)
      gk_kernels()->affine(z + j * GK_BLOCK, 1, rows, lower + j, shift + j, out + j * GK_BLOCK);
  else
    gk_kernels()->affine(z, m->d, rows, lower, shift, out);
}
