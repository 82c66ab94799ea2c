/* Tests of whether samples differ, distances between samples, and the test of k. */
#ifndef GMMKL_TEST_H
#define GMMKL_TEST_H

#include "gmmkl/divergence.h"
#include "gmmkl/fit.h"

#define GMMKL_MAX_CONDITIONS 100 /* in one test */
#define GMMKL_MAX_SAMPLES 5000   /* in one matrix from data */
#define GMMKL_MAX_COMPARED 2000  /* columns of samples */
#define GMMKL_MAX_LEVELS 1000    /* of one of those columns */

/* A label for each row: `membership` has a number per row, from 1 to the number of `names`; NaN
 * leaves the row out. */
typedef struct {
  const char *argument; /* what messages call it */
  gmmkl_value membership, names;
} gmmkl_labels;

/* Two samples, of which one may be a model, or else the rows of `x` in groups. Unless `subjects` is
 * NULL, they are the units; their labels are for the rows of x and then of y. */
typedef struct {
  const gmmkl_data *x, *y;
  const gmmkl_labels *groups, *subjects;
  const gmmkl_model *x_model, *y_model;
} gmmkl_study;

/* What a test or a comparison took to be independent, and how much of it there was. */
typedef struct {
  const char *units; /* "rows", "subjects" or "stretches" */
  size_t groups;
  const char *const *names;
  const double *rows, *effective, *subjects; /* of each group */
  size_t paired;                             /* subjects who are in several groups */
  size_t given_count;
  const char *const *given;
  size_t model;    /* which sample was a model, from 1, or else 0 */
  bool enumerated; /* the test took every assignment once */
} gmmkl_design;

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
  gmmkl_table aspects;   /* aspect, statistic and p.adjusted; no rows for the test of a measure */
  gmmkl_table variables; /* variable and p.adjusted; likewise */
  const size_t
      *labels; /* which label each group has, from 0: one with a handful of rows has none */
  gmmkl_design design;
} gmmkl_test_result;

/* A permutation test: on features of the pooled rows or, if the option "measure" names a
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

/* The same for any study. */
gmmkl_status gmmkl_run_test(gmmkl_context *ctx, const gmmkl_study *study,
                            const gmmkl_options *options, const gmmkl_options *fit_options,
                            gmmkl_test_result *result);

/* The divergences between the populations behind labelled samples, without the bias of fitting.
 * `options` are those of gmmkl_dist(). */
gmmkl_status gmmkl_dist_data(gmmkl_context *ctx, const gmmkl_data *data,
                             const gmmkl_labels *samples, const gmmkl_options *options,
                             const gmmkl_options *fit_options, gmmkl_matrix *result);

typedef struct {
  double estimate, lower, upper; /* in nats */
  double p_value;                /* of independence, at least 0.001 */
} gmmkl_information;

/* The mutual information between two sets of columns in the population behind the rows.
 * `a` and `b` are as for gmmkl_mi(). */
gmmkl_status gmmkl_mi_data(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_value *a,
                           const gmmkl_value *b, const gmmkl_options *options,
                           gmmkl_information *result);

/* The bootstrap test of each k against the next, or of a single k against k + 1. The columns are k,
 * statistic and p.value. */
gmmkl_status gmmkl_lrt(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_options *options,
                       const gmmkl_options *fit_options, gmmkl_table *result);

#endif
