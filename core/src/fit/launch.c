#include "fit/launch.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/growth.h"
#include "fit/select/factor_count.h"
#include "fit/select/family_search.h"
#include "fit/select/more_components.h"
#include "fit/select/ranking.h"
#include "fit/single.h"
#include "fit/ties/smooth.h"

static gmmkl_status refuse_candidate(gmmkl_context *ctx, const gk_driver *driver,
                                     const gk_candidate *candidate, double rows) {
  const gk_text data = gk_label(driver->variables.label, "the data");
  const size_t k = candidate->rules.k;
  if (candidate->state == GK_FEW_DISTINCT_ROWS)
    return gk_fail(ctx, GMMKL_CANNOT_FIT,
                   "%s has only %zu distinct row%s, fewer than the %zu components; lower k",
                   data.text, driver->distinct_rows, gk_plural(driver->distinct_rows), k);
  return gk_fail(ctx, GMMKL_CANNOT_FIT,
                 "%s has %.0f row%s, but full covariances need %zu for %zu component%s in %zu "
                 "variables; set \"%s\" to \"diagonal\", lower k, or give a \"%s\"",
                 data.text, rows, rows == 1 ? "" : "s",
                 gk_rows_needed(&candidate->rules, driver->totals.d), k, gk_plural(k),
                 driver->totals.d, gk_option_name(ctx, GK_COVARIANCE),
                 gk_option_name(ctx, GK_RIDGE));
}

static gmmkl_status admit_candidates(gmmkl_context *ctx, const gk_fit_setup *setup, size_t first) {
  gk_driver *driver = setup->driver;
  const gk_fit_plan *plan = driver->plan;
  const double rows =
      driver->totals.weighing.sampling ? driver->totals.rows : driver->totals.weight_sum;
  driver->distinct_rows = plan->largest.k;
  if (plan->start_kind == GK_SEARCHED || setup->whole)
    GK_TRY(gk_count_distinct(ctx, &setup->sample->rows, plan->largest.k, &driver->distinct_rows));
  const gk_candidate *smallest = driver->candidates;
  bool any = first > 0;
  for (size_t i = first; i < plan->count; i++) {
    gk_candidate *candidate = &driver->candidates[i];
    const size_t k = plan->rules[i].k;
    candidate->rules = gk_with_floors(plan->rules[i], driver->columns);
    /* With more variables than rows, a step costs d^3 for little data: too slow to try unasked. */
    const bool slow =
        plan->automatic && candidate->rules.factors > 0 && rows <= (double)driver->totals.d;
    if (k > driver->distinct_rows)
      candidate->state = GK_FEW_DISTINCT_ROWS;
    else if (slow || rows < (double)gk_rows_needed(&candidate->rules, driver->totals.d))
      candidate->state = GK_FEW_ROWS;
    any = any || candidate->state == GK_FITTED;
    if (k < smallest->rules.k) smallest = candidate;
  }
  return any ? GMMKL_OK : refuse_candidate(ctx, driver, smallest, rows);
}

/* A given start stays as it is. A copy of it goes ahead, to find the floors. */
static gmmkl_status take_given_start(gmmkl_context *ctx, const gk_fit_setup *setup,
                                     gk_candidate *candidate) {
  const gk_driver *driver = setup->driver;
  gk_rules rules;
  candidate->starts = (gk_start_count){1, 1};
  GK_TRY(gk_rules_on(ctx, setup, candidate, NULL, driver->totals.weight_sum, &rules));
  rules.floors = candidate->rules.floors;
  GK_TRY(gk_given_start(ctx, driver->plan, &rules, driver->columns, driver->variables, driver->rows,
                        &candidate->em.current));
  const gk_sample *sample =
      driver->plan->held ? &(gk_sample){*driver->rows, .total = driver->total} : setup->sample;
  GK_TRY(gk_choose_factors(ctx, setup, sample, candidate, &candidate->em.current));
  gk_mixture_copy(&candidate->start, &candidate->em.current);
  if (!gk_components_need_own_rules(&setup->row_floors) || driver->plan->stopping.tol == 0 ||
      rules.k == 1 || driver->plan->held)
    return GMMKL_OK;
  return gk_refit_on_true_rows(ctx, setup, candidate, gk_loosely(driver->plan->stopping),
                               &candidate->start, &candidate->on_sample);
}

