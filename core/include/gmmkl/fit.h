/* Fits. */
#ifndef GMMKL_FIT_H
#define GMMKL_FIT_H

#include "gmmkl/model.h"

typedef struct {
  gmmkl_model model;
  const char *family; /* "full", "diagonal", "spherical", "factor" or else the code */
  const char *code;   /* mclust's */
  bool shared, converged;
  double loglik, df, n, aic, bic, icl; /* smaller criteria are better */
  double entropy;                /* of the classification, from 0 to 1 for one that is certain */
  size_t factors;                /* of the family "factor"; otherwise 0 */
  size_t iterations;             /* of the last run */
  size_t passes;                 /* over the rows, with those of the search counted by their size */
  size_t missing;                /* values that were missing */
  size_t starts, starts_at_best; /* starts tried, and how many of them reached the best value */
  const double *resolution;      /* d rounding steps; 0 for a column that shows none */
  const double *trace;           /* iterations + 1 log-likelihoods, the last being `loglik` */
  const char *criterion;
  /* What was maximised. `fixed` lists words. It and `weight_type` are NULL if there is none. */
  const char *weight_type, *fixed;
  double prior, ridge;
  /* A row per candidate: k, covariance, shared, loglik, df, AIC, BIC, ICL, converged, collapsed,
   * chosen, a note that says why one was skipped or passed over, code, and factors. */
  gmmkl_table selection;
} gmmkl_fit;

/* Fits by maximum likelihood. The number of components is the option "k". The option "weights" is
 * a number per row, or one column of the data, by name or by number, which is then no variable. */
gmmkl_status gmmkl_fit_data(gmmkl_context *ctx, const gmmkl_data *data,
                            const gmmkl_options *options, const gmmkl_fit **fit);

/* One fit per group. `membership` has a number per row, from 1 to the number of `names`; NaN leaves
 * the row out. */
gmmkl_status gmmkl_fit_groups(gmmkl_context *ctx, const gmmkl_data *data,
                              const gmmkl_value *membership, const gmmkl_value *names,
                              const gmmkl_options *options, const gmmkl_fit **fits);

/* AIC and BIC of a stored fit. */
double gmmkl_aic(double loglik, double df);
double gmmkl_bic(double loglik, double df, double n);

#endif
