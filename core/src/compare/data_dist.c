/* Divergences between the populations behind samples.
 *
 * With r = log(p / q), each measure here is the mean of some h(r) under p less its mean under q.
 * Every sample is fitted in folds, and r comes from fits that did not see the row. So if p = q the
 * two means are equal, whatever the sizes of the samples and however poor the fits. The fits grow
 * with the number of samples, and a pair costs only the densities of its rows. */
#include <math.h>

#include "base/memory.h"
#include "base/share.h"
#include "divergence/compare.h"
#include "model/density.h"
#include "ratio/folds.h"

/* Rows alone cannot show a ratio beyond their number, so r is held within log n, which steadies it.
 * For distant samples only the Gaussians' tails tell far from farther. So as the squared Hellinger
 * distance of a pair grows from NEAR to FAR, r comes more and more from the bare fits, unbounded.
 * Samples of 100 rows from one population of GvHD cells stay below NEAR. */
static const double NEAR = 0.1, FAR = 0.3;

/* The sums that one sample's rows give against another's fits: of h(r), and of h(-r). */
enum { FORWARD, BACKWARD, BARE_FORWARD, BARE_BACKWARD, HELLINGER, SUMS };

static double h_jeffreys(double r) { return r; }
static double h_kl(double r) { return fabs(r) < 1e-8 ? r / 2 : -r / expm1(-r) - 1; }
static double h_hellinger(double r) { return tanh(r / 4) / 2; }
static double h_tv(double r) { return r > 0 ? 0.5 : r < 0 ? -0.5 : 0; }

static double h_js(double r) {
  const double a = fabs(r), t = exp(-a), lift = -log1p(expm1(-a) / 2);
  return a < 1e-4 ? r / 8 : copysign(((1 + t) * lift - a * t) / (2 * (1 - t)), r);
}

static double as_it_is(double value) { return value; }

typedef struct {
  const char *name;
  double (*h)(double r), (*finish)(double difference);
} formula;

static const formula FORMULAS[] = {
    {"kl", h_kl, as_it_is},  {"jeffreys", h_jeffreys, as_it_is}, {"js", h_js, as_it_is},
    {"sqrt_js", h_js, sqrt}, {"hellinger", h_hellinger, sqrt},   {"tv", h_tv, as_it_is}};

typedef struct {
  gk_pool pool;
  const gk_measure *measure;
  const formula *formula;
  const gk_fold *folds;
} job;

static gmmkl_status find_formula(gmmkl_context *ctx, const gmmkl_options *options, job *work) {
  gk_plan plan;
  GK_TRY(gk_refuse_integration(ctx, options, "a matrix from data"));
  GK_TRY(gk_plan_from(ctx, options, 0, &plan));
  work->measure = plan.measure;
  gk_text list = {""};
  for (size_t i = 0; i < GK_COUNT(FORMULAS); i++) {
    work->formula = &FORMULAS[i];
    if (gk_same_ignoring_case(FORMULAS[i].name, plan.measure->name)) return GMMKL_OK;
    gk_list_add(&list, gk_quote(FORMULAS[i].name).text, i, GK_COUNT(FORMULAS), "or");
  }
  return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                 "from data, \"%s\" must be %s; for \"%s\", fit the samples and compare the models",
                 gk_option_name(ctx, GK_MEASURE), list.text, plan.measure->name);
}

/* The log densities of some rows under a fold's fit, and then under the bare one. */
static gmmkl_status log_densities(gmmkl_context *ctx, const gk_fold *f, const gmmkl_data *rows,
                                  double *out) {
  GK_TRY(gk_evaluate_with_noise(ctx, &f->fit, rows, (gk_evaluation){.log_density = out}));
  if (f->trimmed)
    return gk_evaluate_with_noise(ctx, &f->bare, rows,
                                  (gk_evaluation){.log_density = out + rows->rows});
  for (size_t i = 0; i < rows->rows; i++) out[rows->rows + i] = out[i];
  return GMMKL_OK;
}

/* Adds rows of sample s to its sums against sample t. */
static void add_ratios(const job *work, const gk_rows *rows, size_t s, size_t t, const double *own,
                       const double *other, double *sums) {
  const size_t n = rows->data.rows;
  const double *sizes = work->pool.sizes, bound = log1p(fmin(sizes[s], sizes[t]));
  for (size_t i = 0; i < n; i++) {
    const double share = gk_weight_at(rows, i) / sizes[s], bare = own[n + i] - other[n + i];
    if (!isfinite(bare)) continue;
    const double r = fmax(-bound, fmin(bound, own[i] - other[i]));
    const double h = work->formula->h(r), h_bare = bare == r ? h : work->formula->h(bare);
    const bool odd = work->measure->symmetric;
    /* KL's h(r) - h(-r) is r. */
    sums[FORWARD] += share * h;
    sums[BACKWARD] += share * (odd ? -h : h - r);
    sums[BARE_FORWARD] += share * h_bare;
    sums[BARE_BACKWARD] += share * (odd ? -h_bare : h_bare - bare);
    sums[HELLINGER] += share * h_hellinger(r);
  }
}

