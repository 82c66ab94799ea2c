#include "fit/ranking.h"

#include <math.h>

#include "fit/select/degeneracy.h"

double gk_scaled_loglik(const gk_driver *driver, double loglik) {
  return driver->totals.weighing.sampling ? loglik / driver->total * gk_totals_size(&driver->totals)
                                          : loglik;
}

gmmkl_status gk_fair_criterion(gmmkl_context *ctx, const gk_driver *driver, size_t i, bool *spikes,
                               double *value) {
  const gk_candidate *candidate = &driver->candidates[i];
  const gk_totals *totals = &driver->totals;
  const double n = gk_totals_size(totals);
  double unearned = 0;
  GK_TRY(gk_inspect_spikes(ctx, driver->columns, &candidate->rules, &candidate->em.current,
                           totals->weighing.sampling ? totals->rows : n, spikes, &unearned));
  *value = gk_criterion_value(driver->plan->criterion,
                              gk_scaled_loglik(driver, candidate->em.loglik) - n * unearned,
                              gk_scaled_loglik(driver, candidate->em.doubt),
                              gk_free_parameters(&candidate->rules, totals->d), n);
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
