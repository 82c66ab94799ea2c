/* Multiple imputation by a fit. For the rows that were fitted, each completion has a model of its
 * own: the fit under the weights of a Bayesian bootstrap, which its donors have too. */
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "fit/em/em.h"
#include "gmmkl/inference.h"
#include "inference/donors.h"
#include "inference/model_rows.h"
#include "model/impute.h"

/* Among other rows, fewer observed values say less about a column than the model does. */
enum { FEWEST_DONORS = 30 };

typedef struct {
  gk_rows rows; /* in their own order */
  gk_mixture given;
  bool fitted;
  gk_recalled_fit fit; /* if so */
  uint64_t seed;
  double *out;
} job;

/* A row that stands for w rows varies as the sum of w exponential weights does. EM stops once a
 * step gains a thousandth, where the bootstrap moves the maximum by a half for each parameter. */
static gmmkl_status refit(gmmkl_context *ctx, const gk_recalled_fit *fit, gk_random random,
                          gk_mixture *m, const double **resampled) {
  gk_rows rows = fit->rows;
  double *weights = gk_new_weights(ctx, &rows);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < rows.data.rows; i++) {
    const double w = gk_weight_at(&rows, i), count = fit->totals.weighing.sampling ? 1 : fmax(1, w);
    weights[gk_position(&rows.data, i)] = w - w * (log(gk_uniform(&random)) + 1) / sqrt(count);
  }
  *resampled = rows.weights = weights;
  const gk_stopping stopping = {1e-3 / gk_totals_size(&fit->totals), 200};
  GK_TRY(gk_mixture_new(ctx, fit->m.k, fit->m.d, fit->m.diagonal, m));
  gk_mixture_copy(m, &fit->m);
  return gk_climb(ctx, &fit->rules, &rows, stopping, m, &(gk_em){0});
}

static gmmkl_status complete(gmmkl_context *ctx, size_t copy, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  const gk_mark mark = gk_mark_now(ctx);
  const uint64_t seed = gk_child_seed(work->seed, copy);
  gk_mixture m = work->given;
  gk_rows donors = work->rows;
  double *out = work->out + copy * work->rows.data.rows * m.d;
  if (work->fitted) GK_TRY(refit(ctx, &work->fit, gk_random_stream(seed, 0), &m, &donors.weights));
  GK_TRY(gk_impute(ctx, &m, &work->rows.data, 1, gk_child_seed(seed, 1), out));
  GK_TRY(gk_take_from_donors(ctx, &m, &donors, work->fitted ? 1 : FEWEST_DONORS,
                             gk_child_seed(seed, 2), out));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static bool holds_a_value(const gk_rows *rows) {
  for (size_t j = 0; j < rows->data.d; j++)
    for (size_t i = 0; i < rows->data.rows; i++)
      if (!isnan(gk_value_at(rows, i, j))) return true;
  return false;
}

/* A fit keeps no rows, but knows them by their gaps and their likelihood. */
static gmmkl_status recognise_rows(gmmkl_context *ctx, const gmmkl_fit *fit, const gmmkl_data *data,
                                   const gmmkl_options *options, job *work) {
  static const char purpose[] = "multiple imputation";
  gk_rows rows;
  gk_totals totals;
  gk_statistics sums;
  if (!holds_a_value(&work->rows)) return GMMKL_OK;
  GK_TRY(gk_rows_for_model(ctx, &fit->model, data, options, purpose, &rows, &totals));
  work->rows.weights = rows.weights;
  if (gk_missing_values(&totals) != (double)fit->missing) return GMMKL_OK;
  GK_TRY(gk_recall_fit(ctx, &fit->model, data, options, purpose, &work->fit));
  GK_TRY(gk_statistics_new(ctx, &work->fit.m, &sums));
  GK_TRY(gk_add_pass(ctx, &work->fit.rows, &work->fit.m, &sums));
  const double mean = *sums.loglik / totals.weight_sum;
  work->fitted = fabs(mean - fit->loglik / fit->n) <= 1e-8 * (1 + fabs(mean));
  if (!work->fitted && fit->missing > 0 && gk_totals_size(&totals) > FEWEST_DONORS)
    gk_warn(
        ctx, "mismatch",
        "%s has as many gaps as the rows that were fitted, but another likelihood, so the draws "
        "take the model as known; give any \"%s\" and \"%s\" of the fit",
        gk_data_name(data).text, gk_option_name(ctx, GK_WEIGHTS), gk_option_name(ctx, GK_LABELS));
  return GMMKL_OK;
}

gmmkl_status gmmkl_impute_by_fit(gmmkl_context *ctx, const gmmkl_fit *fit, const gmmkl_data *data,
                                 const gmmkl_options *options, const gmmkl_options *fit_options,
                                 gmmkl_imputation *result) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_IMPUTE, &options));
  GK_TRY(gk_resolve_options(ctx, GMMKL_JOB_FIT, &fit_options));
  if (gk_option_number(options, GK_COMPLETIONS) == 0)
    return gmmkl_impute(ctx, &fit->model, data, options, result);
  job work = {.seed = gk_seed(ctx, options)};
  GK_TRY(gk_prepare(ctx, &fit->model, &work.given));
  GK_TRY(gk_imputation_new(ctx, &fit->model, data, options, &work.rows.data, result));
  work.out = result->values;
  GK_TRY(recognise_rows(ctx, fit, data, fit_options, &work));
  return gk_parallel(ctx, "Completions", result->draws, complete, &work);
}
