/* What a user must be told about a fit. */
#include "base/memory.h"
#include "fit/report/result.h"

void gk_warn_of_columns(gmmkl_context *ctx, const gk_columns *columns, const char *const *names,
                        bool diagonal) {
  for (size_t j = 0; j < columns->d; j++)
    if (columns->each[j].identifier)
      gk_warn(ctx, "numbering",
              "column %s looks like an identifier or row numbers, and was fitted as a variable; "
              "drop it unless it is a measurement",
              gk_variable(names, j).text);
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

/* "component 2" or "components 1 and 3"; empty if none has collapsed in that way. */
static gk_text collapsed_ones(const gk_concerns *concerns, size_t k, gk_collapse kind) {
  gk_text list = {""};
  size_t count = 0;
  for (size_t c = 0; c < k; c++) count += concerns->collapsed[c] == kind;
  for (size_t c = 0, listed = 0; c < k; c++)
    if (concerns->collapsed[c] == kind)
      gk_list_add(&list, gk_print("%zu", c + 1).text, listed++, count, "and");
  return count == 0 ? list : gk_print("component%s %s", gk_plural(count), list.text);
}

static gk_text point_mass_place(const gk_driver *driver, const gk_em *em) {
  size_t j = em->current.d;
  for (size_t c = 0; c < em->current.k && j == em->current.d; c++)
    j = gk_point_mass_column(driver->columns, gk_floors_of(em->rules.floors, c), &em->current, c);
  return gk_variable(driver->variables.names, j);
}

static void warn_of_collapse(gmmkl_context *ctx, const gk_driver *driver, const gmmkl_fit *fit,
                             const gk_concerns *concerns) {
  const gk_text masses = collapsed_ones(concerns, fit->model.k, GK_POINT_MASS),
                flats = collapsed_ones(concerns, fit->model.k, GK_FLAT);
  if (*masses.text)
    gk_warn(ctx, "collapsed",
            "%s collapsed onto a point mass, as in column %s, so a floor decides the width there; "
            "if the values "
            "were only rounded, give their step as \"%s\"",
            masses.text, point_mass_place(driver, &driver->candidates[concerns->chosen].em).text,
            gk_option_name(ctx, GK_RESOLUTION));
  if (*flats.text)
    gk_warn(ctx, "collapsed",
            "%s collapsed onto too few distinct rows, so a floor decides the width there; lower k, "
            "or give a \"%s\"",
            flats.text, gk_option_name(ctx, GK_PRIOR));
}

static void note_largest_k(gmmkl_context *ctx, const gk_driver *driver, size_t k) {
  bool chose = false;
  for (size_t i = 0; i < driver->plan->count; i++) chose = chose || driver->plan->rules[i].k < k;
  if (chose && k == driver->plan->largest.k && !driver->plan->extended)
    gk_warn(ctx, "note",
            "the chosen k, %zu, is the largest that was tried; a larger one may fit better", k);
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
  const gk_candidate *chosen = &driver->candidates[concerns.chosen];
  gk_warn_of_columns(ctx, driver->columns, driver->variables.names,
                     gk_stored_diagonal(chosen->rules.family));
  gk_warn_unconverged(ctx, result, &concerns);
  warn_of_collapse(ctx, driver, result, &concerns);
  gk_warn_of_wild_rows(ctx, driver, chosen);
  note_largest_k(ctx, driver, result->model.k);
  warn_of_empty(ctx, result, driver->plan);
  *fit = result;
  return GMMKL_OK;
}
