#include "fit/family/objective.h"

#include <math.h>

#include "linalg/linalg.h"

static double shrinkage(const gk_mixture *m) { return pow((double)m->k, -2 / (double)m->d); }

static void blend(double *covariance, double share, const double *other, size_t cells) {
  for (size_t at = 0; at < cells; at++)
    covariance[at] = (1 - share) * covariance[at] + (other ? share * other[at] : 0);
}

static void add_centred_rows(const gk_mixture *centre, gk_mixture *m, size_t c, bool moves_mean,
                             double share) {
  double *mean = gk_mean(m, c), *covariance = gk_covariance(m, c);
  const double *other = gk_mean(centre, c), between = moves_mean ? share * (1 - share) : share;
  blend(covariance, share, gk_covariance(centre, c), m->cells);
  for (size_t i = 0; i < m->d; i++)
    for (size_t j = m->diagonal ? i : 0; j < (m->diagonal ? i + 1 : m->d); j++)
      *covariance++ += between * ((other[i] - mean[i]) * (other[j] - mean[j]));
  for (size_t j = 0; moves_mean && j < m->d; j++) mean[j] += share * (other[j] - mean[j]);
}

void gk_add_prior_rows(const gk_objective *objective, gk_mixture *m, size_t c, bool moves_mean,
                       double *count) {
  double *covariance = gk_covariance(m, c);
  const double rows = objective->prior_rows, borrowed = gk_borrowed_by(objective, c);
  *count += rows;
  if (rows > 0 && objective->centre) {
    add_centred_rows(objective->centre, m, c, moves_mean, rows / *count);
  } else if (rows > 0) {
    const double share = rows / *count, factor = share * shrinkage(m);
    blend(covariance, share, NULL, m->cells);
    for (size_t j = 0; j < m->d; j++)
      covariance[gk_variance_at(m, j)] += factor * objective->variances[j];
  }
  if (borrowed > 0)
    blend(covariance, borrowed / (*count + borrowed), objective->lent + c * m->cells, m->cells);
  for (size_t j = 0; j < m->d; j++) covariance[gk_variance_at(m, j)] += objective->ridge;
}

/* The mean squared distance, in component c's units, of rows about its mean with that spread, which
 * is a matrix or only variances. */
static double mean_square(const gk_mixture *m, size_t c, const double *spread, bool diagonal) {
  const size_t d = m->d;
  const double *whitener = gk_whitener(m, c);
  double squares = 0;
  for (size_t i = 0; i < d; i++)
    for (size_t j = m->diagonal ? i : 0; j <= i; j++) {
      const double w = whitener[m->diagonal ? i : i * d + j];
      squares += w * (diagonal ? w * spread[j] : gk_dot(whitener + i * d, spread + j * d, i + 1));
    }
  return squares;
}

static double squared_distance(const gk_mixture *m, size_t c, const double *point) {
  double squares = 0;
  for (size_t i = 0; i < m->d; i++) {
    double offset = 0;
    for (size_t j = m->diagonal ? i : 0; j <= i; j++)
      offset += gk_whitener(m, c)[m->diagonal ? i : i * m->d + j] * (point[j] - gk_mean(m, c)[j]);
    squares += offset * offset;
  }
  return squares;
}

static double prior_distance(const gk_objective *objective, const gk_mixture *m, size_t c) {
  const gk_mixture *centre = objective->centre;
  if (!centre) return shrinkage(m) * mean_square(m, c, objective->variances, true);
  return mean_square(m, c, gk_covariance(centre, c), m->diagonal) +
         squared_distance(m, c, gk_mean(centre, c));
}

double gk_log_prior(const gk_objective *objective, const gk_mixture *m) {
  double sum = 0;
  for (size_t c = 0; c < m->k; c++) {
    const double borrowed = gk_borrowed_by(objective, c);
    if (objective->prior_rows > 0)
      sum += objective->prior_rows * (m->log_peaks[c] - 0.5 * prior_distance(objective, m, c));
    if (borrowed > 0)
      sum -= 0.5 * borrowed *
             (m->log_dets[c] + mean_square(m, c, objective->lent + c * m->cells, m->diagonal));
  }
  return sum;
}
