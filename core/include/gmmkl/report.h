/* Results in words. A result is read back as its host stores it, so old ones print too. */
#ifndef GMMKL_REPORT_H
#define GMMKL_REPORT_H

#include "gmmkl/file.h"

/* The printout of a comparison, of many groups' comparisons or of a test, in lines of at most 80
 * characters where names allow. `fits` are a comparison's two, which give its clusters their
 * places, or NULL. `digits` is the number of significant digits, and may be absent. */
gmmkl_status gmmkl_report(gmmkl_context *ctx, const gmmkl_node *result,
                          const gmmkl_model *const *fits, const gmmkl_value *digits,
                          const char **text);

/* A fit's candidates, as its printouts and its picture describe them. */
typedef struct {
  const char *criterion; /* "BIC", "AIC" or "ICL" */
  size_t count, chosen;
  const double *k, *values;    /* the criterion is NaN for a candidate that was skipped */
  const char *const *families; /* "VEV", or "VVV (full)" for one that has a name too */
  const bool *collapsed, *passed_over;
  const char *remark; /* why the least value did not win, or "" if it did */
} gmmkl_candidates;

/* `selection` is the fit's table. An absent `criterion` is BIC. */
gmmkl_status gmmkl_read_candidates(gmmkl_context *ctx, const gmmkl_node *selection,
                                   const gmmkl_value *criterion, gmmkl_candidates *candidates);

#endif
