/* The rows that go with a given model. */
#ifndef GK_MODEL_ROWS_H
#define GK_MODEL_ROWS_H

#include "base/options.h"
#include "fit/data/totals.h"
#include "fit/family/mstep.h"

/* Binds the model's variables and the option "weights"; other named columns may hold anything. The
 * rows are still to be arranged, and `totals` are those of the rows that count. `purpose` is as for
 * gk_require_weight_type(). */
gmmkl_status gk_rows_for_model(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                               const gmmkl_options *options, const char *purpose, gk_rows *rows,
                               gk_totals *totals);

/* Arranges the rows, and gives their totals. */
gmmkl_status gk_total_rows(gmmkl_context *ctx, gk_rows *rows, gk_totals *totals);

/* Room for other weights, each at its row's position. */
double *gk_new_weights(gmmkl_context *ctx, const gk_rows *rows);

typedef struct {
  gk_rules rules;
  gk_rows rows; /* arranged */
  gk_totals totals;
  gk_mixture m; /* in the family's storage */
} gk_recalled_fit;

/* The rules of a fit of these rows that starts from the model. `given` say what it maximised. */
gmmkl_status gk_recall_fit(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_data *data,
                           const gmmkl_options *given, const char *purpose, gk_recalled_fit *fit);

#endif
