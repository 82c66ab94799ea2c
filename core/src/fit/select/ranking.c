#include "fit/select/ranking.h"

#include "gmmkl/fit.h"

double gmmkl_aic(double loglik, double df) { return 2 * df - 2 * loglik; }

double gmmkl_bic(double loglik, double df, double n) { return df * log(n) - 2 * loglik; }

double gk_criterion_value(gk_criterion criterion, double loglik, double icl_penalty, double df,
                          double n) {
  if (criterion == GK_AIC) return gmmkl_aic(loglik, df);
  return gmmkl_bic(criterion == GK_ICL ? loglik - icl_penalty : loglik, df, n);
}

double gk_scaled_loglik(const gk_driver *driver, double loglik) {
  return driver->totals.weighing.sampling ? loglik / driver->total * gk_totals_size(&driver->totals)
                                          : loglik;
}

/* A fit to a sample is better there, by half a nat per parameter, than it can be on all the rows.
 */
double gk_criterion_at(const gk_driver *driver, const gk_rules *rules, double loglik,
                       double icl_penalty) {
  const double n = gk_totals_size(&driver->totals),
               df = gk_free_parameters(rules, driver->totals.d);
  return gk_criterion_value(driver->plan->criterion,
                            n * loglik - df / 2 * (1 / gk_sample_share(driver) - 1),
                            n * icl_penalty, df, n);
}

double gk_expected_criterion(const gk_driver *driver, const gk_candidate *candidate) {
  const gk_figures *own = &candidate->on_sample.per_row;
  return gk_criterion_at(driver, &candidate->rules, own->score - candidate->tie_penalty,
                         own->icl_penalty);
}

void gk_set_tie_penalties(gk_driver *driver) {
  gk_candidate *const end = driver->candidates + driver->plan->count;
  double plain = INFINITY, smoothed = INFINITY;
  for (const gk_candidate *wide = driver->candidates; wide < end; wide++) {
    if (wide->start.k == 0 || wide->on_sample.narrow) continue;
    const gk_figures *own = &wide->on_sample.per_row;
    const double if_smoothed = own->score - wide->on_sample.tie_gain;
    plain = fmin(plain, gk_criterion_at(driver, &wide->rules, own->score, own->icl_penalty));
    smoothed = fmin(smoothed, gk_criterion_at(driver, &wide->rules, if_smoothed, own->icl_penalty));
  }
  const double allowed =
      isfinite(plain) ? (smoothed - plain) / (2 * gk_totals_size(&driver->totals)) : 0;
  for (gk_candidate *each = driver->candidates; each < end; each++)
    each->tie_penalty = each->on_sample.narrow ? fmax(0, each->on_sample.tie_gain - allowed) : 0;
}

/* The last run may yet slide onto the ties. What it gained beyond its score on the sample then does
 * not count. */
static gmmkl_status add_late_gain(gmmkl_context *ctx, const gk_driver *driver,
                                  const gk_candidate *candidate, double *penalty) {
  const gk_em *em = &candidate->em;
  bool narrow = false;
  if (driver->plan->start_kind != GK_SEARCHED ||
      (candidate->on_sample.narrow && gk_sample_share(driver) < 1))
    return GMMKL_OK;
  GK_TRY(gk_is_narrow(ctx, driver->columns, &em->rules, &em->current, &narrow));
  if (narrow)
    *penalty = fmax(*penalty, em->objective / driver->total - candidate->on_sample.per_row.score);
  return GMMKL_OK;
}

gmmkl_status gk_set_criterion(gmmkl_context *ctx, const gk_driver *driver,
                              gk_candidate *candidate) {
  if (driver->plan->count == 1) return GMMKL_OK;
  const gk_em *em = &candidate->em;
  const double n = gk_totals_size(&driver->totals),
               df = gk_free_parameters(&em->rules, driver->totals.d);
  double penalty = 0;
  GK_TRY(gk_small_component_penalty(ctx, driver->columns, &em->rules, &em->current,
                                    gk_observations(&driver->totals), &penalty));
  GK_TRY(add_late_gain(ctx, driver, candidate, &penalty));
  const double loglik =
      gk_scaled_loglik(driver, em->loglik) - n * (penalty + candidate->tie_penalty);
  candidate->criterion = gk_criterion_value(driver->plan->criterion, loglik,
                                            gk_scaled_loglik(driver, em->icl_penalty), df, n);
  return GMMKL_OK;
}

const gk_candidate *gk_best_candidate(const gk_driver *driver) {
  const gk_candidate *best = NULL;
  for (gk_candidate *c = driver->candidates; c < driver->candidates + driver->plan->count; c++)
    if (c->state == GK_FITTED && (!best || c->criterion <= best->criterion - GK_SAME_CRITERION))
      best = c;
  return best;
}

void gk_stop_trailing_candidates(gk_driver *driver) {
  const double best = gk_best_candidate(driver)->criterion;
  for (gk_candidate *c = driver->candidates; c < driver->candidates + driver->plan->count; c++) {
    const gk_em *em = &c->em;
    if (!gk_is_running(c) || em->iterations < GK_LOOK_EVERY) continue;
    const double recent =
        gk_scaled_loglik(driver, fabs(em->loglik - em->trace[em->iterations - GK_LOOK_EVERY]));
    if (c->criterion - 2 * GK_LOOKS_TO_CATCH_UP * recent > best + 10) c->state = GK_STOPPED_EARLY;
  }
}
