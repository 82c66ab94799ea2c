/* Fits as many components as the criterion wants, and gives each cluster those that were joined. */
#include "gmmkl/clusters.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "clusters/join.h"
#include "fit/in_memory.h"
#include "fit/ties/smooth.h"
#include "inference/model_rows.h"
#include "model/impute.h"

/* The number of components is chosen on a sample, which keeps it from growing with the rows, and is
 * at most this many more than that of the clusters. */
enum { SAMPLE = 10000, MOST_EXTRA = 64 };

/* A fit is out of reach when it is behind the best by the charge for so many components. */
static const double MOST_LAG = 2;

typedef struct {
  gmmkl_options options;
  gk_rows rows;
  gk_columns columns;
  uint64_t seed;
  double prior;   /* unless the option gives one */
  size_t room;    /* the most components that the rows can fill */
  gmmkl_fit best; /* so far; of no components at first */
  double least;   /* its criterion */
  double lag;     /* of the last fit behind it, in what BIC charges for a component */
  bool tried[MOST_EXTRA + 1];
  const char *families[4]; /* those still tried, unless the options name others */
} job;

static gmmkl_status read_options(gmmkl_context *ctx, const gmmkl_options *given, job *work,
                                 size_t *wanted) {
  static const gk_option unusable[] = {GK_START, GK_LABELS, GK_FIXED};
  static const double loose = 1e-5;
  for (size_t i = 0; i < GK_COUNT(unusable); i++)
    if (gk_given(given, unusable[i]))
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "clusters are found afresh, and take no \"%s\"",
                     gk_option_name(ctx, unusable[i]));
  const gmmkl_value *k = &given->given[GK_K];
  if (k->count > 1)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" must be one number of clusters, or be left out, not %s",
                   gk_option_name(ctx, GK_K), gk_describe(k).text);
  *wanted = k->count ? (size_t)k->numbers[0] : 0;
  work->options = *given;
  gmmkl_value *own = work->options.given;
  if (!gk_given(given, GK_PRIOR))
    own[GK_PRIOR] = (gmmkl_value){GMMKL_NUMBERS, 1, .numbers = &work->prior};
  if (!gk_given(given, GK_TOL)) own[GK_TOL] = (gmmkl_value){GMMKL_NUMBERS, 1, .numbers = &loose};
  return GMMKL_OK;
}

/* Joining makes up for a family that fits less closely, so a few are enough. In many variables
 * a small sample can pay for several components only if they share their variances. */
static void choose_families(job *work) {
  const size_t d = work->rows.data.d;
  if (gk_given(&work->options, GK_COVARIANCE) || gk_given(&work->options, GK_FACTORS)) return;
  const size_t count = d > GMMKL_MAX_FULL_VARIABLES || d >= work->rows.data.rows ? 1
                       : d > 3 ? 4 - (size_t)gk_given(&work->options, GK_SHARED)
                               : 2;
  work->options.given[GK_COVARIANCE] = (gmmkl_value){GMMKL_WORDS, count, .words = work->families};
}

static gmmkl_status fit_rows(gmmkl_context *ctx, const job *work, gmmkl_options options,
                             gk_rows rows, size_t k, gmmkl_fit *fit) {
  options.given[GK_K] = (gmmkl_value){GMMKL_NUMBERS, 1, .numbers = &(const double){(double)k}};
  gk_fit_plan plan;
  gmmkl_packet outcome;
  GK_TRY(gk_fit_plan_new(ctx, &options, &plan));
  GK_TRY(gk_plan_for_variables(ctx, &plan, rows.data.d));
  plan.quick = true;
  GK_TRY(gk_fit_quietly(ctx, &plan, rows, &work->columns, gk_child_seed(work->seed, k), &outcome));
  return gk_publish(ctx, outcome, &plan, gk_columns_of(&rows.data), fit, &(gk_concerns){0});
}

/* The prior's rows are uncorrelated, so even one would blur clusters that differ across the thin
 * directions of correlated columns. Its worth is the geometric mean of their correlations'
 * eigenvalues. */
