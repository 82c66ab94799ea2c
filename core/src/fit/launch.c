/* Admits the candidates and finds their starts. */
#include "base/memory.h"
#include "base/parallel.h"
#include "fit/driver.h"
#include "fit/growth.h"
#include "fit/select/factor_count.h"
#include "fit/select/family_search.h"
#include "fit/select/more_components.h"
#include "fit/select/ranking.h"
#include "fit/ties/smooth.h"

static gmmkl_status refuse_candidate(gmmkl_context *ctx, const gk_driver *driver,
                                     const gk_candidate *candidate, double rows, size_t distinct) {
  const gk_text data = gk_label(driver->variables.label, "the data");
  const size_t k = candidate->rules.k;
  if (candidate->state == GK_FEW_DISTINCT_ROWS)
    return gk_fail(ctx, GMMKL_CANNOT_FIT,
                   "%s has only %zu distinct row%s, fewer than the %zu components; lower k",
                   data.text, distinct, gk_plural(distinct), k);
  return gk_fail(ctx, GMMKL_CANNOT_FIT,
                 "%s has %.0f row%s, but full covariances need %zu for %zu component%s in %zu "
                 "variables; set \"%s\" to \"diagonal\", lower k, or give a \"%s\"",
                 data.text, rows, rows == 1 ? "" : "s",
                 gk_rows_needed(&candidate->rules, driver->totals.d), k, gk_plural(k),
                 driver->totals.d, gk_option_name(ctx, GK_COVARIANCE),
                 gk_option_name(ctx, GK_RIDGE));
}

static gmmkl_status admit_candidates(gmmkl_context *ctx, gk_driver *driver, size_t first) {
  const gk_fit_plan *plan = driver->plan;
  const double rows = gk_observations(&driver->totals);
  size_t distinct = plan->largest.k;
  if (plan->start_kind == GK_SEARCHED || driver->whole)
    GK_TRY(gk_count_distinct(ctx, &driver->sample.rows, plan->largest.k, &distinct));
  const gk_candidate *smallest = driver->candidates;
  bool any = first > 0;
  for (size_t i = first; i < plan->count; i++) {
    gk_candidate *candidate = &driver->candidates[i];
    const size_t k = plan->rules[i].k;
    candidate->rules = gk_with_floors(plan->rules[i], driver->columns);
    /* With more variables than rows, a step costs d^3 for little data: too slow to try unasked. */
    const bool slow =
        plan->automatic && candidate->rules.factors > 0 && rows <= (double)driver->totals.d;
    if (k > distinct)
      candidate->state = GK_FEW_DISTINCT_ROWS;
    else if (slow || rows < (double)gk_rows_needed(&candidate->rules, driver->totals.d))
      candidate->state = GK_FEW_ROWS;
    any = any || candidate->state == GK_FITTED;
    if (k < smallest->rules.k) smallest = candidate;
  }
  return any ? GMMKL_OK : refuse_candidate(ctx, driver, smallest, rows, distinct);
}

static gmmkl_status find_start(gmmkl_context *ctx, gk_driver *driver, gk_candidate *candidate) {
  gk_em *em = &candidate->em;
  gk_mixture *start = &candidate->start;
  const bool searched = driver->plan->start_kind == GK_SEARCHED;
  GK_TRY(gk_em_new(ctx, &candidate->rules, driver->totals.d, em));
  if (start->k == 0) {
    GK_TRY(gk_mixture_new(ctx, em->trial.k, em->trial.d, em->trial.diagonal, start));
    const gk_mark mark = gk_mark_now(ctx);
    const gk_effort effort = gk_effort_of(driver->plan, gk_child_seed(driver->seed, start->k));
    GK_TRY(searched ? gk_search_candidate(ctx, driver, candidate, effort)
                    : gk_take_given_start(ctx, driver, candidate));
    gk_release(ctx, mark);
  }
  if (searched) GK_TRY(gk_grow_start(ctx, driver, candidate));
  GK_TRY(gk_own_rules(ctx, driver, candidate, start, driver->total, &em->rules));
  if (!searched) return GMMKL_OK;
  gk_mixture_copy(&em->current, start);
  return driver->columns->tied ? gk_settle(ctx, &em->rules, &em->current) : GMMKL_OK;
}

/* EM moves a variable that few rows have by that share of the way, and so gains its square. */
static gk_stopping stopping_for(const gk_driver *driver) {
  const double share = gk_least(driver->totals.seen, driver->totals.d) / driver->totals.rows;
  return (gk_stopping){driver->plan->stopping.tol * share, driver->plan->stopping.max_iter};
}

/* A pass over pieces may have to read each one, which can take as long as this many in memory. A
 * given start gets no scoring, so that it takes one path however the rows are held. */
static gmmkl_status prepare_passes(gmmkl_context *ctx, const gk_driver *driver,
                                   gk_candidate *candidate) {
  enum { READING = 20 };
  GK_TRY(gk_statistics_new(ctx, &candidate->em.trial, &candidate->sums));
  if (driver->plan->start_kind != GK_SEARCHED) return GMMKL_OK;
  return gk_em_score_on(ctx, &candidate->em, &driver->sample.rows,
                        driver->totals.rows * (driver->rows ? 1 : READING));
}

