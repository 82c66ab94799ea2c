#include "fit/select/ranking.h"

#include <math.h>

double gk_scaled_loglik(const gk_driver *driver, double loglik) {
  return driver->totals.weighing.sampling ? loglik / driver->total * gk_totals_size(&driver->totals)
                                          : loglik;
}

/* A fit to a sample is better there, by half a nat per parameter, than it can be on all the rows.
 */
double gk_criterion_at(const gk_driver *driver, const gk_candidate *candidate, double loglik,
                       double doubt) {
  const double n = gk_totals_size(&driver->totals),
               df = gk_free_parameters(&candidate->rules, driver->totals.d);
  return gk_criterion_value(driver->plan->criterion,
                            n * loglik - df / 2 * (1 / driver->sample_share - 1), n * doubt, df, n);
}

double gk_expected_criterion(const gk_driver *driver, const gk_candidate *candidate) {
  return gk_criterion_at(driver, candidate, candidate->prospect.score - candidate->handicap,
                         candidate->prospect.doubt);
}

void gk_set_handicaps(const gk_driver *driver) {
  gk_candidate *const end = driver->candidates + driver->plan->count;
  double best = INFINITY, allowed = 0;
  for (gk_candidate *candidate = driver->candidates; candidate < end; candidate++) {
    candidate->handicap = 0;
    if (candidate->start.k == 0 || candidate->prospect.narrow ||
        gk_expected_criterion(driver, candidate) >= best)
      continue;
    best = gk_expected_criterion(driver, candidate);
    allowed = candidate->prospect.tie_gain;
  }
  for (gk_candidate *candidate = driver->candidates; candidate < end; candidate++)
    if (candidate->prospect.narrow)
      candidate->handicap = fmax(0, candidate->prospect.tie_gain - allowed);
}

/* The last run may yet slide onto the ties. What it gained beyond its prospect then does not count.
 */
static gmmkl_status add_late_gain(gmmkl_context *ctx, const gk_driver *driver,
                                  const gk_candidate *candidate, double *unearned) {
  const gk_em *em = &candidate->em;
  bool narrow = false;
  if (driver->plan->start_kind != GK_SEARCHED ||
      (candidate->prospect.narrow && driver->sample_share < 1))
    return GMMKL_OK;
  GK_TRY(gk_is_narrow(ctx, driver->columns, &em->rules, &em->current, &narrow));
  if (narrow)
    *unearned = fmax(*unearned, em->objective / driver->total - candidate->prospect.score);
  return GMMKL_OK;
}

gmmkl_status gk_fair_criterion(gmmkl_context *ctx, const gk_driver *driver, size_t i,
                               gk_collapse *collapsed, double *value) {
  const gk_candidate *candidate = &driver->candidates[i];
  const gk_em *em = &candidate->em;
  const gk_totals *totals = &driver->totals;
  const double n = gk_totals_size(totals), rows = totals->weighing.sampling ? totals->rows : n;
  double unearned = 0;
  if (driver->plan->count > 1) {
    GK_TRY(gk_unearned(ctx, driver->columns, &em->rules, &em->current, rows, &unearned));
    GK_TRY(add_late_gain(ctx, driver, candidate, &unearned));
  }
  if (collapsed)
    GK_TRY(gk_find_collapsed(ctx, driver->columns, &em->rules, &em->current, rows, collapsed));
  *value = gk_criterion_value(
      driver->plan->criterion,
      gk_scaled_loglik(driver, em->loglik) - n * (unearned + candidate->handicap),
      gk_scaled_loglik(driver, em->doubt), gk_free_parameters(&candidate->rules, totals->d), n);
  return GMMKL_OK;
}

gmmkl_status gk_give_up_laggards(gmmkl_context *ctx, const gk_driver *driver) {
  enum { RECENT = 4, HORIZON = 40 };
  double best = INFINITY, value = 0;
  for (size_t i = 0; i < driver->plan->count; i++) {
    if (driver->candidates[i].fate != GK_FITTED) continue;
    GK_TRY(gk_fair_criterion(ctx, driver, i, NULL, &value));
    best = fmin(best, value);
  }
  for (size_t i = 0; i < driver->plan->count; i++) {
    gk_candidate *candidate = &driver->candidates[i];
    const gk_em *em = &candidate->em;
    if (!gk_is_running(candidate) || em->iterations < RECENT) continue;
    GK_TRY(gk_fair_criterion(ctx, driver, i, NULL, &value));
    const double recent =
        gk_scaled_loglik(driver, fabs(em->loglik - em->trace[em->iterations - RECENT]));
    if (value - 2 * recent * HORIZON / RECENT > best + 10) candidate->fate = GK_GIVEN_UP;
  }
  return GMMKL_OK;
}
