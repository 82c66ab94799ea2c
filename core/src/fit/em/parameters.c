#include "fit/em/parameters.h"

#include <math.h>

#include "kernels/kernels.h"
#include "linalg/linalg.h"

/* For weight w, precision P and steps r and R: w P r for the mean, w P R P / 2 for the covariance.
 */
gmmkl_status gk_gradient_of_step(gmmkl_context *ctx, const gk_mixture *m, double *step,
                                 double *gradient, double *work) {
  const size_t d = m->d;
  const double noise = *m->noise;
  double *precision = work, *product = work + m->cells;
  *gk_noise_of(m, gradient) =
      noise > GK_LEAST_WEIGHT ? *gk_noise_of(m, step) / (noise * (1 - noise)) : 0;
  for (size_t c = 0; c < m->k; c++) {
    const gk_part from = gk_part_of(m, step, c), to = gk_part_of(m, gradient, c);
    const double weight = (1 - noise) * m->weights[c];
    *to.weight = weight > GK_LEAST_WEIGHT ? (1 - noise) * *from.weight / m->weights[c] : 0;
    for (size_t j = 0; m->diagonal && j < d; j++) {
      const double p = gk_whitener(m, c)[j] * gk_whitener(m, c)[j];
      to.mean[j] = weight * p * from.mean[j];
      to.covariance[j] = 0.5 * weight * (p * from.covariance[j]) * p;
    }
    if (m->diagonal) continue;
    gk_gram_of_lower(ctx, gk_whitener(m, c), d, precision);
    GK_TRY(gk_congruence(ctx, precision, from.covariance, d, product, to.covariance));
    for (size_t i = 0; i < d; i++) to.mean[i] = weight * gk_dot(precision + i * d, from.mean, d);
    for (size_t i = 0; i < m->cells; i++) to.covariance[i] *= 0.5 * weight;
  }
  return GMMKL_OK;
}

/* Replaces a change of mean by lower * change, and one of covariance by lower * change * lower'. */
static void transform(const gk_mixture *m, const double *lower, double *mean, double *covariance,
                      double *product) {
  const size_t d = m->d;
  for (size_t i = d; i-- > 0;) {
    mean[i] = m->diagonal ? lower[i] * mean[i] : gk_dot(lower + i * d, mean, i + 1);
    if (m->diagonal) covariance[i] *= lower[i] * lower[i];
    for (size_t j = 0; !m->diagonal && j < d; j++)
      product[i * d + j] = gk_dot(lower + i * d, covariance + j * d, d);
  }
  for (size_t i = 0; !m->diagonal && i < d; i++)
    for (size_t j = 0; j < d; j++)
      covariance[i * d + j] = gk_dot(product + i * d, lower + j * d, d);
}

/* Moves one number from a step to the coordinates, or back. */
static void move(double *change, double *coordinate, double scale, bool back) {
  if (back)
    *change = *coordinate / scale;
  else
    *coordinate = *change * scale;
}

static void convert(const gk_mixture *m, double *step, double *next, double *product, bool back) {
  const size_t d = m->d;
  for (size_t c = 0; c < m->k; c++) {
    const gk_part own = gk_part_of(m, step, c);
    double *mean = own.mean, *covariance = own.covariance;
    const double root = sqrt(m->weights[c]);
    if (!back) transform(m, gk_whitener(m, c), mean, covariance, product);
    move(own.weight, next++, 1 / root, back);
    for (size_t i = 0; i < d; i++) {
      move(mean + i, next++, root, back);
      move(covariance + gk_variance_at(m, i), next++, sqrt(0.5) * root, back);
      for (size_t j = 0; !m->diagonal && j < i; j++)
        move(covariance + i * d + j, next++, root, back);
    }
    if (back && !m->diagonal) gk_mirror(covariance, d);
    if (back) transform(m, gk_factor(m, c), mean, covariance, product);
  }
}

void gk_to_standard(const gk_mixture *m, double *step, double *coordinates, double *work) {
  convert(m, step, coordinates, work, false);
}

void gk_from_standard(const gk_mixture *m, double *coordinates, double *step, double *work) {
  convert(m, step, coordinates, work, true);
}

void gk_whiten_block(const gk_mixture *m, size_t c, const double *x, double *work, double *y) {
  const double *whitener = gk_whitener(m, c), *mean = gk_mean(m, c);
  for (size_t i = 0; i < m->d; i++)
    work[i] = m->diagonal ? -whitener[i] * mean[i] : -gk_dot(whitener + i * m->d, mean, i + 1);
  gk_map_block(m, whitener, work, x, GK_BLOCK, y);
}

void gk_write_score(const gk_mixture *m, const double *y, double scale, double *score) {
  *score++ = scale;
  for (size_t i = 0; i < m->d; i++) {
    const double scaled = scale * y[i * GK_BLOCK];
    *score++ = scaled;
    *score++ = sqrt(0.5) * (scaled * y[i * GK_BLOCK] - scale);
    for (size_t j = 0; !m->diagonal && j < i; j++) *score++ = scaled * y[j * GK_BLOCK];
  }
}
