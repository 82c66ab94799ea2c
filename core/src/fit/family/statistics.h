/* EM's sufficient statistics. Sums are taken about the means of the model that weighed the rows, so
 * those of two pieces simply add, and a large offset costs no digits. */
#ifndef GK_STATISTICS_H
#define GK_STATISTICS_H

#include "kernels/kernels.h"
#include "model/mixture.h"

/* The most that the terms of a squared distance may sum to before they cancel. A log density is
 * then right to about 1e-12, a hundredth of the default tolerance. */
#define GK_MOST_CANCELLED 8192

/* All numbers lie in one array of `size`, from `second`. Each component's are as in gk_sums. */
typedef struct {
  size_t k, stride, cells, size;
  double *second, *first;
  double *counts; /* k, and then the noise's */
  double *loglik;
  double *icl_penalty; /* minus the sum of the log of each row's largest posterior, for ICL */
} gk_statistics;

/* Zeros, shaped for the mixture. */
gmmkl_status gk_statistics_new(gmmkl_context *ctx, const gk_mixture *shape, gk_statistics *sums);

static inline void gk_statistics_clear(gk_statistics *sums) { gk_zero(sums->second, sums->size); }
void gk_statistics_add(gk_statistics *sums, double factor, const double *numbers);

/* Of the Gaussians, and of all the rows. */
static inline double gk_gaussian_count(const gk_statistics *sums) {
  return gk_sum(sums->counts, sums->k);
}
static inline double gk_total_count(const gk_statistics *sums) {
  return gk_sum(sums->counts, sums->k + 1);
}

#endif
