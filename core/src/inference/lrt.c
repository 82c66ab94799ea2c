/* McLachlan's bootstrap of the likelihood ratio. The null distribution depends on how hard the
 * larger model is searched for, so the data and the replicates get the same quick search. A full
 * search of the data counts too, but only where it gains far more than it could under the null.
 *
 * A step ends once enough samples have reached its statistic, and its p-value is then their share
 * of those drawn, which is still exact (Besag and Clifford, 1991). */
#include "base/parallel.h"
#include "base/share.h"
#include "base/table.h"
#include "inference/extra_component.h"
#include "inference/nested_fits.h"
#include "model/sample.h"
#include "samples/pool.h"

/* In BIC: Kass and Raftery's very strong evidence. With 0, 8% of true nulls were rejected. */
static const double CLEAR_LEAD = 10;

/* The children of the seed. */
enum { SEED_OF_FITS, SEED_OF_SAMPLES };

/* So many samples give a p-value to about a fifth of itself. More are waited for if need be, so
 * that a p-value up to 0.1 rests on all the samples. */
enum { FEWEST_AS_LARGE = 20 };

/* One k against the next. */
typedef struct {
  double k, statistic, p_value;
  atomic_size_t as_large, last; /* the samples that reached it: how many, and the highest number */
} step;

typedef struct {
  gk_nested_fits nested;
  uint64_t seed;
  step *steps;
  size_t replicates, enough; /* for each step */
  size_t observations, complete;
} job;

static gmmkl_status check_request(gmmkl_context *ctx, const gk_fit_plan *plan) {
  static const gk_option unusable[] = {GK_START, GK_CRITERION, GK_PRIOR, GK_RIDGE};
  for (size_t i = 0; i < GK_COUNT(unusable); i++)
    if (gk_given(plan->options, unusable[i]))
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                     "a test of k compares plain maxima of the likelihood, and takes no \"%s\"",
                     gk_option_name(ctx, unusable[i]));
  if (plan->open_factors && plan->rules->factors > 0)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "a test of k needs one number of factors; give \"%s\"",
                   gk_option_name(ctx, GK_FACTORS));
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
  *rows = (gk_rows){.complete = work->complete};
  GK_TRY(gk_view_columns(ctx, numbers, n, d, &rows->data));
  GK_TRY(gk_draw_rows(ctx, &null->mixture, n, seed, numbers, NULL));
  imitate(work, null->fit.resolution, numbers, numbers + n * d);
  if (work->nested.rows.weights) rows->weights = numbers + n * d;
  return gk_poll(ctx, 20 * (double)(n * d));
}

/* Number 0 is the data. A sample's ratio may be too low if it is far below theirs. */
static gmmkl_status find_ratio(gmmkl_context *ctx, const job *work, size_t at, size_t number,
                               double *ratio) {
  const gk_nested_fit *fit = &work->nested.fits[at];
  const gk_mixture *fitted = &fit->mixture;
  const uint64_t seed =
      gk_child_seed(gk_child_seed(gk_child_seed(work->seed, SEED_OF_SAMPLES), fitted->k), number);
  double larger = 0;
  const gk_mark mark = gk_mark_now(ctx);
  gk_rows rows = work->nested.rows;
  gk_mixture null;
  gk_em em;
  gk_random random = gk_random_stream(seed, 0);
  GK_TRY(gk_mixture_new(ctx, fitted->k, fitted->d, fitted->diagonal, &null));
  gk_mixture_copy(&null, fitted);
  if (number > 0) GK_TRY(draw_sample(ctx, work, fit, gk_child_seed(seed, 1), &rows));
  GK_TRY(gk_climb(ctx, &fit->rules, &rows, gk_stopping_for_ratios(work->nested.size), &null, &em));
  const double wanted = number > 0 ? em.loglik + work->steps[at].statistic / 2 : -INFINITY;
  GK_TRY(gk_add_components(ctx, &fit[1].rules, &work->nested.columns, &rows, &null, &random, wanted,
                           &larger));
  gk_release(ctx, mark);
  *ratio = fmax(0, 2 * (larger - em.loglik));
  return GMMKL_OK;
}

static gmmkl_status find_statistic(gmmkl_context *ctx, size_t at, size_t slot, void *shared) {
  (void)slot;
  job *work = shared;
  const gk_nested_fit *smaller = &work->nested.fits[at], *larger = smaller + 1;
  double *statistic = &work->steps[at].statistic;
  GK_TRY(find_ratio(ctx, work, at, 0, statistic));
  if (larger->fit.bic < smaller->fit.bic - CLEAR_LEAD && larger->concerns.spike_count == 0)
    *statistic = fmax(*statistic, 2 * (larger->fit.loglik - smaller->fit.loglik));
  return GMMKL_OK;
}

