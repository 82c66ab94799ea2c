/* With N, s and Q a component's sums of r, r z and r z z' about its old mean, the mean moves by
 * s / N and the covariance is Q / N - (s / N)(s / N)'. */
#include "fit/family/mstep.h"

#include <string.h>

#include "fit/family/floors.h"
#include "linalg/linalg.h"

/* Below this count the sums have underflowed, and the component stays where it is. */
static const double LEAST_COUNT = 1e-250;

/* After a jump of a million sds the subtraction leaves only noise. Erring wide loses no rows, and
 * the next step is exact. */
static double variance_after_shift(double mean_square, double shift) {
  const double variance = mean_square - shift * shift, noise = 1e-13 * shift * shift;
  return variance > noise ? variance : noise;
}

static void update_covariance(const gk_statistics *sums, size_t c, bool centred,
                              const gk_mixture *next) {
  const size_t d = next->d;
  const double *first = sums->first + c * sums->stride, *second = sums->second + c * sums->cells;
  const double scale = 1 / sums->counts[c], moving = centred ? 0 : scale;
  double *covariance = gk_covariance(next, c);
  for (size_t i = 0; i < d; i++) {
    const double shift = first[i] * moving,
                 *row = next->diagonal ? second : second + i * sums->stride;
    covariance[gk_variance_at(next, i)] = variance_after_shift(row[i] * scale, shift);
    for (size_t j = 0; !next->diagonal && j < i; j++)
      covariance[i * d + j] = covariance[j * d + i] = row[j] * scale - shift * (first[j] * moving);
  }
}

/* Leaves the average in the first component. */
static void pool_covariances(const gk_statistics *sums, const gk_mixture *m) {
  const double total = gk_total_count(sums);
  for (size_t i = 0; i < m->cells; i++) m->covariances[i] *= sums->counts[0] / total;
  for (size_t c = 1; c < m->k; c++)
    gk_add_scaled(m->covariances, sums->counts[c] / total, gk_covariance(m, c), m->cells);
}

static void make_spherical(double *variances, size_t d, const double *floors) {
  double mean = 0;
  for (size_t j = 0; j < d; j++) mean += variances[j] / (double)d;
  for (size_t j = 0; j < d; j++) mean = mean > floors[j] ? mean : floors[j];
  for (size_t j = 0; j < d; j++) variances[j] = mean;
}

static void copy_covariance(const gk_mixture *to, size_t c, const gk_mixture *from, size_t source) {
  memcpy(gk_covariance(to, c), gk_covariance(from, source), to->cells * sizeof(double));
  memcpy(gk_factor(to, c), gk_factor(from, source), to->cells * sizeof(double));
  memcpy(gk_whitener(to, c), gk_whitener(from, source), to->cells * sizeof(double));
  to->log_dets[c] = from->log_dets[source];
  gk_set_peak(to, c);
}

gmmkl_status gk_settle(gmmkl_context *ctx, const gk_rules *rules, const gk_mixture *m) {
  for (size_t c = 0; c < m->k; c++) {
    if (rules->fixed.covariances) {
      gk_factorise(ctx, m, c);
    } else if (rules->family.shared && c > 0) {
      copy_covariance(m, c, m, 0);
    } else {
      if (rules->family.shape == GK_SPHERICAL)
        make_spherical(gk_covariance(m, c), m->d, rules->floors);
      GK_TRY(gk_apply_floors(ctx, m, c, rules->floors));
    }
  }
  return ctx->status;
}

gmmkl_status gk_maximise(gmmkl_context *ctx, const gk_rules *rules, const gk_statistics *sums,
                         const gk_mixture *previous, const gk_mixture *next) {
  const gk_fixed fixed = rules->fixed;
  const double total = gk_total_count(sums);
  for (size_t c = 0; c < next->k; c++) {
    const double count = sums->counts[c], *first = sums->first + c * sums->stride;
    const bool stays = !(count > LEAST_COUNT * total && count > 1e-305);
    next->weights[c] = fixed.weights ? previous->weights[c] : count / total;
    for (size_t j = 0; j < next->d; j++)
      gk_mean(next, c)[j] = gk_mean(previous, c)[j] + (stays || fixed.means ? 0 : first[j] / count);
    if (stays || fixed.covariances) {
      copy_covariance(next, c, previous, c);
      continue;
    }
    update_covariance(sums, c, fixed.means, next);
    for (size_t j = 0; j < next->d; j++)
      gk_covariance(next, c)[gk_variance_at(next, j)] += rules->ridge;
  }
  if (fixed.covariances) return GMMKL_OK;
  if (rules->family.shared) pool_covariances(sums, next);
  return gk_settle(ctx, rules, next);
}

double gk_free_parameters(const gk_rules *rules, size_t d) {
  const size_t k = rules->family.k, per_covariance[] = {d * (d + 1) / 2, d, 1};
  const size_t covariances = (rules->family.shared ? 1 : k) * per_covariance[rules->family.shape];
  return (double)((rules->fixed.weights ? 0 : k - 1) + (rules->fixed.means ? 0 : k * d) +
                  (rules->fixed.covariances ? 0 : covariances));
}
