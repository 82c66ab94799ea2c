/* The rows of several samples taken together, with all that a row carries beside its values. */
#ifndef GK_POOL_H
#define GK_POOL_H

#include "base/options.h"
#include "base/random.h"
#include "gmmkl/test.h"

/* The code of a missing value. */
#define GK_GAP UINT32_MAX

/* The children of the pool's seed. */
enum {
  GK_SEED_PRECISION,
  GK_SEED_COMPLETION,
  GK_SEED_FEATURES,
  GK_SEED_RATIO,
  GK_SEED_UNITS,
  GK_SEED_PERMUTATIONS,
  GK_SEED_FITS,
  GK_SEED_MODEL,
  GK_SEED_FREE
};

/* A column's distinct values or levels. Rows hold positions among these, called codes. */
typedef struct {
  const char *name;          /* its number, if it has none */
  const char *const *levels; /* NULL for numbers */
  size_t source;             /* its place among the columns that came */
  bool given;
  bool measured; /* numbers, with more than two values */
  bool trait;    /* given, and the same in all rows of a subject's visit */
  double step;   /* that the option "resolution" gave, or NaN */
  size_t count;
  double *values;       /* ascending */
  double *shares;       /* of the weight of the rows that have a value */
  double *ranks;        /* the middle of each value's share, from 0 to 1 */
  double *scores;       /* their normal quantiles, standardised */
  const double *places; /* if it is measured: its values on a scale that suits a mixture */
} gk_pool_column;

/* A trait has only as many values as there are subjects, whom a mixture would pick out one by one.
 */
static inline bool gk_in_mixture(const gk_pool_column *column) {
  return column->measured && !column->trait;
}

/* A variable that the user has chosen stays even if it looks like an identifier. */
typedef enum { GK_VARIABLE, GK_CHOSEN, GK_COVARIATE, GK_UNUSED } gk_column_role;

typedef enum { GK_ROWS, GK_SUBJECTS, GK_STRETCHES } gk_unit_kind;

typedef struct {
  const char *purpose; /* for messages: "a test" */
  uint64_t seed;
  bool keeps_small_groups;
  const gk_column_role *roles; /* of one sample's columns, or NULL if the options decide */

  size_t rows, d;
  gk_pool_column *columns;
  uint32_t *codes;          /* column after column */
  size_t model;             /* which of two samples was drawn from a model, from 1, or else 0 */
  size_t fitted_components; /* that model's, if it was fitted to the other sample, or else 0 */
  bool named, has_gaps, has_given;

  /* Rows stand group by group, and within that subject by subject, or else in their own order. */
  size_t groups, *starts;
  const char **names;
  size_t *labels; /* which of the caller's labels each group has, from 0 */
  uint32_t *group;
  size_t *origin;               /* each row's place among those of x and then y */
  size_t listed;                /* how many those were, */
  size_t *places, *label_sizes; /* and the place of each among those of its label */

  /* Weights sum to their effective size in each group, so counts stay counts. */
  double *weights;
  double *copies; /* the counts, or NULL */
  bool weighted, counted;
  double *sizes; /* each group's rows, counts, or effective size */

  /* What is independent. `unit` is each row's subject or stretch, or NULL. */
  gk_unit_kind kind;
  size_t units;
  uint32_t *unit;
  const char *const *subject_names;
  double *memory; /* for stretches: how many rows of each group are worth an independent one */
} gk_pool;

/* Rows of a pool. */
typedef struct {
  size_t count;
  const size_t *rows;    /* NULL for the first ones */
  const double *weights; /* one for each of them */
} gk_pool_rows;

static inline size_t gk_pool_row(gk_pool_rows some, size_t i) {
  return some.rows ? some.rows[i] : i;
}

/* gk_begin_job() for a call that has options for its fits too. Threads and progress may be among
 * those, unless the call's own name them. */
gmmkl_status gk_begin_pool_job(gmmkl_context *ctx, gmmkl_job job, const gmmkl_options **options,
                               const gmmkl_options **fit_options);

/* The call's seed, or else that among the options of its fits. */
static inline uint64_t gk_pool_seed(gmmkl_context *ctx, const gmmkl_options *options,
                                    const gmmkl_options *fit_options) {
  return gk_seed(ctx, gk_given(options, GK_SEED) ? options : fit_options);
}

/* Fills a pool whose first four fields are set. Without y or groups, the rows form one group. It
 * reads "given" from `options`, and the weights and "resolution" from `fit_options`. */
gmmkl_status gk_fill_pool(gmmkl_context *ctx, const gmmkl_study *study,
                          const gmmkl_options *options, const gmmkl_options *fit_options,
                          gk_pool *pool);

/* Refuses a group that is worth fewer rows. */
gmmkl_status gk_require_rows(gmmkl_context *ctx, const gk_pool *pool, size_t fewest);

static inline const uint32_t *gk_codes_of(const gk_pool *pool, const uint32_t *codes, size_t j) {
  return codes + j * pool->rows;
}

/* The independent observations that share a row's weight. */
static inline double gk_copies_of(const gk_pool *pool, size_t i) {
  return pool->copies ? pool->copies[i] : 1;
}

static inline gk_random gk_pool_stream(const gk_pool *pool, uint64_t use, uint64_t index) {
  return gk_random_stream(gk_child_seed(pool->seed, use), index);
}

#endif