static gmmkl_status find_start(gmmkl_context *ctx, gk_fit_setup *setup, gk_candidate *candidate) {
  const gk_driver *driver = setup->driver;
  gk_mixture *shape = &candidate->em.current;
  const bool searched = driver->plan->start_kind == GK_SEARCHED;
  GK_TRY(gk_em_new(ctx, &candidate->rules, driver->totals.d, &candidate->em));
  if (candidate->start.k == 0) {
    GK_TRY(gk_mixture_new(ctx, shape->k, shape->d, shape->diagonal, &candidate->start));
    const gk_mark mark = gk_mark_now(ctx);
    GK_TRY(searched ? gk_search_candidate(
                          ctx, setup, candidate,
                          gk_effort_of(driver->plan, gk_child_seed(driver->seed, shape->k)))
                    : take_given_start(ctx, setup, candidate));
    gk_release(ctx, mark);
  }
  if (searched) GK_TRY(gk_grow_start(ctx, setup, candidate));
  GK_TRY(
      gk_rules_on(ctx, setup, candidate, &candidate->start, driver->total, &candidate->em.rules));
  if (!searched) return GMMKL_OK;
  gk_mixture_copy(shape, &candidate->start);
  return driver->columns->tied ? gk_settle(ctx, &candidate->em.rules, shape) : GMMKL_OK;
}

/* EM moves a variable that few rows have by that share of the way, and so gains its square. */
static gk_stopping stopping_for(const gk_driver *driver) {
  const double share = gk_least_seen(&driver->totals);
  return (gk_stopping){driver->plan->stopping.tol * share, driver->plan->stopping.max_iter};
}

/* A pass over pieces may have to read each one, which can take as long as this many in memory. A
 * given start gets no scoring, so that it takes one path however the rows are held. */
static gmmkl_status plan_scoring(gmmkl_context *ctx, const gk_driver *driver, gk_em *em) {
  enum { READING = 20 };
  if (driver->plan->start_kind != GK_SEARCHED) return GMMKL_OK;
  return gk_em_score_on(ctx, em, &driver->sample,
                        driver->totals.rows * (driver->rows ? 1 : READING));
}

static bool is_single(const gk_fit_setup *setup) {
  const gk_fit_plan *plan = setup->driver->plan;
  const gk_rows *rows = &setup->sample->rows;
  return setup->whole && rows->complete == rows->data.rows && plan->start_kind == GK_SEARCHED &&
         plan->count == 1 && !plan->automatic && plan->largest.k == 1 &&
         plan->rules->factors == 0 && !plan->largest.noise;
}

static gmmkl_status solve_single(gmmkl_context *ctx, gk_fit_setup *setup, gk_candidate *candidate) {
  gk_em *em = &candidate->em;
  gk_rules rules;
  GK_TRY(gk_rules_on(ctx, setup, candidate, NULL, setup->driver->total, &rules));
  rules.floors = candidate->rules.floors;
  candidate->starts = (gk_start_count){1, 1};
  GK_TRY(gk_solve_single(ctx, &setup->sample->rows, &rules, em));
  if (em->done) return GMMKL_OK;
  const gk_mixture solution = em->current;
  GK_TRY(gk_em_new(ctx, &rules, solution.d, em));
  gk_mixture_copy(&em->current, &solution);
  return GMMKL_OK;
}

/* Later candidates tend to be larger, so they go first. */
static gmmkl_status launch_candidate(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  gk_fit_setup *setup = shared;
  gk_driver *driver = setup->driver;
  gk_candidate *candidate = &driver->candidates[driver->plan->count - 1 - task];
  gk_em *em = &candidate->em;
  if (candidate->state != GK_FITTED) return GMMKL_OK;
  GK_TRY((is_single(setup) ? solve_single : find_start)(ctx, setup, candidate));
  if (em->done) return GMMKL_OK;
  gk_em_start(em, &em->current, stopping_for(driver));
  em->traced = true;
  em->resumed = driver->plan->start_kind == GK_SEARCHED;
  if (!setup->whole) return plan_scoring(ctx, driver, em);
  const gk_mark mark = gk_mark_now(ctx);
  gk_pass *pass = NULL;
  gk_report(ctx, "k = %zu: converging", em->trial.k);
  GK_TRY(gk_pass_new(ctx, &setup->sample->rows, &em->trial, &pass));
  GK_TRY(gk_em_run(ctx, em, pass, SIZE_MAX));
  gk_release_except(ctx, mark, em->trace);
  return GMMKL_OK;
}

