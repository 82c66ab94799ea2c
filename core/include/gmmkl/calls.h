/* What every call shares: limits, contexts, values, options and tables. */
#ifndef GMMKL_CALLS_H
#define GMMKL_CALLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GMMKL_VERSION "0.3.0"

/* A request past one of these is refused before any work is done. */
#define GMMKL_MAX_VARIABLES 100000
#define GMMKL_MAX_FULL_VARIABLES 2000
#define GMMKL_MAX_COMPONENTS 10000
#define GMMKL_MAX_CELLS 1000000000 /* numbers in one model, or in one result */
#define GMMKL_MAX_DRAWS 1000000000000

/* ---- Contexts ---- */

typedef enum {
  GMMKL_OK,
  GMMKL_BAD_ARGUMENT,
  GMMKL_BAD_MODEL,
  GMMKL_BAD_DATA,
  GMMKL_BAD_FILE,
  GMMKL_MISMATCH,
  GMMKL_CANNOT_FIT,
  GMMKL_TOO_LARGE,
  GMMKL_NO_MEMORY,
  GMMKL_INTERRUPTED,
  GMMKL_PART_DONE /* not a failure: see gmmkl_do_part() */
} gmmkl_status;

/* One word for a condition's class or identifier: "argument", "model", "data" and so on. */
const char *gmmkl_status_name(gmmkl_status status);

/* How options are named, in calls and in messages: max_iter or MaxIter. */
typedef enum { GMMKL_SPELL_R, GMMKL_SPELL_MATLAB } gmmkl_spelling;

/* What a host lends to the core. All zeros is a valid host. Hooks run on the calling thread only,
 * and must return normally. */
typedef struct {
  gmmkl_spelling spelling;
  size_t max_threads; /* caps the default and the `threads` option; 0 for no cap */
  bool interactive;   /* long work shows progress without being asked */
  void *user;
  uint64_t (*draw_seed)(void *user); /* asked once, by a random call that has no `seed` option */
  bool (*interrupted)(void *user);
  void (*progress)(void *user, const char *line); /* each line replaces the last */
} gmmkl_host;

typedef struct gmmkl_context gmmkl_context;

typedef struct {
  const char *kind; /* one word, for a class or identifier: "collapsed", "convergence", ... */
  const char *text;
} gmmkl_warning;

/* `host` is copied, and may be NULL. Returns NULL when memory is short. */
gmmkl_context *gmmkl_context_new(const gmmkl_host *host);
void gmmkl_context_free(gmmkl_context *ctx);

/* Why the last call failed. Users' text may stand in it, so never use it as a format. */
const char *gmmkl_message(const gmmkl_context *ctx);

/* The warnings of all calls on this context so far. */
size_t gmmkl_warning_count(const gmmkl_context *ctx);
gmmkl_warning gmmkl_warning_at(const gmmkl_context *ctx, size_t index);

/* The kernels that this processor gets: "avx512", "avx2", "neon" or "portable". */
const char *gmmkl_instruction_set(void);

/* The threads that a call on this context uses by default. */
size_t gmmkl_default_threads(const gmmkl_context *ctx);

/* ---- Values: a host's argument as it came, for the core to check ---- */

typedef struct gmmkl_model gmmkl_model;

typedef enum { GMMKL_ABSENT, GMMKL_NUMBERS, GMMKL_WORDS, GMMKL_MODEL, GMMKL_OTHER } gmmkl_kind;

typedef struct {
  gmmkl_kind kind;
  size_t count;          /* of numbers or words */
  const double *numbers; /* logical values come as 0 and 1, missing ones as NaN */
  size_t rank;           /* 0 for a plain vector; else the array's number of dimensions */
  size_t dims[3];        /* the first `rank` of them */
  const char *const *words;
  const gmmkl_model *model;
  const char *type; /* for GMMKL_OTHER, what it is in the host's words: "a function" */
  bool logical;     /* the numbers were logical values */
} gmmkl_value;

/* Sets the message `"<label>" must be <wanted>, not <found>`, and returns `status`. For what only
 * a host can tell, such as an object that is no model at all. */
gmmkl_status gmmkl_refuse(gmmkl_context *ctx, gmmkl_status status, const char *label,
                          const char *wanted, const char *found);

/* ---- Options ---- */

