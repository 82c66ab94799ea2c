#include "inference/model_rows.h"

/* Columns that hold no numbers stay out of the way, unless the model asks for one. */
static gmmkl_status bind(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                         const gmmkl_value *weights, gk_rows *rows) {
  const bool column =
      weights->count == 1 && (weights->kind == GMMKL_WORDS || (data->d > 1 && data->rows != 1));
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
