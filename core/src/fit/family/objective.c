#include "fit/family/objective.h"

#include "linalg/linalg.h"

void gk_add_beliefs(const gk_objective *objective, const gk_mixture *m, size_t c, bool moves_mean,
                    double *count) {
  double *mean = gk_mean(m, c), *covariance = gk_covariance(m, c);
  if (objective->prior_rows > 0) {
    const double *centre = gk_mean(objective->centre, c),
                 *spread = gk_covariance(objective->centre, c);
    *count += objective->prior_rows;
    const double share = objective->prior_rows / *count,
                 between = moves_mean ? share * (1 - share) : share;
    for (size_t at = 0; at < m->cells; at++) {
      const size_t i = m->diagonal ? at : at / m->d, j = at % m->d;
      covariance[at] = (1 - share) * covariance[at] + share * spread[at] +
                       between * ((centre[i] - mean[i]) * (centre[j] - mean[j]));
    }
    for (size_t j = 0; moves_mean && j < m->d; j++) mean[j] += share * (centre[j] - mean[j]);
  }
  for (size_t j = 0; j < m->d; j++) covariance[gk_variance_at(m, j)] += objective->ridge;
}

/* The mean squared distance, in component c's units, of rows spread as the centre's. */
static double mean_distance(const gk_mixture *centre, const gk_mixture *m, size_t c) {
  const size_t d = m->d;
  const double *whitener = gk_whitener(m, c), *spread = gk_covariance(centre, c);
  double squares = 0;
  for (size_t i = 0; i < d; i++) {
    double offset = 0;
    for (size_t j = m->diagonal ? i : 0; j <= i; j++) {
      const double w = whitener[m->diagonal ? i : i * d + j];
      offset += w * (gk_mean(centre, c)[j] - gk_mean(m, c)[j]);
      squares +=
          w * (m->diagonal ? w * spread[i] : gk_dot(whitener + i * d, spread + j * d, i + 1));
    }
    squares += offset * offset;
  }
  return squares;
}

double gk_log_prior(const gk_objective *objective, const gk_mixture *m) {
  double sum = 0;
  for (size_t c = 0; objective->prior_rows > 0 && c < m->k; c++)
    sum += m->log_peaks[c] - 0.5 * mean_distance(objective->centre, m, c);
  return objective->prior_rows * sum;
}