/* Every job: its constant, its name, and the calls that take its options. */
#define GMMKL_JOBS(X)                                                                              \
  X(FIT, "fit") /* gmmkl_fit_data, gmmkl_fit_groups, streams, and EM in parts */                   \
  X(KL, "kl")   /* gmmkl_kl, gmmkl_similarity */                                                   \
  X(DIVERGENCE, "divergence")                                                                      \
  X(DIST, "dist")                                                                                  \
  X(TEST, "test")                                                                                  \
  X(EXPLAIN, "explain")                                                                            \
  X(DENSITY, "density") /* gmmkl_density, gmmkl_posterior */                                       \
  X(SAMPLE, "sample")                                                                              \
  X(COMPARE, "compare")                                                                            \
  X(ADAPT, "adapt")                                                                                \
  X(CONFINT, "confint")                                                                            \
  X(LRT, "lrt")                                                                                    \
  X(IMPUTE, "impute")                                                                              \
  X(OUTLIER, "outlier")                                                                            \
  X(ENTROPY, "entropy") /* gmmkl_entropy, gmmkl_mi */                                              \
  X(MI, "mi")           /* gmmkl_mi_data */                                                        \
  X(GRADIENT, "gradient")                                                                          \
  X(REDUCE, "reduce")

#define GMMKL_JOB_CONSTANT(constant, name) GMMKL_JOB_##constant,
typedef enum { GMMKL_JOBS(GMMKL_JOB_CONSTANT) GMMKL_JOB_COUNT } gmmkl_job;

/* The job of that name, or GMMKL_JOB_COUNT if there is none. */
gmmkl_job gmmkl_job_named(const char *name);

/* Wherever a call takes options, NULL stands for the defaults. */
typedef struct gmmkl_options gmmkl_options;

gmmkl_status gmmkl_options_new(gmmkl_context *ctx, gmmkl_job job, gmmkl_options **options);

/* Checks and sets one option, named in the context's spelling (MATLAB's in any case). An absent
 * value leaves the default. What `value` points to is borrowed. */
gmmkl_status gmmkl_set(gmmkl_context *ctx, gmmkl_options *options, const char *name,
                       const gmmkl_value *value);
gmmkl_status gmmkl_set_number(gmmkl_context *ctx, gmmkl_options *options, const char *name,
                              double number);
gmmkl_status gmmkl_set_word(gmmkl_context *ctx, gmmkl_options *options, const char *name,
                            const char *word);

typedef struct {
  const char *r_name, *matlab_name; /* NULL where that host lacks the option */
  gmmkl_value fallback;             /* absent where the default depends on the input */
} gmmkl_option_info;

/* Describes a job's options one by one. Returns false past the last. */
bool gmmkl_option_at(gmmkl_job job, size_t index, gmmkl_option_info *info);

/* The names of the KL methods and of the measures. NULL past the last. */
const char *gmmkl_method_name(size_t index);
const char *gmmkl_measure_name(size_t index);

/* ---- Tables: results that become a data frame or a struct ---- */

typedef struct {
  const char *name;
  const double *numbers; /* exactly one of these three is set; NaN marks a missing number */
  const bool *flags;
  const char *const *words;
} gmmkl_column;

typedef struct {
  size_t rows, count;
  const gmmkl_column *columns;
} gmmkl_table;

/* ---- Work for several processes ----
 *
 * gmmkl_fit_groups(), gmmkl_dist() and gmmkl_test() can be shared out. Every process makes the same
 * call with the same `seed` option. The result does not depend on the number of parts. */

/* Plain numbers that can travel between processes. Only the core reads them. */
typedef struct {
  size_t count;
  const double *numbers;
} gmmkl_packet;

/* The next such call does part `part` (from 0) of `parts`, and returns GMMKL_PART_DONE. */
void gmmkl_do_part(gmmkl_context *ctx, size_t part, size_t parts);
gmmkl_packet gmmkl_part_result(const gmmkl_context *ctx);

/* The next such call builds its result and its warnings from the results of all parts, in order. */
void gmmkl_join_parts(gmmkl_context *ctx, const gmmkl_packet *results, size_t parts);

/* A value for the `seed` option that gives what the call would have given without one. */
double gmmkl_draw_seed(gmmkl_context *ctx);

#endif
