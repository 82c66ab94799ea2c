/* Tests of whether samples differ. */
#ifndef GMMKL_TEST_H
#define GMMKL_TEST_H

#include "gmmkl/fit.h"

typedef struct {
  double statistic, p_value, null_median;
  size_t permutations;
  const double *null; /* the statistic of each permutation */
  const char *measure;
  const gmmkl_fit *x_fit, *y_fit;
} gmmkl_test_result;

/* A permutation test that repeats both fits each time. `fit_options` holds k. */
gmmkl_status gmmkl_test(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                        const gmmkl_options *options, const gmmkl_options *fit_options,
                        gmmkl_test_result *result);

#endif
