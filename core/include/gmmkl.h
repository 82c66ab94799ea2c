/* gmmkl: fit Gaussian mixtures, and say how different two of them are.
 *
 * Every call takes a context and returns a status. Whatever a call returns by pointer lives in the
 * context, until gmmkl_context_free(). Inputs are borrowed, and must outlive the calls that use
 * them. A context serves one thread at a time. Arrays that come from a host, and matrices with a
 * row per observation, are column-major. Numbers that users see (rows, components) count from 1. */
#ifndef GMMKL_H
#define GMMKL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GMMKL_VERSION "0.1.0"
#define GMMKL_FILE_VERSION 1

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
} gmmkl_value;

/* Sets the message `"<label>" must be <wanted>, not <found>`, and returns `status`. For what only
 * a host can tell, such as an object that is no model at all. */
gmmkl_status gmmkl_refuse(gmmkl_context *ctx, gmmkl_status status, const char *label,
                          const char *wanted, const char *found);

/* ---- Options ---- */

typedef enum {
  GMMKL_JOB_FIT,        /* gmmkl_fit_data, gmmkl_fit_groups, streams, and EM in parts */
  GMMKL_JOB_KL,         /* gmmkl_kl, gmmkl_similarity */
  GMMKL_JOB_DIVERGENCE, /* gmmkl_divergence */
  GMMKL_JOB_DIST,       /* gmmkl_dist */
  GMMKL_JOB_TEST,       /* gmmkl_test */
  GMMKL_JOB_EXPLAIN,    /* gmmkl_explain */
  GMMKL_JOB_DENSITY,    /* gmmkl_density, gmmkl_posterior */
  GMMKL_JOB_SAMPLE      /* gmmkl_sample */
} gmmkl_job;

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

/* ---- Models ---- */

/* k components in d variables, stored component by component. A C program may fill one in itself:
 * every call checks the models that it is given. */
struct gmmkl_model {
  size_t k, d;
  bool diagonal;
  const double *weights;     /* k */
  const double *means;       /* variable j of component c at [c * d + j] */
  const double *covariances; /* k symmetric d x d matrices or, if diagonal, laid out as the means */
  const char *const *names;  /* d, or NULL */
  const bool *collapsed;     /* k, or NULL */
  const char *label;         /* what messages call it, such as the argument's name; or NULL */
};

typedef enum {
  GMMKL_COVARIANCES, /* d x d x k, one shared d x d or, in one dimension, a vector of variances */
  GMMKL_VARIANCES,   /* k x d */
  GMMKL_SD,          /* k x d */
  GMMKL_SIGMA        /* gmdistribution's: d x d x k, 1 x d x k, d x d, 1 x d, or such a vector */
} gmmkl_spread;

/* A model as a host holds it. The means are k x d; a vector is k values in one dimension or, if k
 * is 1, one point. */
typedef struct {
  const char *label; /* NULL while the user is building the model from its parts */
  gmmkl_value weights, means, spread;
  gmmkl_spread spread_kind;
  gmmkl_value names, collapsed; /* optional */
} gmmkl_model_parts;

/* Checks every shape and value, and copies the numbers. Weights are rescaled if their sum is off by
 * more than 1e-12 but by no more than typing explains. */
gmmkl_status gmmkl_model_new(gmmkl_context *ctx, const gmmkl_model_parts *parts,
                             const gmmkl_model **model);

/* Checks the three fields that say what a model file holds, and gives the kind of its spread. */
gmmkl_status gmmkl_check_file(gmmkl_context *ctx, const char *path, const gmmkl_value *format,
                              const gmmkl_value *version, const gmmkl_value *covariance_type,
                              gmmkl_spread *spread_kind);

/* `variables` are names, or numbers from 1. The result has them in that order. */
gmmkl_status gmmkl_marginal(gmmkl_context *ctx, const gmmkl_model *model,
                            const gmmkl_value *variables, const gmmkl_model **result);

/* The distribution of the other variables, given that `variables` have `values`. */
gmmkl_status gmmkl_conditional(gmmkl_context *ctx, const gmmkl_model *model,
                               const gmmkl_value *variables, const gmmkl_value *values,
                               const gmmkl_model **result);

/* Merges components by Runnalls' rule until k are left. The mean and covariance are kept, except
 * that a diagonal model stays diagonal and keeps the variances only. */
gmmkl_status gmmkl_reduce(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *k,
                          const gmmkl_model **result);

/* One full Gaussian with the mixture's mean and covariance. */
gmmkl_status gmmkl_moments(gmmkl_context *ctx, const gmmkl_model *model,
                           const gmmkl_model **result);

/* One-dimensional models only. `out` has room for as many numbers as come in; NaN gives NaN. With
 * `upper`, probabilities are of the upper tail. */
gmmkl_status gmmkl_cdf(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *q,
                       bool upper, double *out);
gmmkl_status gmmkl_quantile(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *p,
                            bool upper, double *out);

