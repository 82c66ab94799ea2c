#include "fit/driver.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/spikes.h"

size_t gk_sample_size(const gk_fit_plan *plan, size_t d) {
  const size_t per_component = plan->largest.shape == GK_FULL ? d + 1 : 8;
  const size_t usual = gk_min(16384, gk_max(1024, ((size_t)1 << 22U) / d));
  return plan->start_kind == GK_SEARCHED ? gk_max(usual, 40 * plan->largest.k * per_component)
                                         : usual;
}

uint64_t gk_draw_seed_of(gk_question question, uint64_t seed, size_t piece) {
  return gk_child_seed(question == GK_ASK_NEEDY ? seed : 0, piece);
}

gmmkl_status gk_driver_start(gmmkl_context *ctx, gk_driver *driver) {
  const gk_fit_plan *plan = driver->plan;
  const size_t d = driver->variables.count;
  if (d == 0)
    return gk_fail(ctx, GMMKL_BAD_DATA, "%s is empty: it has no variables to fit",
                   gk_label(driver->variables.label, "the data").text);
  /* A model past the limits, or too large for memory, is refused before any data are read. */
  const gk_mark mark = gk_mark_now(ctx);
  GK_TRY(gk_mixture_new(ctx, plan->largest.k, d, plan->largest.shape != GK_FULL, &(gk_mixture){0}));
  gk_release(ctx, mark);
  driver->question = GK_ASK_SURVEY;
  driver->quota = gk_max(8, gk_ceil_div(gk_sample_size(plan, d), driver->pieces));
  driver->records = GK_NEW(ctx, gmmkl_packet, driver->pieces);
  driver->candidates = GK_NEW(ctx, gk_candidate, plan->count);
  driver->sums = GK_NEW(ctx, gk_statistics, plan->count);
  return gk_census_new(ctx, d, &driver->census);
}

static bool drew_every_row(const gk_driver *driver) {
  size_t numbers = 0;
  for (size_t piece = 0; piece < driver->pieces; piece++) numbers += driver->records[piece].count;
  return (double)numbers == driver->census.rows * (double)(driver->census.d + 1);
}

gmmkl_status gk_driver_sample(gmmkl_context *ctx, const gk_driver *driver, gk_sample *sample) {
  GK_TRY(gk_census_check(ctx, &driver->census, driver->variables));
  return gk_sample_new(ctx, driver->records, driver->pieces, driver->census.d,
                       drew_every_row(driver) && !driver->census.fractional, sample);
}

static gmmkl_status describe(gmmkl_context *ctx, const gk_driver *driver, const gk_sample *sample,
                             const gk_columns **columns) {
  *columns = driver->columns;
  if (*columns) return GMMKL_OK;
  gk_columns *found = GK_NEW(ctx, gk_columns, 1);
  GK_TRY(ctx->status);
  *columns = found;
  return gk_describe_columns(ctx, sample, &driver->census, driver->variables,
                             gk_option_value(driver->plan->options, GK_RESOLUTION),
                             driver->plan->largest.shape == GK_FULL, found);
}

/* A quick fit of the even sample tells which rows the next one must not miss. */
static gmmkl_status ask_for_needy(gmmkl_context *ctx, gk_driver *driver, const gk_sample *sample) {
  const size_t d = driver->census.d, size = gk_sample_size(driver->plan, d);
  gk_family family = driver->plan->largest;
  gk_mixture *pilot = GK_NEW(ctx, gk_mixture, 1);
  GK_TRY(gk_count_distinct(ctx, &sample->rows, family.k, &family.k));
  GK_TRY(gk_mixture_new(ctx, family.k, d, family.shape != GK_FULL, pilot));
  const gk_mark mark = gk_mark_now(ctx);
  const gk_columns *columns = NULL;
  gk_landscape landscape;
  gk_start_count unused;
  GK_TRY(describe(ctx, driver, sample, &columns));
  GK_TRY(gk_landscape_new(ctx, sample, columns, family, &landscape));
  const gk_rules rules = gk_rules_for(driver->plan, family, columns);
  GK_TRY(gk_search(ctx, &landscape, &rules,
                   (gk_effort){.starts = 1, .max_iter = 10, .seed = driver->seed}, pilot, &unused));
  driver->need = (gk_need){
      .rate = (double)size / driver->census.weight_sum, .most_rows = 4 * size, .pilot = pilot};
  GK_TRY(gk_calibrate_need(ctx, sample, driver->census.rows / (double)size, &driver->need));
  gk_release(ctx, mark);
  driver->question = GK_ASK_NEEDY;
  return GMMKL_OK;
}