static gmmkl_status run_on_sample(gmmkl_context *ctx, const gk_driver *driver, gk_em *em) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_pass *pass = NULL;
  gk_report(ctx, "k = %zu: converging", em->trial.k);
  GK_TRY(gk_pass_new(ctx, &driver->sample.rows, &em->trial, &pass));
  GK_TRY(gk_em_run(ctx, em, pass, SIZE_MAX));
  gk_release_except(ctx, mark, em->trace);
  return GMMKL_OK;
}

static bool is_single(const gk_driver *driver) {
  const gk_fit_plan *plan = driver->plan;
  const gk_rows *rows = &driver->sample.rows;
  return driver->whole && rows->complete == rows->data.rows && plan->start_kind == GK_SEARCHED &&
         plan->count == 1 && !plan->automatic && plan->largest.k == 1 &&
         plan->rules->factors == 0 && !plan->largest.noise;
}

/* Later candidates tend to be larger, so they go first. */
static gmmkl_status launch_candidate(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  gk_driver *driver = shared;
  gk_candidate *candidate = &driver->candidates[driver->plan->count - 1 - task];
  gk_em *em = &candidate->em;
  if (candidate->state != GK_FITTED) return GMMKL_OK;
  if (is_single(driver)) {
    const gk_rules rules = gk_rules_for(driver, candidate, driver->total);
    candidate->starts = candidate->starts_at_best = 1;
    GK_TRY(gk_solve_single(ctx, &driver->sample.rows, &rules, em));
    if (em->done) return GMMKL_OK;
  } else {
    GK_TRY(find_start(ctx, driver, candidate));
  }
  gk_em_start(em, &em->current, stopping_for(driver));
  em->traced = true;
  em->resumed = driver->plan->start_kind == GK_SEARCHED;
  return driver->whole ? run_on_sample(ctx, driver, em) : prepare_passes(ctx, driver, candidate);
}

static gmmkl_status prepare_search(gmmkl_context *ctx, gk_driver *driver) {
  enum { VALIDATION_PER_ROW = 8 };
  const gk_rules *largest = &driver->plan->largest;
  const gk_sample *sample = &driver->sample, *smoothed = NULL;
  GK_TRY(gk_row_floors_new(ctx, driver->columns, &sample->rows,
                           gk_totals_size(&driver->totals) / sample->total, &driver->row_floors));
  if (driver->plan->start_kind != GK_SEARCHED) return GMMKL_OK;
  GK_TRY(gk_smooth(ctx, sample, driver->columns, largest->k, &smoothed));
  GK_TRY(gk_search_rows_new(ctx, smoothed, driver->columns, largest, &driver->search_rows));
  if (driver->whole || !driver->rows || largest->k == 1) return GMMKL_OK;
  const size_t quota = VALIDATION_PER_ROW * sample->rows.data.rows;
  driver->validation = (gk_sample){*driver->rows, .total = driver->total};
  if (driver->rows->data.rows <= 4 * quota) return GMMKL_OK;
  return gk_copy_evenly(ctx, driver->rows, quota, 2, &driver->validation);
}

/* Launches the candidates from number `first` on. `given` is a start for them all, or NULL. Threads
 * go to the candidates if there are enough of them, and otherwise to each one's starts. */
static gmmkl_status launch_from(gmmkl_context *ctx, gk_driver *driver, size_t first,
                                const gk_mixture *given) {
  const size_t count = driver->plan->count - first;
  if (given || (driver->plan->automatic && driver->plan->start_kind == GK_SEARCHED))
    GK_TRY(gk_search_families(ctx, driver, first, given));
  if (count >= 3 * ctx->threads)
    GK_TRY(gk_parallel(ctx, "Candidate fits", count, launch_candidate, driver));
  else
    for (size_t task = 0; task < count; task++) GK_TRY(launch_candidate(ctx, task, 0, driver));
  gk_set_tie_penalties(driver);
  return GMMKL_OK;
}

static gmmkl_status launch_larger(gmmkl_context *ctx, gk_driver *driver) {
  const size_t first = driver->plan->count;
  gk_mixture found;
  GK_TRY(gk_find_more_components(ctx, driver, &found));
  if (found.k == 0) return GMMKL_OK;
  GK_TRY(gk_extend_plan(ctx, found.k, &driver->plan));
  GK_TRY(admit_candidates(ctx, driver, first));
  return launch_from(ctx, driver, first, &found);
}

gmmkl_status gk_launch_candidates(gmmkl_context *ctx, gk_driver *driver) {
  driver->total = driver->whole ? driver->sample.total : driver->totals.weight_sum;
  driver->question = driver->whole ? GK_ASK_NOTHING : GK_ASK_SUMS;
  GK_TRY(admit_candidates(ctx, driver, 0));
  if (!is_single(driver)) GK_TRY(prepare_search(ctx, driver));
  GK_TRY(launch_from(ctx, driver, 0, NULL));
  if (driver->plan->open_k) GK_TRY(launch_larger(ctx, driver));
  for (gk_candidate *c = driver->candidates; c < driver->candidates + driver->plan->count; c++)
    if (c->em.evaluated) GK_TRY(gk_set_criterion(ctx, driver, c));
  return GMMKL_OK;
}