/* ---- Data ---- */

/* A view of a host's rows. NaN marks a missing value. Where both the data and a model name their
 * variables, columns are matched by name and the others are ignored. */
typedef struct {
  size_t rows, d;
  const double *const *columns; /* d; NULL for a column that holds no numbers */
  const char *const *types;     /* d, or NULL: what each such column holds, as "a factor" */
  const size_t *index;          /* `rows` positions in the columns, or NULL for the first `rows` */
  const char *const *names;     /* d, or NULL */
  const char *label;
} gmmkl_data;

/* Views a matrix. A plain vector, or in MATLAB's spelling a single row, is one variable to a fit
 * (`model` is NULL) or to a one-dimensional model, and otherwise one point. `names` may be NULL or
 * absent; those of a plain vector count only when it is a point. */
gmmkl_status gmmkl_data_new(gmmkl_context *ctx, const char *label, const gmmkl_value *matrix,
                            const gmmkl_value *names, const gmmkl_model *model, gmmkl_data *data);

/* `out` has room for a number per row. An incomplete row gets the density of what it holds, an
 * empty row NaN, and an infinite one a density of 0. */
gmmkl_status gmmkl_density(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                           const gmmkl_options *options, bool logarithm, double *out);

/* `posterior` is rows x k, and `labels` the likeliest component of each row, from 1. Either may be
 * NULL. An empty row gets the weights; an infinite value is an error. */
gmmkl_status gmmkl_posterior(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                             const gmmkl_options *options, double *posterior, double *labels);

/* Checks that a result of rows x columns is within the limits, before a host allocates it. */
gmmkl_status gmmkl_check_size(gmmkl_context *ctx, size_t rows, size_t columns);

/* Checks a requested number of draws from `model`, and the size of their matrix. */
gmmkl_status gmmkl_sample_size(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *n,
                               size_t *rows);

/* `out` is rows x d. `labels` may be NULL. */
gmmkl_status gmmkl_sample(gmmkl_context *ctx, const gmmkl_model *model, size_t rows,
                          const gmmkl_options *options, double *out, double *labels);

/* ---- Fits ---- */

typedef struct {
  gmmkl_model model;
  const char *family; /* "full", "diagonal" or "spherical" */
  bool shared, converged;
  double loglik, df, n, aic, bic, icl; /* smaller criteria are better */
  size_t iterations;
  size_t missing;                /* values that were missing */
  size_t starts, starts_at_best; /* starts tried, and how many of them reached the best value */
  const double *resolution;      /* d rounding steps; 0 for a column that shows none */
  const double *trace;           /* iterations + 1 log-likelihoods, the last being `loglik` */
  const char *criterion;
  /* A row per candidate: k, covariance, shared, loglik, df, AIC, BIC, ICL, converged, collapsed,
   * chosen, and a note that says why one was skipped or passed over. */
  gmmkl_table selection;
} gmmkl_fit;

/* Fits by maximum likelihood. The number of components is the option "k". The option "weights" is
 * a number per row, or one column of the data, by name or by number, which is then no variable. */
gmmkl_status gmmkl_fit_data(gmmkl_context *ctx, const gmmkl_data *data,
                            const gmmkl_options *options, const gmmkl_fit **fit);

/* One fit per group. `membership` has a number per row, from 1 to the number of `names`. */
gmmkl_status gmmkl_fit_groups(gmmkl_context *ctx, const gmmkl_data *data,
                              const gmmkl_value *membership, const gmmkl_value *names,
                              const gmmkl_options *options, const gmmkl_fit **fits);

/* AIC and BIC of a stored fit. */
double gmmkl_aic(double loglik, double df);
double gmmkl_bic(double loglik, double df, double n);

/* ---- EM in parts ---- */

typedef struct gmmkl_statistics gmmkl_statistics;

/* The E-step on one piece of data. Sums are taken about the model's means. */
gmmkl_status gmmkl_accumulate(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                              const gmmkl_options *options, gmmkl_statistics **statistics);

/* Adds `from` to `into`. Both must come from the same model. */
gmmkl_status gmmkl_merge(gmmkl_context *ctx, gmmkl_statistics *into, const gmmkl_statistics *from);

/* The M-step, by the options covariance, shared, ridge, fixed and resolution. `loglik`, which may
 * be NULL, receives the log-likelihood of the model that the statistics came from. */
gmmkl_status gmmkl_update(gmmkl_context *ctx, const gmmkl_statistics *statistics,
                          const gmmkl_options *options, const gmmkl_model **model, double *loglik);

/* ---- Fits of data that come in pieces ----
 *
 *   gmmkl_stream_new(ctx, pieces, options, &stream);
 *   while ((request = gmmkl_stream_request(stream)).count > 0)
 *     for each piece, in order:
 *       gmmkl_answer(any_ctx, request, piece, &data, &reply);   // here, or in another process
 *       gmmkl_stream_take(ctx, stream, reply);
 *   gmmkl_stream_fit(stream);
 */

