/* The state of a stratified integral: a stratum per source. pilot.c sets it up, and stratified.c
 * draws until it is accurate enough. */
#ifndef GK_STRATA_H
#define GK_STRATA_H

#include "divergence/controls.h"
#include "divergence/sobol.h"

typedef struct {
  gk_controls controls;
  gk_regression fit;
  double surprise; /* how far y might stray in a region that no draw has met yet */
  double rarity;   /* about how many draws it takes to hit the thinnest component once */
  size_t blocks;
  double sums[GK_TILE];              /* of the residuals, per scrambling */
  double variance, earlier_variance; /* of its share of the integral: now, and at half the draws */
} gk_stratum;

typedef struct {
  const gk_integral *integral;
  gk_form form;
  size_t count; /* of the strata in use */
  gk_stratum *strata;
  gk_sobol sobol;
  gk_block_space *spaces; /* one per thread */
  uint64_t seed;
  size_t draws; /* so far */
} gk_strata;

/* Runs a block per source, chooses the form, and fits the controls. None of those draws goes into
 * the estimate, which therefore stays unbiased. */
gmmkl_status gk_run_pilot(gmmkl_context *ctx, gk_strata *work);

/* What one hit of such a region would add to the stratum's mean, after so many draws. No sample
 * variance knows of these regions, so the standard error is never put below it. */
double gk_unseen_error(const gk_stratum *stratum, size_t d, double draws);

/* Draws and evaluates a block of source s, from the pilot's sequence or from the main one. */
gmmkl_status gk_stratum_block(gmmkl_context *ctx, const gk_strata *work, gk_block_space *space,
                              size_t s, bool pilot, size_t block);

#endif
