/* Mutual information from rows, between two sets of columns, a and b. */
#ifndef GK_INFORMATION_H
#define GK_INFORMATION_H

#include "model/mixture.h"
#include "samples/pool.h"

/* Where the pool has the columns of a, and then those of b. */
typedef struct {
  gk_pool pool;
  size_t *places, in_a;
} gk_two_sets;

/* Sets the pool's units and memory. */
gmmkl_status gk_find_shared_stretches(gmmkl_context *ctx, const gmmkl_options *options,
                                      gk_two_sets *sets);

/* Both take a pool of single observations, whose weights have a mean of 1, and whose first `in_a`
 * columns are set a. The first needs it without gaps, and gives a cautious log likelihood ratio
 * against independence as `evidence`. */
gmmkl_status gk_bound_information(gmmkl_context *ctx, const gk_pool *pool, size_t in_a,
                                  double level, gmmkl_information *out, double *evidence);
gmmkl_status gk_test_independence(gmmkl_context *ctx, const gk_pool *pool, size_t in_a,
                                  double evidence, double *p);

/* The rows in random order, with each run of one `unit` kept whole. Without units, each is alone.
 */
gmmkl_status gk_shuffle_runs(gmmkl_context *ctx, const uint32_t *unit, size_t n, gk_random *random,
                             size_t *order);

/* Scales for numbers. None changes the information, but each makes other dependence simple: a
 * Gaussian copula; a common volatility, by Student's quantiles for 2 degrees of freedom; and sums,
 * clusters and counts. */
typedef enum { GK_NORMAL_SCORES, GK_HEAVY_SCORES, GK_AS_GIVEN, GK_SCALES } gk_scale;

typedef enum { GK_SET_A, GK_SET_B, GK_BOTH_SETS, GK_SET_COUNT } gk_set;

/* A set's run of numbers and its run of factors. */
typedef struct {
  size_t first, d, first_factor, factors;
} gk_set_columns;

/* Column by column, with a's columns first. Numbers are centred, and spread by about 1. The levels
 * of all factors are numbered in one sequence. */
typedef struct {
  size_t n, d, factors, levels;
  gk_set_columns sets[GK_SET_COUNT];
  double *numbers;
  size_t *codes;
  double *shares; /* of each level */
  const double *weights;
} gk_mixed_rows;

/* Each component has a Gaussian with a full covariance for the numbers and, independently of it,
 * chances for the levels of each factor. So the margins are mixtures of the same components. */
typedef struct {
  gk_mixture gaussians; /* without numbers, of one idle variable */
  double *chances;      /* k x levels */
} gk_mixed_model;

/* Replaces the model by one of up to twice the components, fitted to the `count` rows listed. A
 * model of all zeros becomes one component. */
gmmkl_status gk_refine_mixed(gmmkl_context *ctx, const gk_mixed_rows *rows, const size_t *listed,
                             size_t count, gk_random *random, gk_mixed_model *model);

/* Each row's log density in that set's columns. */
gmmkl_status gk_mixed_density(gmmkl_context *ctx, const gk_mixed_rows *rows,
                              const gk_mixed_model *model, gk_set set, double *out);

#endif
