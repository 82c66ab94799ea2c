#include "fit/launch.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/em/scoring.h"

static gmmkl_status refuse_candidate(gmmkl_context *ctx, const gk_driver *driver,
                                     const gk_candidate *candidate, double rows) {
  const gk_text data = gk_label(driver->variables.label, "the data");
  const size_t k = candidate->rules.k;
  if (candidate->fate == GK_FEW_DISTINCT_ROWS)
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

static gmmkl_status admit_candidates(gmmkl_context *ctx, gk_driver *driver, const gk_sample *sample,
                                     bool whole) {
  const gk_fit_plan *plan = driver->plan;
  const double rows =
      driver->totals.weighing.sampling ? driver->totals.rows : driver->totals.weight_sum;
  driver->distinct_rows = plan->largest.k;
  if (plan->start_kind == GK_SEARCHED || whole)
    GK_TRY(gk_count_distinct(ctx, &sample->rows, plan->largest.k, &driver->distinct_rows));
  const gk_candidate *smallest = driver->candidates;
  bool any = false;
  for (size_t i = 0; i < plan->count; i++) {
    gk_candidate *candidate = &driver->candidates[i];
    const size_t k = plan->rules[i].k;
    candidate->rules = gk_with_floors(plan->rules[i], driver->columns);
    if (k > driver->distinct_rows)
      candidate->fate = GK_FEW_DISTINCT_ROWS;
    else if (rows < (double)gk_rows_needed(&candidate->rules, driver->totals.d))
      candidate->fate = GK_FEW_ROWS;
    any = any || candidate->fate == GK_FITTED;
    if (k < smallest->rules.k) smallest = candidate;
  }
  return any ? GMMKL_OK : refuse_candidate(ctx, driver, smallest, rows);
}

typedef struct {
  const gk_driver *driver;
  const gk_sample *sample;
  gk_landscape landscape;
  bool whole;
} launch;

static gmmkl_status find_start(gmmkl_context *ctx, const launch *job, gk_candidate *candidate,
                               const gk_mixture *start) {
  const gk_driver *driver = job->driver;
  const gk_fit_plan *plan = driver->plan;
  candidate->starts = (gk_start_count){1, 1};
  if (plan->start_kind != GK_SEARCHED)
    return gk_given_start(ctx, plan, &candidate->rules, driver->columns, driver->variables,
                          driver->rows, start);
  const gk_effort effort = {plan->starts, plan->hasty, plan->stopping.max_iter,
                            gk_child_seed(driver->seed, start->k)};
  return gk_search(ctx, &job->landscape, &candidate->rules, effort, start, &candidate->starts);
}

/* Scoring runs on one thread, so it waits until plain passes have cost about as much as it would. A
 * pass in memory has all the threads, and a pass over pieces may have to read each one. A given
 * start gets none, so that it takes one path however the rows are held. */
static void plan_scoring(const gk_driver *driver, gk_em *em) {
  const double passes = gk_scoring_cost(&em->rules, &driver->sample) / driver->totals.rows;
  const double wait = driver->rows ? 10 * passes : passes / 20;
  if (driver->plan->start_kind == GK_SEARCHED && wait < (double)em->stopping.max_iter)
    gk_em_score_on(em, &driver->sample, (size_t)wait);
}

/* Later candidates tend to be larger, so they go first. */
static gmmkl_status launch_candidate(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const launch *job = shared;
  const gk_fit_plan *plan = job->driver->plan;
  gk_candidate *candidate = &job->driver->candidates[plan->count - 1 - task];
  gk_em *em = &candidate->em;
  if (candidate->fate != GK_FITTED) return GMMKL_OK;
  GK_TRY(gk_em_new(ctx, &candidate->rules, job->driver->totals.d, em));
  gk_mark mark = gk_mark_now(ctx);
  GK_TRY(find_start(ctx, job, candidate, &em->current));
  gk_release(ctx, mark);
  gk_em_start(em, &em->current, plan->stopping);
  em->traced = true;
  em->resumed = plan->start_kind == GK_SEARCHED;
  if (!job->whole) {
    plan_scoring(job->driver, em);
    return GMMKL_OK;
  }
  gk_pass *pass = NULL;
  gk_report(ctx, "k = %zu: converging", em->trial.k);
  GK_TRY(gk_pass_new(ctx, &job->sample->rows, &em->trial, &pass));
  GK_TRY(gk_em_run(ctx, em, pass, SIZE_MAX));
  gk_release_except(ctx, mark, em->trace);
  return GMMKL_OK;
}

gmmkl_status gk_launch_candidates(gmmkl_context *ctx, gk_driver *driver, const gk_sample *sample,
                                  bool whole) {
  const gk_fit_plan *plan = driver->plan;
  launch job = {.driver = driver, .sample = sample, .whole = whole};
  driver->sample = sample->rows;
  GK_TRY(admit_candidates(ctx, driver, sample, job.whole));
  if (plan->start_kind == GK_SEARCHED)
    GK_TRY(gk_landscape_new(ctx, sample, driver->columns, &plan->largest, &job.landscape));
  /* Threads go to the candidates if there are enough of them, and otherwise to each one's starts.
   */
  if (plan->count >= 3 * ctx->threads)
    GK_TRY(gk_parallel(ctx, "Candidate fits", plan->count, launch_candidate, &job));
  else
    for (size_t task = 0; task < plan->count; task++) GK_TRY(launch_candidate(ctx, task, 0, &job));
  driver->total = job.whole ? sample->total : driver->totals.weight_sum;
  driver->question = job.whole ? GK_ASK_NOTHING : GK_ASK_SUMS;
  for (size_t i = 0; i < plan->count; i++)
    if (gk_is_running(&driver->candidates[i]))
      GK_TRY(gk_statistics_new(ctx, &driver->candidates[i].em.trial, &driver->sums[i]));
  return GMMKL_OK;
}
