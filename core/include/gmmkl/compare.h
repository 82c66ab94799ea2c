/* From samples to divergences with intervals. */
#ifndef GMMKL_COMPARE_H
#define GMMKL_COMPARE_H

#include "gmmkl/test.h"

typedef struct {
  /* The rows "kl" (of x from y), "kl_reverse", "jeffreys", "js" and "tv", with the columns measure,
   * estimate, conf_low and conf_high. An upper limit is infinite where the data do not bound it. */
  gmmkl_table estimates;
  double level;
  double p_value; /* that of gmmkl_test() */
  size_t permutations;
  double sizes[2]; /* the rows of x and y, their counts, or their effective sizes */
  /* Of the measured columns of x and of y, with components that correspond. Without such columns,
   * their d is 0. */
  gmmkl_model fits[2];
  /* component, share_x, share_y, log_ratio, p_adjusted, conf_low, conf_high, p_share and cluster */
  gmmkl_table components;
  /* variable; the estimate, conf_low and conf_high of its own KL; p_adjusted, js, jeffreys,
   * missing_x, missing_y, p_missing, shift, and the level that moved most */
  gmmkl_table variables;
  /* For pictures: at most GMMKL_MAX_POINTS rows of each sample, drawn by weight, column after
   * column, and the log ratio at each. */
  size_t point_counts[2];
  const double *points[2], *point_ratios[2];
  gmmkl_table clusters; /* cluster, and then as for components */
  gmmkl_table levels;   /* variable, level, share_x and share_y */
  gmmkl_table pairs;    /* first, second, p_adjusted, cor_x and cor_y */
  gmmkl_table aspects;  /* as in a test */
  /* At each row of x and of y, or NaN for one that took no part. A reference that several groups
   * share has none. */
  size_t row_counts[2];
  const double *log_ratios[2];
  /* With subjects: their shares of each component, column after column. */
  size_t subject_count;
  const char *const *subjects;
  const double *shares;
  size_t labels[2]; /* which of the groups' labels x and y have, from 0 */
  gmmkl_design design;
} gmmkl_comparison;

#define GMMKL_MAX_POINTS 1000

/* Estimates the divergences between the populations that x and y were drawn from. `fit_options`
 * holds k and any weights, as for gmmkl_test(). */
gmmkl_status gmmkl_compare(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                           const gmmkl_options *options, const gmmkl_options *fit_options,
                           gmmkl_comparison *result);

/* The same for any study. Each group but the option "reference" is the x of one comparison. */
gmmkl_status gmmkl_run_comparisons(gmmkl_context *ctx, const gmmkl_study *study,
                                   const gmmkl_options *options, const gmmkl_options *fit_options,
                                   size_t *count, const gmmkl_comparison **results);

#endif
