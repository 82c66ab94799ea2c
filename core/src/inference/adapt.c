/* Adaptation by a relevance factor, as in speaker recognition, or with a memory, for a stream. */
#include <float.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/em/estep.h"
#include "fit/family/mstep.h"
#include "gmmkl/inference.h"
#include "inference/model_rows.h"
#include "linalg/linalg.h"
#include "samples/labels.h"

typedef struct {
  const gmmkl_model *model;
  gk_mixture base;
  gk_rules rules;
  double memory; /* the rows that the base counts as, or 0 for a relevance factor */
  gk_rows rows;
  gk_weighing weighing;
  gk_groups groups; /* or zeros */
  gmmkl_adapted *results;
} job;

/* The objective's prior would pull the weights towards equality. Here each moves from the base's
 * towards its share of the rows, as far as its mean does. */
static void adapt_weights(const job *work, const gk_statistics *sums, gk_mixture *m) {
  const double rows = gk_gaussian_count(sums);
  for (size_t c = 0; c < m->k; c++) {
    const double count = sums->counts[c], old = work->base.weights[c];
    m->weights[c] = old;
    if (count > 0)
      m->weights[c] += count / (count + work->rules.objective.prior_rows) * (count / rows - old);
  }
  gk_normalise(m->weights, m->k);
}

/* A component that has long had no rows would collapse onto the next one. So its mean and
 * covariance count as the usual relevance factor at least, and as enough rows to span the
 * variables. */
static double fewest_remembered(const job *work) {
  return fmin(work->memory, fmax(16, work->base.diagonal ? 0 : (double)work->base.d + 2));
}

/* The M-step for the rows together with `memory` rows that have exactly the base's moments. */
static gmmkl_status step_with_memory(gmmkl_context *ctx, const job *work, gk_statistics *sums,
                                     gk_mixture *m) {
  const gk_mixture *base = &work->base;
  const double gaussian = work->memory * (1 - *base->noise),
               total = gaussian + gk_gaussian_count(sums),
               noise = work->memory * *base->noise + sums->counts[m->k];
  double *weights = GK_NEW(ctx, double, m->k);
  GK_TRY(ctx->status);
  for (size_t c = 0; c < m->k; c++) {
    const double own = gaussian * base->weights[c], rows = fmax(own, fewest_remembered(work));
    weights[c] = (own + sums->counts[c]) / total;
    sums->counts[c] += rows;
    for (size_t i = 0; i < m->cells / m->d; i++)
      gk_add_scaled(sums->second + c * sums->cells + i * sums->stride, rows,
                    gk_covariance(base, c) + i * m->d, m->d);
  }
  GK_TRY(gk_maximise(ctx, &work->rules, sums, base, m));
  if (!work->rules.fixed.weights) gk_copy(m->weights, weights, m->k);
  *m->noise = work->rules.fixed.weights ? *base->noise : noise / (noise + total);
  return GMMKL_OK;
}

static gmmkl_status step(gmmkl_context *ctx, const job *work, gk_rows rows, gk_mixture *m,
                         double *size) {
  gk_totals totals;
  gk_statistics sums;
  GK_TRY(gk_total_rows(ctx, &rows, &totals));
  gk_mixture_copy(m, &work->base);
  if (totals.rows == 0) return GMMKL_OK;
  totals.weighing = work->weighing;
  *size = gk_totals_size(&totals);
  GK_TRY(gk_statistics_new(ctx, m, &sums));
  GK_TRY(gk_add_pass(ctx, &rows, &work->base, &sums));
  if (!(*sums.loglik > 1e-10 * GK_LOWEST_LOG))
    return gk_fail(ctx, GMMKL_BAD_DATA, "%s has rows too far from every component; check its units",
                   gk_data_name(&rows.data).text);
  for (size_t i = 0; i < sums.size; i++) sums.second[i] *= *size / totals.weight_sum;
  if (work->memory > 0) return step_with_memory(ctx, work, &sums, m);
  GK_TRY(gk_maximise(ctx, &work->rules, &sums, &work->base, m));
  if (!work->rules.fixed.weights) adapt_weights(work, &sums, m);
  return GMMKL_OK;
}