static gmmkl_status score_sample(gmmkl_context *ctx, size_t s, size_t slot, void *shared,
                                 gmmkl_packet *packet) {
  (void)slot;
  const job *work = shared;
  const size_t samples = work->pool.groups;
  double *sums = GK_NEW(ctx, double, samples * SUMS);
  for (size_t v = 0; v < GK_FOLDS; v++) {
    const gk_mark mark = gk_mark_now(ctx);
    const gk_rows *held = &work->folds[s * GK_FOLDS + v].held;
    double *own = GK_NEW(ctx, double, 4 * held->data.rows);
    GK_TRY(ctx->status);
    double *other = own + 2 * held->data.rows;
    GK_TRY(log_densities(ctx, &work->folds[s * GK_FOLDS + v], &held->data, own));
    for (size_t t = 0; t < samples; t++) {
      GK_TRY(log_densities(ctx, &work->folds[t * GK_FOLDS + v], &held->data, other));
      add_ratios(work, held, s, t, own, other, sums + t * SUMS);
      GK_TRY(gk_poll(ctx, 200 * (double)held->data.rows));
    }
    gk_release(ctx, mark);
  }
  *packet = (gmmkl_packet){samples * SUMS, sums};
  return GMMKL_OK;
}

static double combine(const job *work, const double *own, const double *other) {
  const double far = fmax(0, fmin(1, (own[HELLINGER] + other[HELLINGER] - NEAR) / (FAR - NEAR)));
  const double steady = own[FORWARD] - other[BACKWARD],
               bare = own[BARE_FORWARD] - other[BARE_BACKWARD];
  return work->formula->finish(fmax(0, steady + far * (bare - steady)));
}

static gmmkl_status fill_matrix(gmmkl_context *ctx, const job *work, const gmmkl_packet *packets,
                                gmmkl_matrix *result) {
  const size_t samples = work->pool.groups;
  double *values = GK_NEW(ctx, double, samples * samples);
  GK_TRY(ctx->status);
  gk_tally tally = {0};
  const gk_plan plan = {.measure = work->measure};
  for (size_t t = 0; t < samples; t++) {
    for (size_t s = 0; s < samples; s++) {
      const size_t row = work->measure->symmetric ? gk_max(s, t) : s, column = s + t - row;
      values[t * samples + s] =
          combine(work, packets[row].numbers + column * SUMS, packets[column].numbers + row * SUMS);
      if (s > t) gk_tally_add(&tally, &plan, &(gk_outcome){.estimate = values[t * samples + s]});
    }
    GK_TRY(gk_poll(ctx, 50 * (double)samples));
  }
  gk_warn_tally(ctx, &plan, &tally);
  *result = (gmmkl_matrix){.rows = samples,
                           .columns = samples,
                           .values = values,
                           .symmetric = work->measure->symmetric,
                           .measure = work->measure->name,
                           .method = "held-out rows"};
  return GMMKL_OK;
}

/* A column that tells a sample's condition would put the conditions far apart all by itself. */
static gmmkl_status warn_of_sample_labels(gmmkl_context *ctx, const gk_pool *pool) {
  const gk_rows *rows = &pool->rows;
  double *firsts = GK_NEW(ctx, double, pool->groups);
  for (size_t j = 0; firsts && j < rows->data.d; j++) {
    bool varies = pool->columns.each[j].constant;
    for (size_t group = 0; group < pool->groups; group++) firsts[group] = NAN;
    for (size_t i = 0; !varies && i < rows->data.rows; i++) {
      double *first = firsts + pool->group[gk_position(&rows->data, i)];
      const double value = gk_value_at(rows, i, j);
      if (isnan(*first)) *first = value;
      varies = !isnan(value) && value != *first;
    }
    if (!varies)
      gk_warn(ctx, "constant",
              "column %s has one value in each sample, so it alone sets them far apart; drop it "
              "unless it is a measurement",
              gk_variable(rows->data.names, j).text);
  }
  return ctx->status;
}

gmmkl_status gmmkl_dist_data(gmmkl_context *ctx, const gmmkl_data *data,
                             const gmmkl_labels *samples, const gmmkl_options *options,
                             const gmmkl_options *fit_options, gmmkl_matrix *result) {
  GK_TRY(gk_begin_pool_job(ctx, GMMKL_JOB_DIST, &options, &fit_options));
  const size_t count = samples->names.count;
  if (count > GMMKL_MAX_SAMPLES)
    return gk_fail(ctx, GMMKL_TOO_LARGE, "\"%s\" has %zu different labels; the limit is %d",
                   samples->argument, count, GMMKL_MAX_SAMPLES);
  job work = {.pool.purpose = "a matrix from data"};
  gk_pool *pool = &work.pool;
  GK_TRY(find_formula(ctx, options, &work));
  pool->seed = gk_pool_seed(ctx, options, fit_options);
  GK_TRY(gk_group_rows(ctx, data, samples, fit_options, pool));
  GK_TRY(gk_close_pool(ctx, pool));
  gk_refit pooled;
  GK_TRY(gk_fit_pool(ctx, pool, &pooled));
  GK_TRY(gk_fit_folds(ctx, pool, &pooled, &work.folds));
  const gmmkl_packet *packets = NULL;
  GK_TRY(gk_share(ctx, "Samples compared", count, score_sample, &work, &packets));
  gk_warn_of_pool(ctx, pool);
  GK_TRY(warn_of_sample_labels(ctx, pool));
  return fill_matrix(ctx, &work, packets, result);
}
