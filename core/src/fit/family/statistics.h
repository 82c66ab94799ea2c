/* EM's sufficient statistics. Sums are taken about the means of the model that weighed the rows, so
 * those of two pieces simply add, and a large offset costs no digits. */
#ifndef GK_STATISTICS_H
#define GK_STATISTICS_H

#include "kernels/kernels.h"
#include "model/mixture.h"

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
void gk_statistics_clear(gk_statistics *sums);
void gk_statistics_add(gk_statistics *sums, double factor, const double *numbers);

/* Of the Gaussians, and of all the rows. */
double gk_gaussian_count(const gk_statistics *sums);
double gk_total_count(const gk_statistics *sums);

#endif
