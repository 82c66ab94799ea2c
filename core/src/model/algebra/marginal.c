/* The distribution of some of a model's variables. */
#include "base/memory.h"
#include "gmmkl/algebra.h"
#include "model/validate.h"
#include "model/variables.h"

gmmkl_status gmmkl_marginal(gmmkl_context *ctx, const gmmkl_model *model,
                            const gmmkl_value *variables, const gmmkl_model **result) {
  gk_begin(ctx);
  GK_TRY(gk_check_model(ctx, model));
  const size_t *positions = NULL;
  GK_TRY(gk_find_variables(ctx, gk_variables_of(model), "variables", variables, &positions));
  gmmkl_model marginal;
  GK_TRY(gk_pick_variables(ctx, model, positions, variables->count, &marginal));
  *result = gk_clone(ctx, &marginal, 1, sizeof marginal);
  return ctx->status;
}
