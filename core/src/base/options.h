/* Reading a job's options. Their names, ranges and defaults are in option_table.c. */
#ifndef GK_OPTIONS_H
#define GK_OPTIONS_H

#include "base/context.h"

typedef enum {
  GK_THREADS,
  GK_SEED,
  GK_PROGRESS,
  GK_DISPLAY,
  GK_K,
  GK_COVARIANCE,
  GK_SHARED,
  GK_START,
  GK_NSTART,
  GK_MAX_ITER,
  GK_TOL,
  GK_RIDGE,
  GK_WEIGHTS,
  GK_FIXED,
  GK_RESOLUTION,
  GK_CRITERION,
  GK_METHOD,
  GK_MEASURE,
  GK_DRAWS,
  GK_DETAILS,
  GK_PERMUTATIONS,
  GK_BY,
  GK_WEIGHT_TYPE,
  GK_NOISE,
  GK_PRIOR,
  GK_LEVEL,
  GK_WRT,
  GK_RELEVANCE,
  GK_UPDATE,
  GK_BOOTSTRAPS,
  GK_COMPLETIONS,
  GK_GAP_COVARIANCES,
  GK_PRUNE,
  GK_WITHIN,
  GK_MEMORY,
  GK_FACTORS,
  GK_LABELS,
  GK_GIVEN,
  GK_SERIAL,
  GK_REFERENCE,
  GK_OPTION_COUNT
} gk_option;

typedef enum {
  GK_REAL,
  GK_WHOLE,
  GK_FLAG,
  GK_WORD, /* one of `choices` or, without any, checked where it is used */
  GK_ANY   /* checked where it is used */
} gk_option_type;

typedef struct {
  gk_option id;
  unsigned jobs; /* a bit per gmmkl_job */
  const char *r_name, *matlab_name;
  gk_option_type type;
  bool several;
  double least, most;
  const char *const *choices; /* ends in NULL */
  gmmkl_value fallback;
} gk_option_row;

/* The rows of one job, in order. NULL past the last. */
const gk_option_row *gk_option_row_after(gmmkl_job job, const gk_option_row *previous);

struct gmmkl_options {
  gmmkl_job job;
  gmmkl_value given[GK_OPTION_COUNT];
};

/* Starts a public call: replaces NULL by the job's defaults, and applies `threads` and `progress`.
 */
gmmkl_status gk_begin_job(gmmkl_context *ctx, gmmkl_job job, const gmmkl_options **options);

/* The first half of that, for a call that takes a second set of options. */
gmmkl_status gk_resolve_options(gmmkl_context *ctx, gmmkl_job job, const gmmkl_options **options);

static inline bool gk_given(const gmmkl_options *options, gk_option id) {
  return options->given[id].kind != GMMKL_ABSENT;
}

/* What was given, or else the default, or else an absent value. */
const gmmkl_value *gk_option_value(const gmmkl_options *options, gk_option id);

/* The first number of that value; 0 if it is absent. */
double gk_option_number(const gmmkl_options *options, gk_option id);

/* The position of its word number `index` among the option's choices. */
size_t gk_option_choice(const gmmkl_options *options, gk_option id, size_t index);

/* The option's name in the context's spelling. */
const char *gk_option_name(const gmmkl_context *ctx, gk_option id);

/* For an option whose name differs between jobs, as that of the tolerance does. */
const char *gk_option_name_in(const gmmkl_context *ctx, gmmkl_job job, gk_option id);

/* The `seed` option, or else a draw from the host. Call it once per public call, before any
 * parallel loop, and only if the result is random. */
uint64_t gk_seed(gmmkl_context *ctx, const gmmkl_options *options);

/* Checks an argument that must be one whole number from `least` to `most`. */
gmmkl_status gk_whole_number(gmmkl_context *ctx, const char *name, const gmmkl_value *value,
                             double least, double most, size_t *number);

#endif