static gmmkl_status refuse_candidate(gmmkl_context *ctx, const gk_driver *driver,
                                     const gk_candidate *candidate, double rows) {
  const gk_text data = gk_label(driver->variables.label, "the data");
  const gk_family family = candidate->rules.family;
  if (candidate->fate == GK_FEW_DISTINCT_ROWS)
    return gk_fail(ctx, GMMKL_CANNOT_FIT,
                   "%s has only %zu distinct row%s, fewer than the %zu components; lower k",
                   data.text, driver->distinct_rows, gk_plural(driver->distinct_rows), family.k);
  return gk_fail(ctx, GMMKL_CANNOT_FIT,
                 "%s has %.0f row%s, but full covariances need %zu for %zu component%s in %zu "
                 "variables; set \"%s\" to \"diagonal\", lower k, or give a \"%s\"",
                 data.text, rows, rows == 1 ? "" : "s",
                 gk_rows_needed(driver->plan, family, driver->census.d), family.k,
                 gk_plural(family.k), driver->census.d, gk_option_name(ctx, GK_COVARIANCE),
                 gk_option_name(ctx, GK_RIDGE));
}

static gmmkl_status admit_candidates(gmmkl_context *ctx, gk_driver *driver,
                                     const gk_sample *sample) {
  const gk_fit_plan *plan = driver->plan;
  const double rows = driver->census.fractional ? driver->census.rows : driver->census.weight_sum;
  driver->distinct_rows = plan->largest.k;
  if (plan->start_kind == GK_SEARCHED || drew_every_row(driver))
    GK_TRY(gk_count_distinct(ctx, &sample->rows, plan->largest.k, &driver->distinct_rows));
  const gk_candidate *smallest = driver->candidates;
  bool any = false;
  for (size_t i = 0; i < plan->count; i++) {
    gk_candidate *candidate = &driver->candidates[i];
    const gk_family family = candidate->rules.family = plan->families[i];
    if (family.k > driver->distinct_rows)
      candidate->fate = GK_FEW_DISTINCT_ROWS;
    else if (rows < (double)gk_rows_needed(plan, family, driver->census.d))
      candidate->fate = GK_FEW_ROWS;
    any = any || candidate->fate == GK_FITTED;
    if (family.k < smallest->rules.family.k) smallest = candidate;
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

/* Later candidates tend to be larger, so they go first. */
static gmmkl_status launch_candidate(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const launch *job = shared;
  const gk_fit_plan *plan = job->driver->plan;
  gk_candidate *candidate = &job->driver->candidates[plan->count - 1 - task];
  gk_em *em = &candidate->em;
  if (candidate->fate != GK_FITTED) return GMMKL_OK;
  candidate->rules = gk_rules_for(plan, candidate->rules.family, job->driver->columns);
  GK_TRY(gk_em_new(ctx, &candidate->rules, job->driver->census.d, em));
  gk_mark mark = gk_mark_now(ctx);
  GK_TRY(find_start(ctx, job, candidate, &em->current));
  gk_release(ctx, mark);
  gk_em_start(em, &em->current, plan->stopping);
  em->traced = true;
  if (!job->whole) return GMMKL_OK;
  gk_pass *pass = NULL;
  gk_report(ctx, "k = %zu: converging", em->trial.k);
  GK_TRY(gk_pass_new(ctx, &job->sample->rows, &em->trial, &pass));
  GK_TRY(gk_em_run(ctx, em, pass, SIZE_MAX));
  gk_release_except(ctx, mark, em->trace);
  return GMMKL_OK;
}

static gmmkl_status launch_candidates(gmmkl_context *ctx, gk_driver *driver,
                                      const gk_sample *sample) {
  const gk_fit_plan *plan = driver->plan;
  launch job = {.driver = driver, .sample = sample, .whole = drew_every_row(driver)};
  GK_TRY(admit_candidates(ctx, driver, sample));
  GK_TRY(describe(ctx, driver, sample, &driver->columns));
  if (plan->start_kind == GK_SEARCHED)
    GK_TRY(gk_landscape_new(ctx, sample, driver->columns, plan->largest, &job.landscape));
  /* Threads go to the candidates if there are enough of them, and otherwise to each one's starts.
   */
  if (plan->count >= 3 * ctx->threads)
    GK_TRY(gk_parallel(ctx, "Candidate fits", plan->count, launch_candidate, &job));
  else
    for (size_t task = 0; task < plan->count; task++) GK_TRY(launch_candidate(ctx, task, 0, &job));
  driver->total = job.whole ? sample->total : driver->census.weight_sum;
  driver->question = job.whole ? GK_ASK_NOTHING : GK_ASK_SUMS;
  for (size_t i = 0; i < plan->count; i++)
    if (gk_is_running(&driver->candidates[i]))
      GK_TRY(gk_statistics_new(ctx, &driver->candidates[i].em.trial, &driver->sums[i]));
  return GMMKL_OK;
}

static gmmkl_status take_draw(gmmkl_context *ctx, gk_driver *driver) {
  const bool partial = driver->question == GK_ASK_SURVEY && !drew_every_row(driver);
  const size_t size = gk_sample_size(driver->plan, driver->census.d);
  if (partial && driver->census.rows <= 2 * (double)size) {
    driver->question = GK_ASK_ALL;
    driver->quota = size;
    return GMMKL_OK;
  }
  gk_sample sample;
  GK_TRY(gk_driver_sample(ctx, driver, &sample));
  if (partial && driver->plan->start_kind == GK_SEARCHED && driver->plan->largest.k > 1)
    return ask_for_needy(ctx, driver, &sample);
  return launch_candidates(ctx, driver, &sample);
}

double gk_scaled_loglik(const gk_driver *driver, double loglik) {
  return driver->census.fractional ? loglik / driver->total * gk_census_size(&driver->census)
                                   : loglik;
}

double gmmkl_aic(double loglik, double df) { return 2 * df - 2 * loglik; }

double gmmkl_bic(double loglik, double df, double n) { return df * log(n) - 2 * loglik; }

double gk_criterion_value(gk_criterion criterion, double loglik, double doubt, double df,
                          double n) {
  return criterion == GK_AIC ? gmmkl_aic(loglik, df)
                             : gmmkl_bic(criterion == GK_ICL ? loglik - doubt : loglik, df, n);
}

gmmkl_status gk_fair_criterion(gmmkl_context *ctx, const gk_driver *driver, size_t i, bool *spikes,
                               double *value) {
  const gk_candidate *candidate = &driver->candidates[i];
  const gk_census *census = &driver->census;
  const double n = gk_census_size(census);
  double unearned = 0;
  GK_TRY(gk_inspect_spikes(ctx, driver->columns, &candidate->rules, &candidate->em.current,
                           census->fractional ? census->rows : n, spikes, &unearned));
  *value = gk_criterion_value(driver->plan->criterion,
                              gk_scaled_loglik(driver, candidate->em.loglik) - n * unearned,
                              gk_scaled_loglik(driver, candidate->em.doubt),
                              gk_free_parameters(&candidate->rules, census->d), n);
  return GMMKL_OK;
}

/* Passes over large data are dear, so a candidate is dropped once it would stay behind even if it
 * kept its recent pace for a long time. */
static gmmkl_status give_up_laggards(gmmkl_context *ctx, const gk_driver *driver) {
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

static gmmkl_status take_sums(gmmkl_context *ctx, gk_driver *driver) {
  const gk_fit_plan *plan = driver->plan;
  for (size_t i = 0; i < plan->count; i++) {
    if (!gk_is_running(&driver->candidates[i])) continue;
    GK_TRY(gk_em_take(ctx, &driver->candidates[i].em, &driver->sums[i]));
    gk_statistics_clear(&driver->sums[i]);
  }
  if (plan->count > 1 && plan->stopping.tol > 0 && plan->criterion != GK_ICL)
    GK_TRY(give_up_laggards(ctx, driver));
  gk_report(ctx, "EM on all %.0f rows: pass %zu", driver->census.rows, ++driver->passes);
  driver->question = GK_ASK_NOTHING;
  for (size_t i = 0; i < plan->count; i++)
    if (gk_is_running(&driver->candidates[i])) driver->question = GK_ASK_SUMS;
  return GMMKL_OK;
}

gmmkl_status gk_driver_advance(gmmkl_context *ctx, gk_driver *driver) {
  return driver->question == GK_ASK_SUMS ? take_sums(ctx, driver) : take_draw(ctx, driver);
}
