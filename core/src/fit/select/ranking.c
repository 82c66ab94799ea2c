#include "fit/select/ranking.h"

#include <math.h>

double gk_scaled_loglik(const gk_driver *driver, double loglik) {
  return driver->totals.weighing.sampling ? loglik / driver->total * gk_totals_size(&driver->totals)
                                          : loglik;
}

/* A fit to a sample is better there, by half a nat per parameter, than it can be on all the rows.
 */
double gk_criterion_at(const gk_driver *driver, const gk_candidate *candidate, double loglik,
                       double icl_penalty) {
  const double n = gk_totals_size(&driver->totals),
               df = gk_free_parameters(&candidate->rules, driver->totals.d);
  return gk_criterion_value(driver->plan->criterion,
                            n * loglik - df / 2 * (1 / driver->sample_share - 1), n * icl_penalty,
                            df, n);
}

double gk_expected_criterion(const gk_driver *driver, const gk_candidate *candidate) {
  return gk_criterion_at(driver, candidate, candidate->on_sample.score - candidate->tie_penalty,
                         candidate->on_sample.icl_penalty);
}

void gk_set_tie_penalties(gk_driver *driver) {
  gk_candidate *const end = driver->candidates + driver->plan->count;
  double plain = INFINITY, smoothed = INFINITY;
  for (const gk_candidate *wide = driver->candidates; wide < end; wide++) {
    const gk_sample_figures *own = &wide->on_sample;
    if (wide->start.k == 0 || own->narrow) continue;
    plain = fmin(plain, gk_criterion_at(driver, wide, own->score, own->icl_penalty));
    smoothed =
        fmin(smoothed, gk_criterion_at(driver, wide, own->score - own->tie_gain, own->icl_penalty));
  }
  const double allowed =
      isfinite(plain) ? (smoothed - plain) / (2 * gk_totals_size(&driver->totals)) : 0;
  for (gk_candidate *each = driver->candidates; each < end; each++)
    each->tie_penalty = each->on_sample.narrow ? fmax(0, each->on_sample.tie_gain - allowed) : 0;
}

/* The last run may yet slide onto the ties. What it gained beyond its score on the sample then does
 * not count.
 */
static gmmkl_status add_late_gain(gmmkl_context *ctx, const gk_driver *driver,
                                  const gk_candidate *candidate, double *penalty) {
  const gk_em *em = &candidate->em;
  bool narrow = false;
  if (driver->plan->start_kind != GK_SEARCHED ||
      (candidate->on_sample.narrow && driver->sample_share < 1))
    return GMMKL_OK;
  GK_TRY(gk_is_narrow(ctx, driver->columns, &em->rules, &em->current, &narrow));
  if (narrow) *penalty = fmax(*penalty, em->objective / driver->total - candidate->on_sample.score);
  return GMMKL_OK;
}

gmmkl_status gk_penalised_criterion(gmmkl_context *ctx, const gk_driver *driver, size_t i,
                                    gk_collapse *collapsed, double *value) {
  const gk_candidate *candidate = &driver->candidates[i];
  const gk_em *em = &candidate->em;
  const gk_totals *totals = &driver->totals;
  const double n = gk_totals_size(totals), rows = totals->weighing.sampling ? totals->rows : n;
  double penalty = 0;
  if (driver->plan->count > 1) {
    GK_TRY(
        gk_small_component_penalty(ctx, driver->columns, &em->rules, &em->current, rows, &penalty));
    GK_TRY(add_late_gain(ctx, driver, candidate, &penalty));
  }
  if (collapsed)
    GK_TRY(gk_find_collapsed(ctx, driver->columns, &em->rules, &em->current, rows, collapsed));
  *value = gk_criterion_value(driver->plan->criterion,
                              gk_scaled_loglik(driver, em->loglik) -
                                  n * (penalty + candidate->tie_penalty),
                              gk_scaled_loglik(driver, em->icl_penalty),
                              gk_free_parameters(&candidate->rules, totals->d), n);
  return GMMKL_OK;
}

gmmkl_status gk_stop_trailing_candidates(gmmkl_context *ctx, gk_driver *driver) {
  enum { RECENT = 4, HORIZON = 40 };
  double best = INFINITY, value = 0;
  for (size_t i = 0; i < driver->plan->count; i++) {
    if (driver->candidates[i].state != GK_FITTED) continue;
    GK_TRY(gk_penalised_criterion(ctx, driver, i, NULL, &value));
    best = fmin(best, value);
  }
  for (size_t i = 0; i < driver->plan->count; i++) {
    gk_candidate *candidate = &driver->candidates[i];
    const gk_em *em = &candidate->em;
    if (!gk_is_running(candidate) || em->iterations < RECENT) continue;
    GK_TRY(gk_penalised_criterion(ctx, driver, i, NULL, &value));
    const double recent =
        gk_scaled_loglik(driver, fabs(em->loglik - em->trace[em->iterations - RECENT]));
    if (value - 2 * recent * HORIZON / RECENT > best + 10) candidate->state = GK_STOPPED_EARLY;
  }
  return GMMKL_OK;
}