/* A result has arrays of its own only for what has moved. */
static gmmkl_status adapt_group(gmmkl_context *ctx, size_t group, size_t slot, void *shared) {
  (void)slot;
  job *work = shared;
  const gk_mixture *base = &work->base;
  const gk_fixed fixed = work->rules.fixed;
  const size_t kept = base->k * (1 + base->d + (fixed.covariances ? 0 : base->cells));
  const gk_rows rows =
      work->groups.index ? gk_rows_of_group(work->rows, work->groups, group) : work->rows;
  gmmkl_adapted *result = &work->results[group];
  double *numbers = GK_NEW(ctx, double, kept);
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture m;
  GK_TRY(gk_mixture_new(ctx, base->k, base->d, base->diagonal, &m));
  GK_TRY(step(ctx, work, rows, &m, &result->n));
  gk_copy(numbers, m.weights, kept);
  result->model = gk_view(base);
  if (work->memory > 0) result->model.noise = *m.noise;
  gk_release(ctx, mark);
  result->model.names = work->model->names;
  result->model.collapsed = work->model->collapsed;
  result->model.weights = numbers;
  result->model.means = numbers + base->k;
  if (!fixed.covariances) result->model.covariances = numbers + base->k * (1 + base->d);
  return GMMKL_OK;
}

static gmmkl_status read_rules(gmmkl_context *ctx, const gmmkl_options *options, job *work) {
  const gk_mixture *base = &work->base;
  const bool stream = gk_given(options, GK_MEMORY), all = stream && !gk_given(options, GK_UPDATE);
  if (stream && gk_given(options, GK_RELEVANCE))
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" and \"%s\" both say how many rows the model is worth; give one",
                   gk_option_name(ctx, GK_RELEVANCE), gk_option_name(ctx, GK_MEMORY));
  const double relevance = stream ? 0 : gk_option_number(options, GK_RELEVANCE);
  work->memory = stream ? gk_option_number(options, GK_MEMORY) : 0;
  bool moves[3] = {all, all, all};
  for (size_t i = 0; i < gk_option_value(options, GK_UPDATE)->count; i++)
    moves[gk_option_choice(options, GK_UPDATE, i)] = true;
  if (moves[2] && relevance + work->memory == 0)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"%s\" must be above 0 to adapt covariances, or those of few rows collapse",
                   gk_option_name(ctx, GK_RELEVANCE));
  double *floors = GK_NEW(ctx, double, base->d);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < base->d; j++) floors[j] = DBL_MIN;
  work->rules = (gk_rules){base->k,
                           gk_family_named(base->diagonal ? "diagonal" : "full", false),
                           {!moves[0], !moves[1], !moves[2]},
                           {.prior_rows = relevance, .centre = base},
                           .floors = {floors, 0}};
  return GMMKL_OK;
}

gmmkl_status gmmkl_adapt(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                         const gmmkl_labels *by, const gmmkl_options *options,
                         const gmmkl_adapted **results) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_ADAPT, &options));
  job work = {.model = model};
  gk_totals totals;
  GK_TRY(gk_prepare(ctx, model, &work.base));
  GK_TRY(read_rules(ctx, options, &work));
  GK_TRY(gk_rows_for_model(ctx, model, data, options, "adaptation", &work.rows, &totals));
  work.weighing = totals.weighing;
  const size_t groups = !by ? 1 : by->names.kind == GMMKL_WORDS ? by->names.count : 0;
  uint32_t *codes = NULL;
  if (by) GK_TRY(gk_read_labels(ctx, &work.rows.data, by, &codes));
  if (by) GK_TRY(gk_sort_into_groups(ctx, &work.rows.data, codes, groups, &work.groups));
  GK_TRY(gk_check_cells(ctx, "the adapted models", groups, gk_parameter_count(&work.base)));
  *results = work.results = GK_NEW(ctx, gmmkl_adapted, groups);
  GK_TRY(ctx->status);
  return gk_parallel(ctx, "Groups adapted", groups, adapt_group, &work);
}
