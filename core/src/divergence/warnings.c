/* What a comparison, or many of them, must not pass over in silence. */
#include "base/text.h"
#include "divergence/compare.h"

static const double NEAR_CEILING = 1 - 1e-4;
enum { MOST_LISTED = 5 };

void gk_tally_add(gk_tally *tally, const gk_plan *plan, const gk_outcome *outcome) {
  const double ceiling = plan->measure->ceiling;
  tally->count++;
  tally->negative += outcome->estimate < 0;
  tally->at_ceiling += ceiling > 0 && outcome->estimate >= NEAR_CEILING * ceiling;
  tally->floored += outcome->floored;
  tally->capped += outcome->capped;
  if (!outcome->capped) return;
  const double error = outcome->se / fabs(outcome->estimate);
  tally->worst_error = fmax(tally->worst_error, error > 0 ? error : INFINITY);
}

static gk_text share_of(size_t some, const gk_tally *tally) {
  return tally->count == 1 ? (gk_text){""}
                           : gk_print(" in %zu of %zu comparisons", some, tally->count);
}

static void warn_capped(gmmkl_context *ctx, const gk_plan *plan, const gk_tally *tally) {
  const gk_text reached =
      isfinite(tally->worst_error)
          ? gk_print("a standard error of %s%.2g%% of the estimate",
                     tally->capped > 1 ? "up to " : "", 100 * tally->worst_error)
          : gk_print("too few to judge the accuracy");
  gk_warn(ctx, "accuracy",
          "stopped at the cap of %zu draw%s%s, with %s, where %g%% was asked for; raise \"%s\" or "
          "\"%s\"",
          plan->draws, gk_plural(plan->draws), share_of(tally->capped, tally).text, reached.text,
          100 * plan->tol, gk_option_name(ctx, GK_DRAWS),
          gk_option_name_in(ctx, GMMKL_JOB_KL, GK_TOL));
}

void gk_warn_tally(gmmkl_context *ctx, const gk_plan *plan, const gk_tally *tally) {
  if (tally->capped) warn_capped(ctx, plan, tally);
  if (tally->negative)
    gk_warn(ctx, "negative",
            "the approximation \"%s\" is negative%s, which a divergence never is; the method "
            "\"auto\" gives the true value",
            plan->method->name, share_of(tally->negative, tally).text);
  if (tally->at_ceiling)
    gk_warn(ctx, "ceiling",
            "the measure \"%s\" is at its ceiling of %.4g%s, where it cannot tell far from "
            "farther; \"jeffreys\" and \"mw2\" have no ceiling",
            plan->measure->name, plan->measure->ceiling, share_of(tally->at_ceiling, tally).text);
}

static size_t first_collapsed(const gmmkl_model *model) {
  for (size_t c = 0; model->collapsed && c < model->k; c++)
    if (model->collapsed[c] && model->weights[c] > 0) return c;
  return SIZE_MAX;
}

void gk_warn_collapsed(gmmkl_context *ctx, const gmmkl_model *const *models, size_t count) {
  size_t affected = 0;
  for (size_t i = 0; i < count; i++) affected += first_collapsed(models[i]) != SIZE_MAX;
  if (affected == 0) return;
  const size_t shown = gk_min(affected, MOST_LISTED), items = shown + (shown < affected);
  gk_text list = {""};
  for (size_t i = 0, listed = 0; listed < shown; i++) {
    const size_t c = first_collapsed(models[i]);
    if (c == SIZE_MAX) continue;
    const gk_text name = gk_label(models[i]->label, gk_print("model %zu", i + 1).text);
    gk_list_add(&list, gk_print("%s (component %zu)", name.text, c + 1).text, listed++, items,
                "and");
  }
  if (shown < affected)
    gk_list_add(&list, gk_print("%zu more", affected - shown).text, shown, items, "and");
  gk_warn(ctx, "collapsed",
          "%s %s a collapsed component, so the floor on its variance decides the result; drop "
          "the point mass or the redundant variable, or refit with \"%s\"",
          list.text, affected == 1 ? "has" : "have", gk_option_name(ctx, GK_RESOLUTION));
}