static gmmkl_status lighten_prior(gmmkl_context *ctx, job *work) {
  gmmkl_options options = {.job = work->options.job};
  options.given[GK_PRIOR] = work->options.given[GK_PRIOR];
  options.given[GK_WEIGHT_TYPE] = work->options.given[GK_WEIGHT_TYPE];
  gmmkl_fit fit;
  gk_mixture m;
  GK_TRY(fit_rows(ctx, work, options, work->rows, 1, &fit));
  GK_TRY(gk_prepare(ctx, &fit.model, &m));
  double log_det = *m.log_dets;
  for (size_t j = 0; j < m.d; j++) log_det -= log(m.covariances[gk_variance_at(&m, j)]);
  work->prior = exp(log_det / (double)m.d);
  return GMMKL_OK;
}

static double lag_of(const job *work, double value, double df, const gmmkl_fit *fit) {
  return (value - work->least) / (df / (double)fit->model.k * log(fit->n));
}

static const double *figures_named(const gmmkl_fit *fit, const char *name) {
  const gmmkl_column *column = fit->selection.columns;
  while (strcmp(column->name, name) != 0) column++;
  return column->numbers;
}

/* A family that is out of reach, with more parameters than the fit chose, falls further behind as
 * components are added. It is also the slowest to fit. */
static void drop_families(job *work, const gmmkl_fit *fit, const double *values) {
  gmmkl_value *own = &work->options.given[GK_COVARIANCE];
  if (own->words != work->families || own->count != fit->selection.rows) return;
  const double *df = figures_named(fit, "df");
  own->count = 0;
  for (size_t f = 0; f < fit->selection.rows; f++)
    if (!(df[f] > fit->df && lag_of(work, values[f], df[f], fit) > MOST_LAG))
      work->families[own->count++] = work->families[f];
}

