/* McLachlan's bootstrap of the likelihood ratio. The null distribution depends on how hard the
 * larger model is searched for, so the data and the replicates get the same quick search. A full
 * search of the data counts too, but only where it gains far more than it could under the null. */
#include <math.h>

#include "base/memory.h"
#include "base/share.h"
#include "inference/extra_component.h"
#include "inference/nested_fits.h"
#include "model/sample.h"

/* In BIC: Kass and Raftery's very strong evidence. With 0, 8% of true nulls were rejected. */
static const double CLEAR_LEAD = 10;

/* The children of the seed. */
enum { SEED_OF_FITS, SEED_OF_SAMPLES };

typedef struct {
  gk_nested_fits nested;
  uint64_t seed;
  size_t replicates; /* for each fit but the last */
  size_t observations, complete;
} job;

static gmmkl_status check_request(gmmkl_context *ctx, const gk_fit_plan *plan) {
  static const gk_option unusable[] = {GK_START, GK_CRITERION, GK_PRIOR, GK_RIDGE};
  for (size_t i = 0; i < GK_COUNT(unusable); i++)
    if (gk_given(plan->options, unusable[i]))
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                     "a test of k compares plain maxima of the likelihood, and takes no \"%s\"",
                     gk_option_name(ctx, unusable[i]));
  for (size_t i = 1; i < plan->count; i++) {
    if (plan->rules[i].family != plan->rules[0].family)
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "a test of k needs one family in \"%s\" and \"%s\"",
                     gk_option_name(ctx, GK_COVARIANCE), gk_option_name(ctx, GK_SHARED));
    if (plan->rules[i].k < plan->rules[i - 1].k)
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" must ascend, but %zu comes after %zu",
                     gk_option_name(ctx, GK_K), plan->rules[i].k, plan->rules[i - 1].k);
  }
  return GMMKL_OK;
}

/* The whole observations that row i stands for. */
static double copies_of(const gk_nested_fits *nested, size_t i) {
  return nested->columns.weighing.sampling ? 1 : fmax(1, round(gk_weight_at(&nested->rows, i)));
}

static gmmkl_status count_observations(gmmkl_context *ctx, job *work) {
  const gk_rows *rows = &work->nested.rows;
  for (size_t i = 0; i < rows->data.rows; i++) {
    work->observations += (size_t)copies_of(&work->nested, i);
    if (i < rows->complete) work->complete = work->observations;
  }
  return gk_check_cells(ctx, "a bootstrap sample", work->observations, rows->data.d);
}

/* Gives drawn rows the gaps, the rounding and the weights of the observed ones. */
static void imitate(const job *work, const double *steps, double *numbers, double *weights) {
  const gk_rows *rows = &work->nested.rows;
  for (size_t i = 0, at = 0; i < rows->data.rows; i++) {
    const double copies = copies_of(&work->nested, i);
    for (const size_t end = at + (size_t)copies; at < end; at++) {
      weights[at] = gk_weight_at(rows, i) / copies;
      for (size_t j = 0; j < rows->data.d; j++) {
        const double seen = gk_value_at(rows, i, j);
        double *value = numbers + j * work->observations + at;
        if (isnan(seen)) *value = NAN;
        if (steps[j] > 0) *value = seen + steps[j] * round((*value - seen) / steps[j]);
      }
    }
  }
}

static gmmkl_status draw_sample(gmmkl_context *ctx, const job *work, const gk_nested_fit *null,
                                uint64_t seed, gk_rows *rows) {
  const size_t n = work->observations, d = null->mixture.d;
  double *numbers = GK_NEW(ctx, double, n * (d + 1));
  const double **columns = GK_NEW(ctx, const double *, d);
  GK_TRY(ctx->status);
  GK_TRY(gk_draw_rows(ctx, &null->mixture, n, seed, numbers, NULL));
  imitate(work, null->fit.resolution, numbers, numbers + n * d);
  for (size_t j = 0; j < d; j++) columns[j] = numbers + j * n;
  *rows = (gk_rows){.data = {.rows = n, .d = d, .columns = columns},
                    .weights = work->nested.rows.weights ? numbers + n * d : NULL,
                    .complete = work->complete};
  return gk_poll(ctx, 20 * (double)(n * d));
}

/* Replaces `m` by the maximum that EM leads to. */
static gmmkl_status climb(gmmkl_context *ctx, const gk_rules *rules, const gk_rows *rows,
                          gk_stopping stopping, gk_mixture *m, double *loglik) {
  gk_em em;
  gk_pass *pass = NULL;
  GK_TRY(gk_em_new(ctx, rules, m->d, &em));
  GK_TRY(gk_pass_new(ctx, rows, m, &pass));
  gk_em_start(&em, m, stopping);
  GK_TRY(gk_em_run(ctx, &em, pass, SIZE_MAX));
  gk_mixture_copy(m, &em.current);
  *loglik = em.loglik;
  return GMMKL_OK;
}

