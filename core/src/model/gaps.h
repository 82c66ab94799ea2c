/* Blocks of rows with missing values.
 *
 * With P a component's precision, and z a row less its mean, the missing part m of z has the
 * conditional mean -P_mm^-1 P_mo z_o and the conditional covariance C = P_mm^-1. The density of the
 * observed part is that of the row so completed, times sqrt|2 pi C|. Hence incomplete rows run on
 * the same kernels as complete ones, and a pattern costs the cube of what it lacks, not of d.
 * Patterns that lack about equally many variables are inverted side by side, one in each lane. */
#ifndef GK_GAPS_H
#define GK_GAPS_H

#include "kernels/kernels.h"
#include "model/mixture.h"

/* Neighbouring rows that lack the same variables. */
typedef struct {
  size_t from, to, count;
  const size_t *missing;
} gk_run;

/* Runs that are inverted together, as matrices of `size` whose entries lie `lanes` apart. */
typedef struct {
  const gk_run *const *runs;
  size_t count, size, lanes;
} gk_batch;

typedef struct {
  const double *x;
  size_t count, run_count;
  gk_run runs[GK_BLOCK];
  double *completed; /* a block, less the component's mean */
  double *origin;    /* gk_stride(d) zeros: the mean of `completed` */

  /* The rest is for gaps.c alone. */
  size_t *missing, lowest, highest; /* the range of the variables that some row lacks */
  const gk_run *by_size[GK_BLOCK];
  gk_batch batches[GK_BLOCK];
  size_t batch_count;
  /* The first `kept` components leave their completed block and their batches' C in the store,
   * `each` numbers apiece. The others pass through the spare arrays. */
  double *store, *spare_block, *spare_batch;
  size_t room, each, kept;
  double *pulls, *work; /* the block -P z, and a matrix */
} gk_gaps;

gmmkl_status gk_gaps_new(gmmkl_context *ctx, const gk_mixture *m, gk_gaps **gaps);

/* Writes the k precision matrices of a full mixture, and nothing for a diagonal one. */
gmmkl_status gk_precisions(gmmkl_context *ctx, const gk_mixture *m, double *precisions);

/* Takes a block of `count` rows, and finds its runs. */
void gk_gaps_find(gk_gaps *gaps, const double *x, size_t d, size_t count);

/* gk_log_terms() for that block. */
gmmkl_status gk_gaps_log_terms(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                               const double *precisions, double *scratch, double *terms);

/* Writes a run's C under component c of a full mixture. */
gmmkl_status gk_gaps_covariance(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                                const double *precisions, size_t c, const gk_run *run, double *out);

/* Sets `completed` for component c. */
gmmkl_status gk_gaps_complete(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                              const double *precisions, size_t c);

/* The same where rows have weight r, and adds each row's r C to the sums of squares `second`. */
gmmkl_status gk_gaps_expect(gmmkl_context *ctx, gk_gaps *gaps, const gk_mixture *m,
                            const double *precisions, size_t c, const double *r, double *second);

#endif
