/* EM in parts, for programs that run the loop themselves. */
#include <math.h>

#include "base/memory.h"
#include "fit/data/columns.h"
#include "fit/plan.h"
#include "gmmkl/pieces.h"

struct gmmkl_statistics {
  gk_mixture model;
  const char *const *names;
  gk_statistics sums;
};

static gk_rules rules_of(const gk_fit_plan *plan) {
  return plan->automatic ? plan->largest : *plan->rules;
}

/* The statistics have the model's storage, so a diagonal model is widened unless the options ask
 * for diagonal or spherical covariances. */
gmmkl_status gmmkl_accumulate(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                              const gmmkl_options *options, gmmkl_statistics **statistics) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_FIT, &options));
  gmmkl_statistics *made = *statistics = GK_NEW(ctx, gmmkl_statistics, 1);
  gk_fit_plan plan;
  GK_TRY(gk_fit_plan_new(ctx, options, &plan));
  made->names = model->names;
  GK_TRY(gk_prepare(ctx, model, &made->model));
  GK_TRY(
      gk_with_storage(ctx, &made->model, gk_stored_diagonal(rules_of(&plan).family), &made->model));
  GK_TRY(gk_statistics_new(ctx, &made->model, &made->sums));
  const gk_mark mark = gk_mark_now(ctx);
  gk_rows rows;
  GK_TRY(gk_bind_rows(ctx, data, gk_option_value(options, GK_WEIGHTS), &rows));
  GK_TRY(gk_columns_for(ctx, gk_variables_of(model), &rows.data, &rows.data));
  GK_TRY(gk_arrange_rows(ctx, &rows));
  GK_TRY(gk_add_pass(ctx, &rows, &made->model, &made->sums));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_merge(gmmkl_context *ctx, gmmkl_statistics *into, const gmmkl_statistics *from) {
  gk_begin(ctx);
  const gk_mixture *a = &into->model, *b = &from->model;
  bool same = a->k == b->k && a->d == b->d && a->diagonal == b->diagonal;
  for (size_t i = 0; same && i < gk_parameter_count(a); i++) same = a->weights[i] == b->weights[i];
  if (!same)
    return gk_fail(ctx, GMMKL_MISMATCH,
                   "statistics can be merged only if they come from the same model");
  gk_statistics_add(&into->sums, 1, from->sums.second);
  return GMMKL_OK;
}

/* No rows are at hand, so only a given resolution sets a floor. */
static gmmkl_status find_floors(gmmkl_context *ctx, const gk_mixture *m,
                                const gmmkl_options *options, const double **result) {
  double *floors = GK_NEW(ctx, double, m->d), step = 0;
  for (size_t j = 0; floors && j < m->d; j++) {
    GK_TRY(gk_given_step(ctx, gk_option_value(options, GK_RESOLUTION), m->d, j, &step));
    floors[j] = fmax(gk_rounding_variance(step), GK_LEAST_VARIANCE);
  }
  *result = floors;
  return ctx->status;
}

gmmkl_status gmmkl_update(gmmkl_context *ctx, const gmmkl_statistics *statistics,
                          const gmmkl_options *options, const gmmkl_model **model, double *loglik) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_FIT, &options));
  const gk_mixture *previous = &statistics->model;
  gk_fit_plan plan;
  GK_TRY(gk_fit_plan_new(ctx, options, &plan));
  gk_rules rules = rules_of(&plan);
  if (rules.noise || rules.objective.prior_rows > 0)
    return gk_fail(
        ctx, GMMKL_BAD_ARGUMENT,
        "\"%s\" depends on the rows themselves, so a step from statistics cannot take it",
        gk_option_name(ctx, rules.noise ? GK_NOISE : GK_PRIOR));
  rules.k = previous->k;
  if (previous->diagonal != gk_stored_diagonal(rules.family))
    return gk_fail(ctx, GMMKL_MISMATCH, "the statistics were accumulated for another \"%s\"",
                   gk_option_name(ctx, GK_COVARIANCE));
  if (!(gk_total_count(&statistics->sums) > 0))
    return gk_fail(ctx, GMMKL_BAD_DATA, "the statistics hold no rows");
  gk_mixture next;
  GK_TRY(find_floors(ctx, previous, options, &rules.floors.variances));
  GK_TRY(gk_mixture_new(ctx, previous->k, previous->d, previous->diagonal, &next));
  GK_TRY(gk_maximise(ctx, &rules, &statistics->sums, previous, &next));
  gmmkl_model view = gk_view(&next);
  view.names = statistics->names;
  *model = gk_clone(ctx, &view, 1, sizeof view);
  if (loglik) *loglik = *statistics->sums.loglik;
  return ctx->status;
}