/* Number 0 of each step is the data. */
static gmmkl_status find_ratio(gmmkl_context *ctx, size_t task, size_t slot, void *shared,
                               gmmkl_packet *packet) {
  (void)slot;
  const job *work = shared;
  const size_t step = task / (work->replicates + 1), number = task % (work->replicates + 1);
  const gk_mixture *fitted = &work->nested.fits[step].mixture;
  const uint64_t seed =
      gk_child_seed(gk_child_seed(gk_child_seed(work->seed, SEED_OF_SAMPLES), fitted->k), number);
  double *ratio = GK_NEW(ctx, double, 1), smaller = 0, larger = 0;
  const gk_mark mark = gk_mark_now(ctx);
  gk_rows rows = work->nested.rows;
  gk_mixture null;
  gk_random random = gk_random_stream(seed, 0);
  GK_TRY(gk_mixture_new(ctx, fitted->k, fitted->d, fitted->diagonal, &null));
  gk_mixture_copy(&null, fitted);
  if (number > 0)
    GK_TRY(draw_sample(ctx, work, &work->nested.fits[step], gk_child_seed(seed, 1), &rows));
  GK_TRY(climb(ctx, &work->nested.fits[step].rules, &rows,
               gk_stopping_for_ratios(work->nested.size), &null, &smaller));
  GK_TRY(gk_add_components(ctx, &work->nested.fits[step + 1].rules, &work->nested.columns, &rows,
                           &null, &random, &larger));
  gk_release(ctx, mark);
  *ratio = fmax(0, 2 * (larger - smaller));
  *packet = (gmmkl_packet){1, ratio};
  return GMMKL_OK;
}

static gmmkl_status tabulate(gmmkl_context *ctx, const job *work, const gmmkl_packet *ratios,
                             gmmkl_table *table) {
  const size_t steps = work->nested.count - 1;
  double *k = GK_NEW(ctx, double, 3 * steps);
  GK_TRY(ctx->status);
  double *statistics = k + steps, *p = statistics + steps;
  for (size_t step = 0; step < steps; step++) {
    const gmmkl_fit *smaller = &work->nested.fits[step].fit,
                    *larger = &work->nested.fits[step + 1].fit;
    k[step] = (double)smaller->model.k;
    statistics[step] = ratios++->numbers[0];
    if (larger->bic < smaller->bic - CLEAR_LEAD &&
        work->nested.fits[step + 1].concerns.spike_count == 0)
      statistics[step] = fmax(statistics[step], 2 * (larger->loglik - smaller->loglik));
    size_t as_large = 0;
    for (size_t i = 0; i < work->replicates; i++)
      as_large += !(ratios++->numbers[0] < statistics[step] - 1e-9);
    p[step] = (double)(1 + as_large) / (double)(1 + work->replicates);
  }
  const gmmkl_column columns[] = {
      {"k", .numbers = k}, {"statistic", .numbers = statistics}, {"p.value", .numbers = p}};
  *table = (gmmkl_table){steps, GK_COUNT(columns),
                         gk_clone(ctx, columns, GK_COUNT(columns), sizeof *columns)};
  return ctx->status;
}

/* The threads, the progress and the seed may be among the options of the fits. */
static gmmkl_status begin(gmmkl_context *ctx, const gmmkl_options *options,
                          const gmmkl_options **fit_options, job *work) {
  static const gk_option common[] = {GK_THREADS, GK_PROGRESS, GK_DISPLAY, GK_SEED};
  gk_begin(ctx);
  GK_TRY(gk_resolve_options(ctx, GMMKL_JOB_LRT, &options));
  GK_TRY(gk_resolve_options(ctx, GMMKL_JOB_FIT, fit_options));
  gmmkl_options both = *options;
  for (const gk_option *id = common; id < common + GK_COUNT(common); id++)
    if (!gk_given(&both, *id)) both.given[*id] = (*fit_options)->given[*id];
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_LRT, &(const gmmkl_options *){&both}));
  *work = (job){.seed = gk_seed(ctx, &both),
                .replicates = (size_t)gk_option_number(options, GK_BOOTSTRAPS)};
  return GMMKL_OK;
}

gmmkl_status gmmkl_lrt(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_options *options,
                       const gmmkl_options *fit_options, gmmkl_table *result) {
  static const double usual_k[] = {1, 2, 3, 4, 5};
  job work;
  GK_TRY(begin(ctx, options, &fit_options, &work));
  gmmkl_options fitting = *fit_options;
  if (!gk_given(&fitting, GK_K))
    fitting.given[GK_K] = (gmmkl_value){GMMKL_NUMBERS, GK_COUNT(usual_k), .numbers = usual_k};
  GK_TRY(gk_plan_nested_fits(ctx, data, &fitting, &work.nested));
  GK_TRY(check_request(ctx, &work.nested.plan));
  GK_TRY(count_observations(ctx, &work));
  GK_TRY(gk_make_nested_fits(ctx, gk_child_seed(work.seed, SEED_OF_FITS), &work.nested));
  const gmmkl_packet *ratios = NULL;
  GK_TRY(gk_share(ctx, "Bootstrap samples", (work.nested.count - 1) * (work.replicates + 1),
                  find_ratio, &work, &ratios));
  gk_warn_of_columns(ctx, &work.nested.columns, work.nested.rows.data.names,
                     work.nested.fits->mixture.diagonal);
  for (size_t i = 0; i + 1 < work.nested.count; i++)
    if (work.nested.fits[i].concerns.spike_count > 0)
      gk_warn(ctx, "collapsed",
              "the fit with k = %zu has a collapsed component, so the floor on its variance shapes "
              "the test; drop the point mass, or try fewer components",
              work.nested.fits[i].mixture.k);
  return tabulate(ctx, &work, ratios, result);
}
