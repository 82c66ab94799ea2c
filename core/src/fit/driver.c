#include "fit/driver.h"

#include "base/memory.h"
#include "fit/growth.h"
#include "fit/select/ranking.h"

static size_t sample_size(const gk_fit_plan *plan, size_t d) {
  const size_t per_component = gk_stored_diagonal(plan->largest.family) ? 8 : d + 1;
  const size_t usual = gk_min(16384, gk_max(1024, ((size_t)1 << 22U) / d));
  return plan->start_kind == GK_SEARCHED ? gk_max(usual, 40 * plan->largest.k * per_component)
                                         : usual;
}

uint64_t gk_draw_seed_of(gk_question question, uint64_t seed, size_t piece) {
  return gk_child_seed(question == GK_ASK_IMPORTANCE ? seed : 0, piece);
}

gmmkl_status gk_driver_start(gmmkl_context *ctx, gk_driver *driver) {
  const gk_fit_plan *plan = driver->plan;
  const size_t d = driver->variables.count;
  if (d == 0)
    return gk_fail(ctx, GMMKL_BAD_DATA, "%s is empty: it has no variables to fit",
                   gk_label(driver->variables.label, "the data").text);
  /* A model past the limits, or too large for memory, is refused before any data are read. */
  const gk_mark mark = gk_mark_now(ctx);
  GK_TRY(gk_mixture_new(ctx, plan->largest.k, d, gk_stored_diagonal(plan->largest.family),
                        &(gk_mixture){0}));
  gk_release(ctx, mark);
  driver->question = GK_ASK_SURVEY;
  driver->quota = gk_max(8, gk_ceil_div(sample_size(plan, d), driver->pieces));
  driver->records = GK_NEW(ctx, gmmkl_packet, driver->pieces);
  driver->candidates = GK_NEW(ctx, gk_candidate, plan->open_k ? 2 * plan->count : plan->count);
  return gk_totals_new(ctx, d, &driver->totals);
}

static bool drew_every_row(const gk_driver *driver) {
  size_t numbers = 0;
  for (size_t piece = 0; piece < driver->pieces; piece++) numbers += driver->records[piece].count;
  return gk_borrows_rows(driver) ||
         (double)numbers == driver->totals.rows * (double)(driver->totals.d + 1);
}

static gmmkl_status make_sample(gmmkl_context *ctx, gk_driver *driver) {
  gk_totals *totals = &driver->totals;
  GK_TRY(gk_totals_check(ctx, totals, driver->variables));
  if (driver->columns)
    totals->weighing = driver->columns->weighing;
  else
    gk_decide_weighing(totals, gk_option_value(driver->plan->options, GK_WEIGHT_TYPE));
  if (driver->plan->count > 1)
    GK_TRY(gk_require_weight_type(ctx, totals->weighing, "the choice among several fits"));
  const bool counted = drew_every_row(driver) && !totals->weighing.sampling;
  if (!gk_borrows_rows(driver))
    return gk_sample_new(ctx, driver->records, driver->pieces, totals->d, counted, &driver->sample);
  driver->sample = (gk_sample){*driver->rows, totals->rows, counted};
  driver->sample.rows.labels = NULL;
  return GMMKL_OK;
}

static gmmkl_status describe(gmmkl_context *ctx, const gk_driver *driver,
                             const gk_columns **columns) {
  *columns = driver->columns;
  if (*columns) return GMMKL_OK;
  gk_columns *found = GK_NEW(ctx, gk_columns, 1);
  GK_TRY(ctx->status);
  *columns = found;
  return gk_describe_columns(ctx, &driver->sample, &driver->totals, driver->variables,
                             gk_option_value(driver->plan->options, GK_RESOLUTION),
                             !gk_stored_diagonal(driver->plan->largest.family), found);
}

gmmkl_status gk_describe_draw(gmmkl_context *ctx, gk_driver *driver) {
  GK_TRY(make_sample(ctx, driver));
  return describe(ctx, driver, &driver->columns);
}

