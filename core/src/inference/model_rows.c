#include "inference/model_rows.h"

#include "base/memory.h"
#include "fit/in_memory.h"
#include "fit/ties/component_rules.h"

/* Columns that hold no numbers stay out of the way, unless the model asks for one. */
static gmmkl_status bind(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                         const gmmkl_value *weights, gk_rows *rows) {
  const bool column = gk_weights_name_a_column(data, weights);
  gmmkl_data own;
  if (column && !(model->names && data->names)) {
    GK_TRY(gk_bind_rows(ctx, data, weights, rows));
    return gk_columns_for(ctx, gk_variables_of(model), &rows->data, &rows->data);
  }
  GK_TRY(gk_columns_for(ctx, gk_variables_of(model), data, &own));
  if (!column) {
    /* A variable of the model stays, even if its name is one that row numbers have. */
    gmmkl_data nameless = own;
    nameless.names = NULL;
    GK_TRY(gk_bind_rows(ctx, &nameless, weights, rows));
    rows->data = own;
    return GMMKL_OK;
  }
  const size_t *chosen = NULL;
  *rows = (gk_rows){.data = own};
  GK_TRY(gk_find_variables(ctx, gk_columns_of(data), gk_option_name(ctx, GK_WEIGHTS), weights,
                           &chosen));
  GK_TRY(gk_pick_columns(ctx, data, chosen, 1, &own));
  rows->weights = own.columns[0];
  return GMMKL_OK;
}

gmmkl_status gk_total_rows(gmmkl_context *ctx, gk_rows *rows, gk_totals *totals) {
  GK_TRY(gk_arrange_rows(ctx, rows));
  GK_TRY(gk_totals_new(ctx, rows->data.d, totals));
  return gk_totals_add_rows(ctx, totals, rows);
}

double *gk_new_weights(gmmkl_context *ctx, const gk_rows *rows) {
  size_t extent = 0;
  for (size_t i = 0; i < rows->data.rows; i++)
    extent = gk_max(extent, gk_position(&rows->data, i) + 1);
  return GK_NEW(ctx, double, extent);
}

gmmkl_status gk_rows_for_model(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                               const gmmkl_options *options, const char *purpose, gk_rows *rows,
                               gk_totals *totals) {
  GK_TRY(bind(ctx, model, data, gk_option_value(options, GK_WEIGHTS), rows));
  gk_rows arranged = *rows;
  GK_TRY(gk_total_rows(ctx, &arranged, totals));
  if (totals->rows == 0 && gk_given(options, GK_MEMORY)) return GMMKL_OK; /* a stream may pause */
  if (totals->rows == 0) return gk_totals_check(ctx, totals, gk_columns_of(&rows->data));
  gk_decide_weighing(totals, gk_option_value(options, GK_WEIGHT_TYPE));
  return gk_require_weight_type(ctx, totals->weighing, purpose);
}

static gmmkl_status refuse_idle_options(gmmkl_context *ctx, const gmmkl_options *options,
                                        const char *purpose) {
  static const gk_option used[] = {GK_COVARIANCE,  GK_SHARED,    GK_PRIOR,  GK_RIDGE,
                                   GK_FIXED,       GK_FACTORS,   GK_LABELS, GK_WEIGHTS,
                                   GK_WEIGHT_TYPE, GK_RESOLUTION};
  for (const gk_option_row *row = NULL; (row = gk_option_row_after(GMMKL_JOB_FIT, row));) {
    bool idle = gk_given(options, row->id);
    for (size_t i = 0; i < GK_COUNT(used); i++) idle = idle && row->id != used[i];
    if (idle)
      return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" has no bearing on %s; leave it out",
                     gk_option_name(ctx, row->id), purpose);
  }
  return GMMKL_OK;
}

gmmkl_status gk_recall_fit(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                           const gmmkl_options *given, const char *purpose, gk_recalled_fit *fit) {
  gmmkl_options options = *given;
  options.given[GK_START] = (gmmkl_value){GMMKL_MODEL, .model = model};
  gk_fit_plan plan;
  gk_columns columns;
  GK_TRY(refuse_idle_options(ctx, given, purpose));
  GK_TRY(gk_labelled_plan_new(ctx, &options, &plan));
  GK_TRY(gk_plan_for_variables(ctx, &plan, model->d));
  if (plan.count > 1)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT, "\"%s\" must be the one family that was fitted",
                   gk_option_name(ctx, GK_COVARIANCE));
  if (plan.open_factors && plan.rules->factors > 0)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "the model does not say how many factors it has; give \"%s\"",
                   gk_option_name(ctx, GK_FACTORS));
  GK_TRY(gk_rows_for_model(ctx, model, data, given, purpose, &fit->rows, &fit->totals));
  GK_TRY(gk_bind_labels(ctx, &plan, data, &fit->rows));
  GK_TRY(gk_pool_columns(ctx, &plan, fit->rows, &columns));
  GK_TRY(gk_arrange_rows(ctx, &fit->rows));
  gk_mixture stored;
  GK_TRY(gk_prepare(ctx, model, &stored));
  GK_TRY(gk_with_storage(ctx, &stored, gk_stored_diagonal(plan.rules->family), &fit->m));
  const double row_weight = fit->totals.weight_sum / gk_totals_size(&fit->totals);
  fit->rules = gk_with_floors(*plan.rules, &columns);
  fit->rules.objective.prior_rows *= row_weight;
  fit->rules.floors.variances = columns.least[fit->rules.family->shape];
  fit->rules.accuracy = GK_FOR_EM;
  GK_TRY(gk_recover_uniquenesses(ctx, &fit->rules, &fit->m));
  gk_row_floors row_floors;
  GK_TRY(gk_row_floors_new(ctx, &columns, &fit->rows, 1 / row_weight, &row_floors));
  return gk_set_component_rules(ctx, &row_floors, &fit->m, row_weight, &fit->rules);
}
