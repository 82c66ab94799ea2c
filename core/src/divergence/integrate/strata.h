/* The state of a stratified integral: a stratum per source. pilot.c sets it up, and stratified.c
 * draws until it is accurate enough. */
#ifndef GK_STRATA_H
#define GK_STRATA_H

#include "divergence/integrate/controls.h"
#include "divergence/integrate/error_floor.h"
#include "divergence/integrate/sobol.h"

typedef struct {
  double weight;
  gk_controls controls;
  gk_regression fit;
  gk_error_floor error_floor;
  size_t blocks;
  double sums[GK_TILE];              /* of the residuals, per scrambling */
  double variance, earlier_variance; /* of its share of the integral: now, and at half the draws */
  double largest;                    /* the most that one scrambling adds to that variance */
} gk_stratum;

typedef struct {
  const gk_integral *integral;
  gk_stratum *strata;
  gk_sobol sobol;
  size_t slots;
  gk_block_space *spaces;
  gk_depths limits; /* on how far y strays */
  double unit;      /* what the strata's weights are divided by, to keep variances in range */
  uint64_t seed;
  size_t draws; /* so far */
} gk_strata;

/* Runs a block per source, chooses between the integral and its rival, and fits the controls.
 * None of those draws goes into the estimate, which therefore stays unbiased. */
gmmkl_status gk_run_pilot(gmmkl_context *ctx, gk_strata *work);

double gk_stratum_weight(const gk_integral *integral, size_t s);

/* Sees that there is a space for each thread that so many blocks are worth. */
gmmkl_status gk_make_room(gmmkl_context *ctx, gk_strata *work, size_t blocks);

/* Draws and evaluates a block of source s, from the pilot's sequence or from the main one. */
gmmkl_status gk_stratum_block(gmmkl_context *ctx, const gk_strata *work, gk_block_space *space,
                              size_t s, bool pilot, size_t block);

#endif
