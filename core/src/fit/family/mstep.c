/* With N, s and Q a component's sums of r, r z and r z z' about its old mean, the mean moves by
 * s / N and the covariance is Q / N - (s / N)(s / N)'. */
#include "fit/family/mstep.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "kernels/normal.h"
#include "linalg/linalg.h"

/* Below this count the sums have underflowed, and the component stays where it is. */
static const double LEAST_COUNT = 1e-250;

/* After a jump of a million sds the subtraction leaves only noise. Erring wide loses no rows, and
 * the next step is exact. */
static double variance_after_shift(double mean_square, double shift) {
  const double variance = mean_square - shift * shift, noise = 1e-13 * shift * shift;
  return variance > noise ? variance : noise;
}

static void update_covariance(const gk_statistics *sums, size_t c, bool centred, gk_mixture *next) {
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

/* A mixture that holds only means has nothing to start from. */
static gmmkl_status project(gmmkl_context *ctx, const gk_rules *rules, const double *shares,
                            const gk_mixture *near, gk_mixture *m) {
  if (near && !(*near->factors > 0)) near = NULL;
  return rules->family->project(ctx, &(gk_projection){m, shares, rules->floors, near,
                                                      rules->family->rule, rules->factors,
                                                      rules->accuracy});
}

gmmkl_status gk_settle_near(gmmkl_context *ctx, const gk_rules *rules, const gk_mixture *near,
                            gk_mixture *m) {
  if (!rules->fixed.covariances) return project(ctx, rules, m->weights, near, m);
  for (size_t c = 0; c < m->k; c++) gk_factorise(ctx, m, c);
  return ctx->status;
}

/* They start at the variances given all other variables, which are a little too large. */
gmmkl_status gk_recover_uniquenesses(gmmkl_context *ctx, const gk_rules *rules, gk_mixture *m) {
  if (rules->factors == 0) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  gk_rules exact = *rules;
  gk_mixture copy;
  exact.accuracy = GK_FOR_RECOVERY;
  GK_TRY(gk_copy_components(ctx, m, &copy));
  for (size_t c = 0; c < m->k; c++) {
    gk_gram_of_lower(ctx, gk_whitener(m, c), m->d, gk_whitener(&copy, c));
    for (size_t j = 0; j < m->d; j++)
      copy.uniquenesses[c * m->d + j] = 1 / gk_whitener(&copy, c)[j * (m->d + 1)];
  }
  GK_TRY(gk_settle_near(ctx, &exact, &copy, &copy));
  gk_copy(m->uniquenesses, copy.uniquenesses, m->k * m->d);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_maximise(gmmkl_context *ctx, const gk_rules *rules, const gk_statistics *sums,
                         const gk_mixture *previous, gk_mixture *next) {
  const gk_fixed fixed = rules->fixed;
  const double rows = gk_total_count(sums),
               total = gk_gaussian_count(sums) + (double)next->k * rules->objective.prior_rows;
  gk_set_noise(next, fmin(sums->counts[next->k] / rows, 1 - DBL_EPSILON), previous->noise_box);
  const gk_mark mark = gk_mark_now(ctx);
  double *counts = GK_NEW(ctx, double, next->k), seen = 0;
  GK_TRY(ctx->status);
  for (size_t c = 0; c < next->k; c++) {
    const double count = counts[c] = sums->counts[c], *first = sums->first + c * sums->stride;
    const bool stays = !(count > LEAST_COUNT * rows && count > 1e-305);
    for (size_t j = 0; j < next->d; j++)
      gk_mean(next, c)[j] = gk_mean(previous, c)[j] + (stays || fixed.means ? 0 : first[j] / count);
    if (stays)
      gk_copy(gk_covariance(next, c), gk_covariance(previous, c), next->cells);
    else
      update_covariance(sums, c, fixed.means, next);
    const double borrowed = gk_borrowed_by(&rules->objective, c);
    if (!stays || rules->objective.prior_rows + borrowed > 0)
      gk_add_prior_rows(&rules->objective, next, c, !fixed.means, counts + c);
    next->weights[c] = fixed.weights || !(total > 0) ? previous->weights[c] : counts[c] / total;
    counts[c] += borrowed;
    seen += counts[c];
    if (fixed.covariances) gk_covariance_copy(next, c, previous, c);
  }
  for (size_t c = 0; c < next->k; c++) counts[c] = seen > 0 ? counts[c] / seen : next->weights[c];
  if (!fixed.covariances) GK_TRY(project(ctx, rules, counts, previous, next));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

void gk_noise_box(size_t d, const double *lowest, const double *highest, const double *floors,
                  double *box) {
  for (size_t j = 0; j < d; j++) {
    const double least = sqrt(exp(GK_LOG_2PI) * floors[j]),
                 margin = fmax(0, least - (highest[j] - lowest[j])) / 2;
    box[j] = lowest[j] - margin;
    box[d + j] = fmax(highest[j] + margin, nextafter(box[j], INFINITY));
  }
}

void gk_admit_noise(const gk_rules *rules, gk_mixture *start) {
  /* Any share will do that lets the first E-step take the rows that no Gaussian explains. */
  const double share = *start->noise > 0 ? *start->noise : 0.1;
  gk_set_noise(start, rules->noise_box ? share : 0, rules->noise_box);
}

/* Noise counts for its share and its volume, as in mclust. */
double gk_free_parameters(const gk_rules *rules, size_t d) {
  const size_t k = rules->k;
  return (double)((rules->noise ? 2 : 0) + (rules->fixed.weights ? 0 : k - 1) +
                  (rules->fixed.means ? 0 : k * d) +
                  (rules->fixed.covariances
                       ? 0
                       : gk_family_parameters(rules->family, k, d, rules->factors)));
}

size_t gk_rows_needed(const gk_rules *rules, size_t d) {
  if (d == 1 || gk_regularises(&rules->objective) || rules->fixed.covariances) return 0;
  return gk_stored_diagonal(rules->family) ? 0 : rules->family->rows_needed(rules->k, d);
}
