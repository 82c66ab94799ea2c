/* What a user must be told about a fit. */
#include "base/memory.h"
#include "fit/result.h"
#include "gmmkl/fit.h"
#include "gmmkl/pieces.h"

void gk_warn_of_columns(gmmkl_context *ctx, const gk_columns *columns, const char *const *names,
                        bool diagonal) {
  if (columns->numbered)
    gk_warn(
        ctx, "numbering",
        "column %s looks like row numbers, and was fitted as a variable; drop it unless it is one",
        gk_variable(names, 0).text);
  gk_text constants = {""};
  for (size_t j = 0, listed = 0; j < columns->d; j++)
    if (columns->each[j].constant)
      gk_list_add(&constants, gk_variable(names, j).text, listed++, columns->constant_count, "and");
  const bool one = columns->constant_count == 1;
  if (columns->constant_count > 0)
    gk_warn(ctx, "constant",
            "column%s %s %s constant, so the data decide no variance there; drop %s",
            one ? "" : "s", constants.text, one ? "is" : "are", one ? "it" : "them");
  if (diagonal || columns->dependent_count == 0) return;
  const gk_text more = gk_print(" (%zu columns are such combinations)", columns->dependent_count);
  gk_warn(ctx, "collinear", "%s, so every covariance is singular but for a floor; drop it%s",
          columns->dependence.text, columns->dependent_count > 1 ? more.text : "");
}

void gk_warn_unconverged(gmmkl_context *ctx, const gmmkl_fit *fit, const gk_concerns *concerns) {
  if (concerns->unconverged)
    gk_warn(
        ctx, "convergence",
        "EM did not converge in %zu iteration%s; raise \"%s\", or go on with this fit as \"%s\"",
        fit->iterations, gk_plural(fit->iterations), gk_option_name(ctx, GK_MAX_ITER),
        gk_option_name(ctx, GK_START));
}

static void warn_of_spikes(gmmkl_context *ctx, const gmmkl_fit *fit, const gk_concerns *concerns) {
  gk_text list = {""};
  for (size_t c = 0, listed = 0; c < fit->model.k; c++)
    if (concerns->spikes[c])
      gk_list_add(&list, gk_print("%zu", c + 1).text, listed++, concerns->spike_count, "and");
  if (concerns->spike_count > 0)
    gk_warn(ctx, "collapsed",
            "component%s %s collapsed onto tied values or too few rows, so a floor decides the "
            "width there; lower k, or give \"%s\" or \"%s\"",
            gk_plural(concerns->spike_count), list.text, gk_option_name(ctx, GK_RESOLUTION),
            gk_option_name(ctx, GK_RIDGE));
}

static void warn_of_empty(gmmkl_context *ctx, const gmmkl_fit *fit, const gk_fit_plan *plan) {
  size_t c = 0;
  while (c < fit->model.k && fit->model.weights[c] * fit->n > 1e-6) c++;
  if (c == fit->model.k || !fit->converged || plan->largest.fixed.weights) return;
  gk_warn(ctx, "empty", "component %zu was left with no rows; lower k%s", c + 1,
          plan->start_kind == GK_SEARCHED ? "" : ", or start it nearer to the data");
}

gmmkl_status gk_finish(gmmkl_context *ctx, const gk_driver *driver, const gmmkl_fit **fit) {
  gmmkl_fit *result = GK_NEW(ctx, gmmkl_fit, 1);
  gmmkl_packet outcome;
  gk_concerns concerns;
  GK_TRY(gk_conclude(ctx, driver, &outcome));
  GK_TRY(gk_publish(ctx, outcome, driver->plan, driver->variables, result, &concerns));
  gk_warn_of_columns(ctx, driver->columns, driver->variables.names, result->model.diagonal);
  gk_warn_unconverged(ctx, result, &concerns);
  warn_of_spikes(ctx, result, &concerns);
  warn_of_empty(ctx, result, driver->plan);
  *fit = result;
  return GMMKL_OK;
}
