#include "fit/driver.h"

#include "base/memory.h"
#include "fit/growth.h"
#include "fit/launch.h"
#include "fit/select/ranking.h"

size_t gk_sample_size(const gk_fit_plan *plan, size_t d) {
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
  driver->quota = gk_max(8, gk_ceil_div(gk_sample_size(plan, d), driver->pieces));
  driver->records = GK_NEW(ctx, gmmkl_packet, driver->pieces);
  const size_t room = plan->open_k ? 2 * plan->count : plan->count;
  driver->candidates = GK_NEW(ctx, gk_candidate, room);
  driver->sums = GK_NEW(ctx, gk_statistics, room);
  return gk_totals_new(ctx, d, &driver->totals);
}

static bool drew_every_row(const gk_driver *driver) {
  size_t numbers = 0;
  for (size_t piece = 0; piece < driver->pieces; piece++) numbers += driver->records[piece].count;
  return (double)numbers == driver->totals.rows * (double)(driver->totals.d + 1);
}

gmmkl_status gk_driver_sample(gmmkl_context *ctx, gk_driver *driver, gk_sample *sample) {
  gk_totals *totals = &driver->totals;
  GK_TRY(gk_totals_check(ctx, totals, driver->variables));
  if (driver->columns)
    totals->weighing = driver->columns->weighing;
  else
    gk_decide_weighing(totals, gk_option_value(driver->plan->options, GK_WEIGHT_TYPE));
  if (driver->plan->count > 1)
    GK_TRY(gk_require_weight_type(ctx, totals->weighing, "the choice among several fits"));
  return gk_sample_new(ctx, driver->records, driver->pieces, driver->totals.d,
                       drew_every_row(driver) && !driver->totals.weighing.sampling, sample);
}

static gmmkl_status describe(gmmkl_context *ctx, const gk_driver *driver, const gk_sample *sample,
                             const gk_columns **columns) {
  *columns = driver->columns;
  if (*columns) return GMMKL_OK;
  gk_columns *found = GK_NEW(ctx, gk_columns, 1);
  GK_TRY(ctx->status);
  *columns = found;
  return gk_describe_columns(ctx, sample, &driver->totals, driver->variables,
                             gk_option_value(driver->plan->options, GK_RESOLUTION),
                             !gk_stored_diagonal(driver->plan->largest.family), found);
}

/* A quick fit of the even sample tells which rows the next one must not miss. */
static gmmkl_status ask_for_importance_sample(gmmkl_context *ctx, gk_driver *driver,
                                              const gk_sample *sample) {
  const size_t d = driver->totals.d, size = gk_sample_size(driver->plan, d);
  gk_rules rules = driver->plan->largest;
  gk_mixture *pilot = GK_NEW(ctx, gk_mixture, 1);
  GK_TRY(gk_count_distinct(ctx, &sample->rows, rules.k, &rules.k));
  GK_TRY(gk_mixture_new(ctx, rules.k, d, gk_stored_diagonal(rules.family), pilot));
  const gk_mark mark = gk_mark_now(ctx);
  const gk_columns *columns = NULL;
  gk_search_rows search_rows;
  gk_maxima found;
  GK_TRY(describe(ctx, driver, sample, &columns));
  GK_TRY(gk_search_rows_new(ctx, sample, columns, &rules, &search_rows));
  rules = gk_with_floors(rules, columns);
  GK_TRY(gk_find_maxima(ctx, &search_rows, &rules,
                        (gk_effort){.starts = 1, .max_iter = 10, .seed = driver->seed}, &found));
  gk_mixture_copy(pilot, &found.each->mixture);
  const size_t drawn = gk_max(size, gk_reserve_size(driver->plan, d, size));
  driver->importance = (gk_importance){
      .rate = (double)drawn / driver->totals.weight_sum, .most_rows = 4 * drawn, .pilot = pilot};
  GK_TRY(gk_calibrate_importance(ctx, sample, driver->totals.rows / (double)size,
                                 &driver->importance));
  gk_release(ctx, mark);
  driver->question = GK_ASK_IMPORTANCE;
  return GMMKL_OK;
}

/* The draw becomes the reserve, and `sample` a part of it. */
static gmmkl_status set_reserve_aside(gmmkl_context *ctx, gk_driver *driver, size_t size,
                                      gk_sample *sample) {
  for (size_t piece = 0; piece < driver->pieces; piece++) {
    gk_release_one(ctx, driver->records[piece].numbers);
    driver->records[piece] = (gmmkl_packet){0};
  }
  driver->reserve = gk_clone(ctx, sample, 1, sizeof *sample);
  GK_TRY(ctx->status);
  return gk_thin(ctx, driver->reserve, driver->importance, size, gk_child_seed(~driver->seed, 0),
                 sample);
}

static gmmkl_status take_draw(gmmkl_context *ctx, gk_driver *driver) {
  const bool partial = driver->question == GK_ASK_SURVEY && !drew_every_row(driver);
  const size_t size = gk_sample_size(driver->plan, driver->totals.d);
  if (partial && driver->totals.rows <= 2 * (double)size) {
    driver->question = GK_ASK_ALL;
    driver->quota = size;
    return GMMKL_OK;
  }
  gk_sample sample;
  GK_TRY(gk_driver_sample(ctx, driver, &sample));
  if (partial && driver->plan->start_kind == GK_SEARCHED && driver->plan->largest.k > 1)
    return ask_for_importance_sample(ctx, driver, &sample);
  if (driver->question == GK_ASK_IMPORTANCE &&
      gk_reserve_size(driver->plan, driver->totals.d, size) > 0)
    GK_TRY(set_reserve_aside(ctx, driver, size, &sample));
  GK_TRY(describe(ctx, driver, &sample, &driver->columns));
  /* A sample is a copy without labels, so it cannot stand for rows that have them. */
  return gk_launch_candidates(ctx, driver, &sample, drew_every_row(driver) && !driver->plan->held);
}

static gmmkl_status take_sums(gmmkl_context *ctx, gk_driver *driver) {
  const gk_fit_plan *plan = driver->plan;
  for (size_t i = 0; i < plan->count; i++) {
    if (!gk_is_running(&driver->candidates[i])) continue;
    GK_TRY(gk_em_take(ctx, &driver->candidates[i].em, &driver->sums[i]));
    gk_statistics_clear(&driver->sums[i]);
  }
  if (plan->count > 1 && plan->stopping.tol > 0 && plan->criterion != GK_ICL)
    GK_TRY(gk_stop_trailing_candidates(ctx, driver));
  gk_report(ctx, "EM on all %.0f rows: pass %zu", driver->totals.rows, ++driver->passes);
  driver->question = GK_ASK_NOTHING;
  for (size_t i = 0; i < plan->count; i++)
    if (gk_is_running(&driver->candidates[i])) driver->question = GK_ASK_SUMS;
  return GMMKL_OK;
}

gmmkl_status gk_driver_advance(gmmkl_context *ctx, gk_driver *driver) {
  return driver->question == GK_ASK_SUMS ? take_sums(ctx, driver) : take_draw(ctx, driver);
}
