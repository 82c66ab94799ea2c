/* Weighted samples that stand in for all the rows while a fit looks for its start. */
#ifndef GK_SUBSAMPLE_H
#define GK_SUBSAMPLE_H

#include "fit/data/rows.h"
#include "gmmkl/pieces.h"
#include "model/mixture.h"

/* Drawn rows travel as records of d values and a weight, which makes up for the rows not drawn. */

/* One row from each of `quota` stretches, so that sorted data do no harm; or all the rows, if they
 * are at most twice as many. */
gmmkl_status gk_draw_evenly(gmmkl_context *ctx, const gk_rows *rows, size_t quota, uint64_t seed,
                            gmmkl_packet *records);

/* A row is drawn with chance rate * weight * boost. Its boost is how many times less likely than
 * `threshold` the pilot finds it, from 1 to `most_boost`. So a cluster that was too small to show
 * in an even sample is drawn whole. */
typedef struct {
  double rate, threshold, most_boost;
  size_t most_rows; /* from one piece */
  const gk_mixture *pilot;
} gk_importance;

gmmkl_status gk_draw_by_importance(gmmkl_context *ctx, const gk_rows *rows,
                                   const gk_importance *importance, uint64_t seed,
                                   gmmkl_packet *records);

typedef struct {
  gk_rows rows;
  double total; /* of the weights, which average 1 unless they are counts */
  bool counted; /* the weights are the data's own counts */
} gk_sample;

/* Copies records into columns. */
gmmkl_status gk_sample_new(gmmkl_context *ctx, const gmmkl_packet *records, size_t count, size_t d,
                           bool counted, gk_sample *sample);

/* The even draw as a sample: a copy, or a view of `count` rows, in which they keep their weights.
 */
gmmkl_status gk_copy_evenly(gmmkl_context *ctx, const gk_rows *rows, size_t quota, uint64_t seed,
                            gk_sample *sample);
gmmkl_status gk_view_evenly(gmmkl_context *ctx, const gk_rows *rows, size_t count, uint64_t seed,
                            gk_sample *sample);

/* A sample of about `size` rows of another, by the importance with which that was drawn. */
gmmkl_status gk_thin(gmmkl_context *ctx, const gk_sample *larger, gk_importance importance,
                     size_t size, uint64_t seed, gk_sample *sample);

/* Sets the threshold and the boost, so that the rare rows add at most about half to a sample. */
gmmkl_status gk_calibrate_importance(gmmkl_context *ctx, const gk_sample *sample, double thinning,
                                     gk_importance *importance);

#endif
