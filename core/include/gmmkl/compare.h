/* From two samples to divergences with intervals. */
#ifndef GMMKL_COMPARE_H
#define GMMKL_COMPARE_H

#include "gmmkl/fit.h"

typedef struct {
  /* The rows "kl" (of x from y), "kl_reverse", "jeffreys" and "js", with the columns measure,
   * estimate, conf_low and conf_high. An upper limit is infinite where the data do not bound it. */
  gmmkl_table estimates;
  double level;
  double p_value; /* that of gmmkl_test() */
  size_t permutations;
  double sizes[2];        /* the rows of x and y, their counts, or their effective sizes */
  gmmkl_model fits[2];    /* of x and of y, with components that correspond */
  gmmkl_table components; /* component, share_x, share_y, log_ratio, p_adjusted */
  /* variable, the estimate, conf_low and conf_high of its own KL, and p_adjusted */
  gmmkl_table variables;
  /* For pictures: at most GMMKL_MAX_POINTS rows of each sample, drawn by weight, column after
   * column. */
  size_t point_counts[2];
  const double *points[2];
} gmmkl_comparison;

#define GMMKL_MAX_POINTS 1000

/* Estimates the divergences between the populations that x and y were drawn from. `fit_options`
 * holds k and any weights, as for gmmkl_test(). */
gmmkl_status gmmkl_compare(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                           const gmmkl_options *options, const gmmkl_options *fit_options,
                           gmmkl_comparison *result);

#endif
