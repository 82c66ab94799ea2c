/* Tests of whether samples differ, distances between samples, and the test of k. */
#ifndef GMMKL_TEST_H
#define GMMKL_TEST_H

#include "gmmkl/divergence.h"
#include "gmmkl/fit.h"

#define GMMKL_MAX_CONDITIONS 100 /* in one test */
#define GMMKL_MAX_SAMPLES 5000   /* in one matrix from data */

/* A label for each row: `membership` has a number per row, from 1 to the number of `names`. */
typedef struct {
  const char *argument; /* what messages call it */
  gmmkl_value membership, names;
} gmmkl_labels;

/* In all these calls `fit_options` holds k, and any weights. The weights of two samples are a
 * column of both, or a number for each row of x and then of y. */

typedef struct {
  double statistic, p_value, null_median;
  size_t permutations;
  const double *null; /* the statistic of each permutation */
  const char *measure;
  const gmmkl_fit *x_fit, *y_fit; /* the first two of `fits` */
  size_t groups;
  const gmmkl_fit *const *fits; /* NULL for a group with fewer distinct rows than components */
  gmmkl_table aspects; /* aspect, statistic and p.adjusted; no rows for the test of a measure */
} gmmkl_test_result;

/* A permutation test: on the scores of one pooled fit or, if the option "measure" names a
 * divergence, on fits that are repeated each time. */
gmmkl_status gmmkl_test(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                        const gmmkl_options *options, const gmmkl_options *fit_options,
                        gmmkl_test_result *result);

/* The same, where either `y` or `groups` is NULL. Unless `subjects` is NULL, they are the units;
 * their labels are for the rows of x and then of y. */
gmmkl_status gmmkl_test_study(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                              const gmmkl_labels *groups, const gmmkl_labels *subjects,
                              const gmmkl_options *options, const gmmkl_options *fit_options,
                              gmmkl_test_result *result);

/* The divergences between the populations behind labelled samples, without the bias of fitting.
 * `options` are those of gmmkl_dist(). */
gmmkl_status gmmkl_dist_data(gmmkl_context *ctx, const gmmkl_data *data,
                             const gmmkl_labels *samples, const gmmkl_options *options,
                             const gmmkl_options *fit_options, gmmkl_matrix *result);

/* The bootstrap test of each k against the next, or of a single k against k + 1. The columns are k,
 * statistic and p.value. */
gmmkl_status gmmkl_lrt(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_options *options,
                       const gmmkl_options *fit_options, gmmkl_table *result);

#endif