/* Gives one number if the sample reaches the statistic, and otherwise none. It is passed over only
 * after enough samples of lower numbers did, so the order of the tasks does not show. */
static gmmkl_status try_sample(gmmkl_context *ctx, size_t task, size_t slot, void *shared,
                               gmmkl_packet *packet) {
  (void)slot;
  static const double reached = 1;
  job *work = shared;
  const size_t at = task / work->replicates, number = 1 + task % work->replicates;
  step *own = &work->steps[at];
  if (atomic_load(&own->as_large) >= work->enough && atomic_load(&own->last) < number)
    return GMMKL_OK;
  double ratio = 0;
  GK_TRY(find_ratio(ctx, work, at, number, &ratio));
  if (ratio < own->statistic - 1e-9) return GMMKL_OK;
  *packet = (gmmkl_packet){1, &reached};
  for (size_t last = 0; last < number;)
    if (atomic_compare_exchange_weak(&own->last, &last, number)) break;
  atomic_fetch_add(&own->as_large, 1);
  return GMMKL_OK;
}

static double p_value(const job *work, const gmmkl_packet *samples) {
  size_t as_large = 0;
  for (size_t drawn = 1; drawn <= work->replicates; drawn++) {
    as_large += samples[drawn - 1].count;
    if (as_large == work->enough) return (double)as_large / (double)drawn;
  }
  return (double)(1 + as_large) / (double)(1 + work->replicates);
}

static gmmkl_status tabulate(gmmkl_context *ctx, job *work, const gmmkl_packet *samples,
                             gmmkl_table *table) {
  const size_t count = work->nested.count - 1;
  step *steps = work->steps;
  for (size_t at = 0; at < count; at++) {
    steps[at].k = (double)work->nested.fits[at].mixture.k;
    steps[at].p_value = p_value(work, samples + at * work->replicates);
  }
  const gmmkl_column columns[] = {{"k", .numbers = &steps->k},
                                  {"statistic", .numbers = &steps->statistic},
                                  {"p.value", .numbers = &steps->p_value}};
  return gk_table_of_structs(ctx, count, sizeof *steps, columns, GK_COUNT(columns), table);
}

gmmkl_status gmmkl_lrt(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_options *options,
                       const gmmkl_options *fit_options, gmmkl_table *result) {
  static const double usual_k[] = {1, 2, 3, 4, 5};
  GK_TRY(gk_begin_pool_job(ctx, GMMKL_JOB_LRT, &options, &fit_options));
  job work = {.seed = gk_pool_seed(ctx, options, fit_options),
              .replicates = (size_t)gk_option_number(options, GK_BOOTSTRAPS)};
  work.enough = gk_max(FEWEST_AS_LARGE, gk_ceil_div(work.replicates + 1, 10));
  gmmkl_options fitting = *fit_options;
  if (!gk_given(&fitting, GK_K))
    fitting.given[GK_K] = (gmmkl_value){GMMKL_NUMBERS, GK_COUNT(usual_k), .numbers = usual_k};
  GK_TRY(gk_plan_nested_fits(ctx, data, &fitting, &work.nested));
  GK_TRY(check_request(ctx, &work.nested.plan));
  GK_TRY(count_observations(ctx, &work));
  GK_TRY(gk_make_nested_fits(ctx, gk_child_seed(work.seed, SEED_OF_FITS), &work.nested));
  const size_t steps = work.nested.count - 1;
  const gmmkl_packet *samples = NULL;
  work.steps = GK_NEW(ctx, step, steps);
  GK_TRY(gk_parallel(ctx, NULL, steps, find_statistic, &work));
  GK_TRY(gk_share(ctx, "Bootstrap samples", steps * work.replicates, try_sample, &work, &samples));
  gk_warn_of_columns(ctx, &work.nested.columns, work.nested.rows.data.names,
                     work.nested.fits->mixture.diagonal);
  for (size_t i = 0; i + 1 < work.nested.count; i++)
    if (work.nested.fits[i].concerns.spike_count > 0)
      gk_warn(ctx, "collapsed",
              "the fit with k = %zu has a collapsed component, so the floor on its variance shapes "
              "the test; drop the point mass, or try fewer components",
              work.nested.fits[i].mixture.k);
  return tabulate(ctx, &work, samples, result);
}
