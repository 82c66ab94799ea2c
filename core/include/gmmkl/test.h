/* Tests of whether samples differ, the test of k, and distances between samples. */
#ifndef GMMKL_TEST_H
#define GMMKL_TEST_H

#include "gmmkl/divergence.h"
#include "gmmkl/fit.h"

#define GMMKL_MAX_CONDITIONS 100

/* A label for each row: `membership` has a number per row, from 1 to the number of `names`. */
typedef struct {
  const char *argument; /* what messages call it */
  gmmkl_value membership, names;
} gmmkl_labels;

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