/* A quick fit of the even sample tells which rows the next one must not miss. */
static gmmkl_status ask_for_importance_sample(gmmkl_context *ctx, gk_driver *driver, size_t size) {
  const gk_sample *sample = &driver->sample;
  const size_t d = driver->totals.d, drawn = gk_max(size, gk_reserve_size(driver->plan, d, size));
  gk_rules rules = driver->plan->largest;
  gk_mixture *pilot = GK_NEW(ctx, gk_mixture, 1);
  GK_TRY(gk_count_distinct(ctx, &sample->rows, rules.k, &rules.k));
  GK_TRY(gk_mixture_new(ctx, rules.k, d, gk_stored_diagonal(rules.family), pilot));
  const gk_mark mark = gk_mark_now(ctx);
  const gk_effort effort = {.starts = 1, .stopping.max_iter = 10, .seed = driver->seed};
  const gk_columns *columns = NULL;
  gk_search_rows search_rows;
  gk_maxima found;
  GK_TRY(describe(ctx, driver, &columns));
  GK_TRY(gk_search_rows_new(ctx, sample, columns, &rules, &search_rows));
  rules = gk_with_floors(rules, columns);
  GK_TRY(gk_find_maxima(ctx, &search_rows, &rules, effort, &found));
  gk_mixture_copy(pilot, &found.each->mixture);
  gk_release(ctx, mark);
  driver->question = GK_ASK_IMPORTANCE;
  driver->importance = (gk_importance){
      .rate = (double)drawn / driver->totals.weight_sum, .most_rows = 4 * drawn, .pilot = pilot};
  return gk_calibrate_importance(ctx, sample, driver->totals.rows / (double)size,
                                 &driver->importance);
}

/* The draw becomes the reserve, and the sample a part of it. */
static gmmkl_status set_reserve_aside(gmmkl_context *ctx, gk_driver *driver, size_t size) {
  for (size_t piece = 0; piece < driver->pieces; piece++)
    gk_release_one(ctx, driver->records[piece].numbers);
  driver->reserve = driver->sample;
  return gk_thin(ctx, &driver->reserve, driver->importance, size, gk_child_seed(~driver->seed, 0),
                 &driver->sample);
}

static gmmkl_status take_draw(gmmkl_context *ctx, gk_driver *driver) {
  const gk_fit_plan *plan = driver->plan;
  const bool partial = driver->question == GK_ASK_SURVEY && !drew_every_row(driver);
  const size_t size = sample_size(plan, driver->totals.d);
  if (partial && driver->totals.rows <= 2 * (double)size) {
    driver->question = GK_ASK_ALL;
    driver->quota = size;
    return GMMKL_OK;
  }
  GK_TRY(make_sample(ctx, driver));
  if (partial && plan->start_kind == GK_SEARCHED && plan->largest.k > 1)
    return ask_for_importance_sample(ctx, driver, size);
  if (driver->question == GK_ASK_IMPORTANCE && gk_reserve_size(plan, driver->totals.d, size) > 0)
    GK_TRY(set_reserve_aside(ctx, driver, size));
  else /* A sample has no labels, so it cannot stand for rows that have them. */
    driver->whole = drew_every_row(driver) && !plan->held;
  GK_TRY(describe(ctx, driver, &driver->columns));
  return gk_launch_candidates(ctx, driver);
}

static gmmkl_status take_sums(gmmkl_context *ctx, gk_driver *driver) {
  const gk_fit_plan *plan = driver->plan;
  for (gk_candidate *c = driver->candidates; c < driver->candidates + plan->count; c++) {
    if (!gk_is_running(c)) continue;
    GK_TRY(gk_em_take(ctx, &c->em, &c->sums));
    gk_statistics_clear(&c->sums);
    GK_TRY(gk_set_criterion(ctx, driver, c));
  }
  if (plan->stopping.tol > 0 && plan->criterion != GK_ICL) gk_stop_trailing_candidates(driver);
  gk_report(ctx, "EM on all %.0f rows: pass %zu", driver->totals.rows, ++driver->passes);
  driver->question = GK_ASK_NOTHING;
  for (size_t i = 0; i < plan->count; i++)
    if (gk_is_running(&driver->candidates[i])) driver->question = GK_ASK_SUMS;
  return GMMKL_OK;
}

gmmkl_status gk_driver_advance(gmmkl_context *ctx, gk_driver *driver) {
  return driver->question == GK_ASK_SUMS ? take_sums(ctx, driver) : take_draw(ctx, driver);
}
