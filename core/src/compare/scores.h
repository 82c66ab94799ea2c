/* The scores of a pool's units: numbers whose means are the same in all groups, if these do not
 * differ. */
#ifndef GK_SCORES_H
#define GK_SCORES_H

#include "samples/pool.h"

/* Neighbouring scores that are whitened together. A block of segments gives one statistic. */
typedef struct {
  size_t size, block;
} gk_segment;

typedef struct {
  size_t width, segment_count, blocks;
  gk_segment *segments;
  /* Writes the weighted sums of the scores of some arranged rows. */
  gmmkl_status (*sum)(gmmkl_context *ctx, const void *state, const gk_rows *rows, double *sums);
  const void *state;
} gk_scorer;

/* The gradients of the log-likelihood, as three segments for each component: its
 * weight, its mean and its covariance. Each segment is a block of its own. */
enum { GK_WEIGHT_SCORES, GK_MEAN_SCORES, GK_COVARIANCE_SCORES, GK_SCORE_KINDS };
gmmkl_status gk_mixture_scorer(gmmkl_context *ctx, const gk_mixture *m, gk_scorer *scorer);

/* Polynomials of each variable's pooled ranks, as a block for each variable. */
gmmkl_status gk_rank_scorer(gmmkl_context *ctx, const gk_pool *pool, gk_scorer *scorer);

/* Borrows them, and leaves the blocks for the caller to set. */
gmmkl_status gk_join_scorers(gmmkl_context *ctx, const gk_scorer *each, size_t count,
                             gk_scorer *scorer);

typedef struct {
  gk_units units;  /* the pool's, or bundles of them; with no rows listed */
  double *weights; /* of one copy of each unit */
  double *values;  /* its weighted scores, centred and whitened: score j at [j * count + u] */
} gk_scores;

gmmkl_status gk_score_units(gmmkl_context *ctx, const gk_pool *pool, const gk_scorer *scorer,
                            gk_scores *scores);

#endif
