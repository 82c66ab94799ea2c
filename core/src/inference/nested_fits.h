/* Fits of one sample with more and more components, of one family and on the same floors. */
#ifndef GK_NESTED_FITS_H
#define GK_NESTED_FITS_H

#include "fit/in_memory.h"

typedef struct {
  gmmkl_fit fit;
  gk_concerns concerns;
  gk_mixture mixture; /* in the family's storage */
  gk_rules rules;
} gk_nested_fit;

typedef struct {
  gk_fit_plan plan;
  gk_columns columns;
  gk_rows rows; /* arranged; counts stay counts, and sampling weights sum to `size` */
  double size;  /* the sum of counts, or the effective size */
  size_t count;
  gk_nested_fit *fits;
} gk_nested_fits;

/* Binds the rows to the options of a fit. Unless these name a family, it is "full", or "diagonal"
 * with no more than two rows per variable. */
gmmkl_status gk_plan_nested_fits(gmmkl_context *ctx, const gmmkl_data *data,
                                 const gmmkl_options *options, gk_nested_fits *nested);

/* Fits each k of the plan, and one more if it has only one. Gives no warning. */
gmmkl_status gk_make_nested_fits(gmmkl_context *ctx, uint64_t seed, gk_nested_fits *nested);

#endif