/* Plain numbers that can travel between processes. Only the core reads them. */
typedef struct {
  size_t count;
  const double *numbers;
} gmmkl_packet;

typedef struct gmmkl_stream gmmkl_stream;

/* The stream lives in `ctx`, which must be the context of every later call on it. */
gmmkl_status gmmkl_stream_new(gmmkl_context *ctx, size_t pieces, const gmmkl_options *options,
                              gmmkl_stream **stream);

/* What to ask of every piece next; valid until the last piece's reply is taken. Empty when done. */
gmmkl_packet gmmkl_stream_request(const gmmkl_stream *stream);

/* Answers for piece number `piece`, from 0, whose label names it in messages. The first request
 * needs only piece 0, and fixes the variables: later ones carry them, and refuse other columns. */
gmmkl_status gmmkl_answer(gmmkl_context *ctx, gmmkl_packet request, size_t piece,
                          const gmmkl_data *data, gmmkl_packet *reply);

/* How many pieces, counted from the first, the current request is for. */
size_t gmmkl_stream_pieces(const gmmkl_stream *stream);

/* Takes the next piece's reply. A reply to another request, or from another piece, is refused. The
 * last one sets off the work that leads to the next request, which may be long. */
gmmkl_status gmmkl_stream_take(gmmkl_context *ctx, gmmkl_stream *stream, gmmkl_packet reply);

/* The best model so far, which works as a start; NULL while there is none. */
const gmmkl_model *gmmkl_stream_model(const gmmkl_stream *stream);

/* NULL until the stream is done. */
const gmmkl_fit *gmmkl_stream_fit(const gmmkl_stream *stream);

/* ---- Divergences ---- */

typedef struct {
  const char *method;
  double estimate;
  double se;           /* 0 for a formula or for quadrature */
  double lower, upper; /* guaranteed bounds on the true value; NaN without the option "details" */
  double n;            /* draws used */
} gmmkl_estimate;

typedef struct {
  size_t count; /* one per method asked for */
  const gmmkl_estimate *estimates;
} gmmkl_estimates;

/* KL(f || g), in nats. */
gmmkl_status gmmkl_kl(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                      const gmmkl_options *options, gmmkl_estimates *result);

/* 1 / (1 + KL), a negative estimate counting as 0. The error and bounds are on that scale too. */
gmmkl_status gmmkl_similarity(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                              const gmmkl_options *options, gmmkl_estimates *result);

gmmkl_status gmmkl_divergence(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                              const gmmkl_options *options, gmmkl_estimates *result);

/* ---- Analyses ---- */

typedef struct {
  size_t rows, columns;
  const double *values; /* column-major: the row's model against the column's */
  bool symmetric; /* one list and a symmetric measure; then exactly so, with 0 on the diagonal */
  const char *measure, *method;
} gmmkl_matrix;

/* All pairs of `x` or, unless `y` is NULL, each of `x` against each of `y`. */
gmmkl_status gmmkl_dist(gmmkl_context *ctx, const gmmkl_model *const *x, size_t x_count,
                        const gmmkl_model *const *y, size_t y_count, const gmmkl_options *options,
                        gmmkl_matrix *result);

typedef struct {
  double statistic, p_value, null_median;
  size_t permutations;
  const double *null; /* the statistic of each permutation */
  const char *measure;
  const gmmkl_fit *x_fit, *y_fit;
} gmmkl_test_result;

/* A permutation test that repeats both fits each time. `fit_options` holds k. */
gmmkl_status gmmkl_test(gmmkl_context *ctx, const gmmkl_data *x, const gmmkl_data *y,
                        const gmmkl_options *options, const gmmkl_options *fit_options,
                        gmmkl_test_result *result);

/* By variable, the columns are variable, alone, given_rest, alone_se and given_rest_se. By
 * component of f, they are component, weight, contribution, share and se. */
gmmkl_status gmmkl_explain(gmmkl_context *ctx, const gmmkl_model *f, const gmmkl_model *g,
                           const gmmkl_options *options, gmmkl_table *result);

/* ---- Work for several processes ----
 *
 * gmmkl_fit_groups(), gmmkl_dist() and gmmkl_test() can be shared out. Every process makes the same
 * call with the same `seed` option. The result does not depend on the number of parts. */

/* The next such call does part `part` (from 0) of `parts`, and returns GMMKL_PART_DONE. */
void gmmkl_do_part(gmmkl_context *ctx, size_t part, size_t parts);
gmmkl_packet gmmkl_part_result(const gmmkl_context *ctx);

/* The next such call builds its result and its warnings from the results of all parts, in order. */
void gmmkl_join_parts(gmmkl_context *ctx, const gmmkl_packet *results, size_t parts);

/* A value for the `seed` option that gives what the call would have given without one. */
double gmmkl_draw_seed(gmmkl_context *ctx);

#ifdef __cplusplus
}
#endif
#endif