/* Keeps the fit if it is the best so far. */
static gmmkl_status try_components(gmmkl_context *ctx, job *work, gk_rows rows, size_t k) {
  const gk_mark mark = gk_mark_now(ctx);
  gmmkl_fit fit;
  GK_TRY(fit_rows(ctx, work, work->options, rows, k, &fit));
  const size_t criterion = gk_option_choice(&work->options, GK_CRITERION, 0);
  const double value = (double[]){fit.bic, fit.aic, fit.icl}[criterion];
  const bool better = value < work->least;
  work->lag = lag_of(work, value, fit.df, &fit);
  if (better) work->least = value, work->best = fit;
  drop_families(work, &fit, figures_named(&fit, (const char *[]){"BIC", "AIC", "ICL"}[criterion]));
  if (!better) gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Steps grow by a third, until a fit is out of reach. Then the gaps beside the best are halved. */
static gmmkl_status choose_components(gmmkl_context *ctx, job *work, gk_rows rows, size_t fewest) {
  size_t most = 0;
  GK_TRY(gk_count_distinct(ctx, &rows, fewest + MOST_EXTRA, &most));
  most = gk_max(fewest, gk_min(most, work->room));
  for (size_t k = fewest; k <= most && !(work->lag > MOST_LAG); k += 1 + (k - fewest) / 3) {
    GK_TRY(try_components(ctx, work, rows, k));
    work->tried[k - fewest] = true;
  }
  for (;;) {
    const size_t best = work->best.model.k - fewest;
    size_t below = 0, above = 0;
    while (below < best && !work->tried[best - below - 1]) below++;
    while (fewest + best + above < most && !work->tried[best + above + 1]) above++;
    if (below + above == 0) return GMMKL_OK;
    const size_t next = below >= above ? best - (below + 1) / 2 : best + (above + 1) / 2;
    work->tried[next] = true;
    GK_TRY(try_components(ctx, work, rows, fewest + next));
  }
}

static gmmkl_status fit_components(gmmkl_context *ctx, job *work, size_t fewest) {
  if (work->rows.data.rows <= 2 * (size_t)SAMPLE || fewest > SAMPLE / 40)
    return choose_components(ctx, work, work->rows, fewest);
  gk_sample sample;
  GK_TRY(gk_view_evenly(ctx, &work->rows, SAMPLE, work->seed, &sample));
  GK_TRY(choose_components(ctx, work, sample.rows, fewest));
  work->least = INFINITY;
  return try_components(ctx, work, work->rows, work->best.model.k);
}

/* Each gap gets a draw, since a conditional mean would fill the valley between two clusters. */
static gmmkl_status complete_rows(gmmkl_context *ctx, const gk_mixture *m, uint64_t seed,
                                  gk_rows *rows) {
  const size_t n = rows->data.rows;
  if (rows->complete == n) return GMMKL_OK;
  double *values = GK_NEW(ctx, double, n * m->d), *weights = GK_NEW(ctx, double, n);
  GK_TRY(ctx->status);
  GK_TRY(gk_impute(ctx, m, &rows->data, 1, seed, values));
  for (size_t i = 0; i < n; i++) weights[i] = gk_weight_at(rows, i);
  *rows = (gk_rows){.weights = weights, .complete = n};
  return gk_view_columns(ctx, values, n, m->d, &rows->data);
}

static gmmkl_status make_cluster(gmmkl_context *ctx, const gmmkl_fit *fit, const gk_mixture *m,
                                 const size_t *leaders, size_t leader, gmmkl_adapted *cluster) {
  size_t k = 0;
  double share = 0;
  for (size_t c = leader; c < m->k; c++) {
    k += leaders[c] == leader;
    share += leaders[c] == leader ? m->weights[c] : 0;
  }
  gk_mixture own;
  bool *collapsed = GK_NEW(ctx, bool, k);
  GK_TRY(gk_mixture_new(ctx, k, m->d, m->diagonal, &own));
  for (size_t c = leader, next = 0; c < m->k; c++) {
    if (leaders[c] != leader) continue;
    gk_component_copy(&own, next, m, c);
    collapsed[next] = fit->model.collapsed && fit->model.collapsed[c];
    own.weights[next++] = share > 0 ? m->weights[c] / share : 1 / (double)k;
  }
  *cluster = (gmmkl_adapted){gk_view(&own), fit->n * (1 - *m->noise) * share};
  cluster->model.names = fit->model.names;
  cluster->model.collapsed = collapsed;
  return GMMKL_OK;
}

gmmkl_status gmmkl_clusters(gmmkl_context *ctx, const gmmkl_data *data,
                            const gmmkl_options *options, size_t *count,
                            const gmmkl_adapted **clusters) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_FIT, &options));
  job work = {.seed = gk_seed(ctx, options),
              .prior = 1,
              .least = INFINITY,
              .families = {"diagonal", "full", "factor", "EEI"}};
  gk_fit_plan plan;
  gk_totals totals;
  size_t wanted = 0;
  GK_TRY(read_options(ctx, options, &work, &wanted));
  GK_TRY(gk_bind_rows(ctx, data, gk_option_value(options, GK_WEIGHTS), &work.rows));
  choose_families(&work);
  GK_TRY(gk_fit_plan_new(ctx, &work.options, &plan));
  GK_TRY(gk_plan_for_variables(ctx, &plan, work.rows.data.d));
  GK_TRY(gk_pool_columns(ctx, &plan, work.rows, &work.columns));
  GK_TRY(gk_require_weight_type(ctx, work.columns.weighing, "the choice of components"));
  GK_TRY(gk_total_rows(ctx, &work.rows, &totals));
  totals.weighing = work.columns.weighing;
  gk_rules one = plan.largest;
  one.k = 1;
  work.room = (size_t)fmin(gk_totals_size(&totals), 1e9) /
              gk_max(GK_FEWEST_ROWS, gk_rows_needed(&one, totals.d));
  if (!gk_given(options, GK_PRIOR) && !gk_stored_diagonal(one.family))
    GK_TRY(lighten_prior(ctx, &work));
  GK_TRY(fit_components(ctx, &work, gk_max(1, wanted)));
  gk_warn_of_columns(ctx, &work.columns, work.rows.data.names, work.best.model.diagonal);

  gk_mixture m;
  GK_TRY(gk_prepare(ctx, &work.best.model, &m));
  size_t *leaders = GK_NEW(ctx, size_t, m.k);
  gmmkl_adapted *made = GK_NEW(ctx, gmmkl_adapted, m.k);
  GK_TRY(ctx->status);
  /* Between the values of a rounded column lie valleys that mean nothing. */
  const gk_sample whole = {work.rows, totals.weight_sum, !totals.weighing.sampling}, *smooth = NULL;
  GK_TRY(gk_smooth(ctx, &whole, &work.columns, plan.largest.k, &smooth));
  gk_rows rows = smooth->rows;
  GK_TRY(complete_rows(ctx, &m, work.seed, &rows));
  GK_TRY(gk_join_components(ctx, &m, &rows, work.best.n / smooth->total, wanted, leaders));
  *clusters = made;
  *count = 0;
  for (size_t c = 0; c < m.k; c++)
    if (leaders[c] == c) GK_TRY(make_cluster(ctx, &work.best, &m, leaders, c, made + (*count)++));
  return GMMKL_OK;
}
