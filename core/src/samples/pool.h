/* The rows of several groups taken together, with what fits of any part of them share. */
#ifndef GK_POOL_H
#define GK_POOL_H

#include "fit/in_memory.h"
#include "samples/labels.h"

/* What a permutation moves: observations, or subjects. Units change groups only within a stratum.
 */
typedef struct {
  size_t count, strata;
  size_t *stratum_starts; /* strata + 1 */
  size_t *positions;      /* of the rows, unit after unit, with each one's complete rows first */
  size_t *starts;         /* count + 1, into `positions`; NULL if each unit is one row */
  uint32_t *group;        /* as observed */
  double *copies;         /* a row with a count stands for several units, which share its weight */
  double *quotas;         /* the copies that group g has in stratum s, at [s * groups + g] */
  bool uneven;            /* the units' weights differ */
} gk_units;

typedef struct {
  const char *purpose; /* for messages: "a test" */
  uint64_t seed;
  gk_fit_plan plan;
  gk_columns columns;
  /* Arranged. Counts stay counts. Each group's sampling weights sum to its effective size. */
  gk_rows rows;
  size_t extent; /* positions run from 0 to below this */
  size_t groups;
  const char *const *names;
  uint32_t *group; /* read like a column */
  double *sizes;   /* each group's sample size */
  gk_units units;
} gk_pool;

/* gk_begin_job() for a call that has options for its fits too. Threads and progress may be among
 * those, unless the call's own name them. */
gmmkl_status gk_begin_pool_job(gmmkl_context *ctx, gmmkl_job job, const gmmkl_options **options,
                               const gmmkl_options **fit_options);

/* The call's seed, or else that among the options of its fits. */
static inline uint64_t gk_pool_seed(gmmkl_context *ctx, const gmmkl_options *options,
                                    const gmmkl_options *fit_options) {
  return gk_seed(ctx, gk_given(options, GK_SEED) ? options : fit_options);
}

/* Each starts a pool whose `purpose` and `seed` are set. `options` are those of a fit. Without
 * `labels`, all the rows form one group. */
gmmkl_status gk_stack_samples(gmmkl_context *ctx, const gmmkl_data *first, const gmmkl_data *second,
                              const gmmkl_options *options, gk_pool *pool);
gmmkl_status gk_group_rows(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_labels *labels,
                           const gmmkl_options *options, gk_pool *pool);

/* Once the rows are final: sets the sizes, the columns and the plan. Unless the options name a
 * family, it is "full", or "diagonal" with no more than two rows per variable. A tied family would
 * hide the differences that it ties, and choosing among families would cost more than the rest. */
gmmkl_status gk_close_pool(gmmkl_context *ctx, gk_pool *pool);

/* Replaces the plan. The options must outlast it. */
gmmkl_status gk_plan_pool(gmmkl_context *ctx, const gmmkl_options *options, gk_pool *pool);

void gk_warn_of_pool(gmmkl_context *ctx, const gk_pool *pool);

/* Scales sampling weights so that the rows of each label sum to their effective size. */
gmmkl_status gk_scale_weights(gmmkl_context *ctx, gk_pool *pool, const uint32_t *codes,
                              size_t count);

/* The sum of counts, or the effective size of sampling weights, for some of the pool's rows. */
double gk_effective_size(const gk_pool *pool, const gk_rows *rows);

/* The whole observations that a row stands for. */
double gk_copies_of(const gk_pool *pool, size_t position);

#endif