static gmmkl_status fill_setup(gmmkl_context *ctx, gk_fit_setup *setup) {
  enum { VALIDATION_PER_ROW = 8 };
  gk_driver *driver = setup->driver;
  const gk_sample *sample = setup->sample, *smoothed = NULL;
  driver->sample = sample->rows;
  driver->sample_share = fmin(1, (double)sample->rows.data.rows / driver->totals.rows);
  driver->total = setup->whole ? sample->total : driver->totals.weight_sum;
  if (is_single(setup)) return GMMKL_OK;
  GK_TRY(gk_row_floors_new(ctx, driver->columns, &sample->rows,
                           gk_totals_size(&driver->totals) / sample->total, &setup->row_floors));
  if (driver->plan->start_kind != GK_SEARCHED) return GMMKL_OK;
  GK_TRY(gk_smooth(ctx, sample, driver->columns, driver->plan->largest.k, &smoothed));
  GK_TRY(gk_search_rows_new(ctx, smoothed, driver->columns, &driver->plan->largest,
                            &setup->search_rows));
  if (setup->whole || !driver->rows || driver->plan->largest.k == 1) return GMMKL_OK;
  gk_sample *validation = GK_NEW(ctx, gk_sample, 1);
  GK_TRY(ctx->status);
  *validation = (gk_sample){*driver->rows, .total = driver->totals.weight_sum};
  setup->validation = validation;
  const size_t quota = VALIDATION_PER_ROW * sample->rows.data.rows;
  if (driver->rows->data.rows <= 4 * quota) return GMMKL_OK;
  gmmkl_packet records;
  GK_TRY(gk_draw_evenly(ctx, driver->rows, quota, 2, &records));
  return gk_sample_new(ctx, &records, 1, driver->totals.d, false, validation);
}

/* Threads go to the candidates if there are enough of them, and otherwise to each one's starts. */
static gmmkl_status launch_last(gmmkl_context *ctx, gk_fit_setup *setup, size_t count) {
  if (count >= 3 * ctx->threads)
    return gk_parallel(ctx, "Candidate fits", count, launch_candidate, setup);
  for (size_t task = 0; task < count; task++) GK_TRY(launch_candidate(ctx, task, 0, setup));
  return GMMKL_OK;
}

static gmmkl_status launch_larger(gmmkl_context *ctx, gk_fit_setup *setup) {
  gk_driver *driver = setup->driver;
  const size_t first = driver->plan->count;
  gk_mixture found;
  gk_set_tie_penalties(driver);
  GK_TRY(gk_find_more_components(ctx, setup, &found));
  if (found.k == 0) return GMMKL_OK;
  driver->extended = true;
  GK_TRY(gk_extend_plan(ctx, found.k, &driver->plan));
  GK_TRY(admit_candidates(ctx, setup, first));
  GK_TRY(gk_search_families(ctx, setup, first, &found));
  return launch_last(ctx, setup, driver->plan->count - first);
}

gmmkl_status gk_launch_candidates(gmmkl_context *ctx, gk_driver *driver, const gk_sample *sample,
                                  bool whole) {
  gk_fit_setup setup = {.driver = driver, .sample = sample, .whole = whole};
  GK_TRY(admit_candidates(ctx, &setup, 0));
  GK_TRY(fill_setup(ctx, &setup));
  if (driver->plan->automatic && driver->plan->start_kind == GK_SEARCHED)
    GK_TRY(gk_search_families(ctx, &setup, 0, NULL));
  GK_TRY(launch_last(ctx, &setup, driver->plan->count));
  if (driver->plan->open_k) GK_TRY(launch_larger(ctx, &setup));
  gk_set_tie_penalties(driver);
  driver->question = whole ? GK_ASK_NOTHING : GK_ASK_SUMS;
  for (size_t i = 0; i < driver->plan->count; i++)
    if (gk_is_running(&driver->candidates[i]))
      GK_TRY(gk_statistics_new(ctx, &driver->candidates[i].em.trial, &driver->sums[i]));
  return GMMKL_OK;
}
