/* Pooling samples, permuting them, and fitting them again: what the tests and the comparison share.
 */
#ifndef GK_RESAMPLE_H
#define GK_RESAMPLE_H

#include "base/random.h"
#include "samples/pool.h"

/* The children of the pool's seed that are taken. Callers use those from GK_SEED_FREE on. */
enum { GK_SEED_FIT, GK_SEED_UNITS, GK_SEED_SPLITS, GK_SEED_SCORES, GK_SEED_FREE };

/* Two samples as a closed pool, with observations as its units. `options` are those of a fit. */
gmmkl_status gk_pool_samples(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                             const gmmkl_options *options, const char *purpose, uint64_t seed,
                             gk_pool *pool);

/* Deals the units to the groups, each keeping its quotas. Group g gets `hands[g * count + u]`
 * copies of unit u. Without `random` they are dealt as observed. */
void gk_deal(const gk_units *units, size_t groups, gk_random *random, double *hands);

/* The arranged rows that have some weight in `weights`, which is read like a column. If `all` has
 * no weights, these must be 0 or 1. `part` may be `all`. */
gmmkl_status gk_weighted_part(gmmkl_context *ctx, const gk_rows *all, const double *weights,
                              gk_rows *part);

/* Each group's arranged rows: as observed for `number` 0, and otherwise after that permutation. */
gmmkl_status gk_split_pool(gmmkl_context *ctx, const gk_pool *pool, size_t number, gk_rows *sides);

typedef struct {
  gmmkl_fit fit;
  gk_concerns concerns;
  gk_mixture mixture;
  gk_rules rules; /* of the pooled fit only: with each component's floors, and any prior about it */
} gk_refit;

/* None of the fits below warns, so a parallel task may call them. */

/* Reads the outcome of gk_fit_quietly() under the pool's plan. */
gmmkl_status gk_read_refit(gmmkl_context *ctx, const gk_pool *pool, gmmkl_packet outcome,
                           gk_refit *refit);

/* The fit of all the rows, without their labels. */
gmmkl_status gk_fit_pool(gmmkl_context *ctx, const gk_pool *pool, gk_refit *refit);

/* A prior that is worth this many rows a component keeps a group's fit regular. */
enum { GK_PRIOR_ROWS = 2 };

/* Fits some of the rows from that fit, under a prior that is centred on it and worth `prior_rows`
 * rows a component. Components keep their order. */
gmmkl_status gk_fit_from(gmmkl_context *ctx, const gk_pool *pool, const gk_rows *rows,
                         const gk_refit *pooled, double prior_rows, gmmkl_fit *fit);

/* EM alone, on arranged rows: replaces `m` by the maximum that it leads to. `loglik` may be NULL.
 */
gmmkl_status gk_climb(gmmkl_context *ctx, const gk_rules *rules, const gk_rows *rows,
                      gk_stopping stopping, gk_mixture *m, double *loglik);

/* If the failure that stands is that rows could not be fitted, clears it and returns true. */
bool gk_forgive_unfitted(gmmkl_context *ctx);

/* One of the options for integrals between models that was given, or GK_OPTION_COUNT. */
gk_option gk_integration_option(const gmmkl_options *options);

/* Refuses any such option. `job` ends the message. */
gmmkl_status gk_refuse_integration(gmmkl_context *ctx, const gmmkl_options *options,
                                   const char *job);

#endif
