/* Samples, labels and tests of them, in few words. */
#ifndef TEST_STUDIES_H
#define TEST_STUDIES_H

#include "support/fits.h"

/* Options for any job: OPTIONS(ctx, GMMKL_JOB_TEST, {"B", NUMBERS(9)}). The seed is 1 unless set.
 */
#define OPTIONS(ctx, job, ...)                                                                     \
  job_options((ctx), (job), (const setting[]){__VA_ARGS__, {NULL, NULL}})
const gmmkl_options *job_options(gmmkl_context *ctx, gmmkl_job job, const setting *settings);

/* Standard normal rows. */
sheet normal_sheet(gmmkl_context *ctx, uint64_t seed, size_t rows, size_t d);

/* Labels for stretches of rows: stretch i has `sizes[i]` rows and the label `codes[i]`, from 1, or
 * i + 1 if `codes` is NULL. Each label is named by its number. */
gmmkl_labels label_stretches(gmmkl_context *ctx, size_t count, const size_t *sizes,
                             const size_t *codes);

/* `p_value` gives one from 9 resamples under the null. These are uniform on 0.1 to 1: their mean is
 * 0.55 with sd 0.287, and a tenth are 0.1. The margins are 3.3 standard errors. */
void assert_uniform_p(gmmkl_context *ctx, size_t runs,
                      double (*p_value)(gmmkl_context *ctx, uint64_t seed));

#endif
