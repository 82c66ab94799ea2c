/* Answers the driver's questions from memory. */
#include "fit/in_memory.h"

#include "base/memory.h"
#include "fit/driver.h"

static gmmkl_status bind(gmmkl_context *ctx, const gmmkl_data *data, gk_fit_plan *plan,
                         gk_rows *rows) {
  GK_TRY(gk_bind_rows(ctx, data, gk_option_value(plan->options, GK_WEIGHTS), rows));
  GK_TRY(gk_plan_for_variables(ctx, plan, rows->data.d));
  return gk_bind_labels(ctx, plan, data, rows);
}

gmmkl_status gk_plan_fit(gmmkl_context *ctx, const gmmkl_data *data, const gmmkl_options *options,
                         gk_fit_plan *plan, gk_rows *rows) {
  GK_TRY(gk_fit_plan_new(ctx, options, plan));
  return bind(ctx, data, plan, rows);
}

static gmmkl_status add_sums(gmmkl_context *ctx, gk_driver *driver) {
  for (gk_candidate *c = driver->candidates; c < driver->candidates + driver->plan->count; c++)
    if (gk_is_running(c)) GK_TRY(gk_add_pass(ctx, driver->rows, &c->em.trial, &c->sums));
  return GMMKL_OK;
}

static gmmkl_status answer(gmmkl_context *ctx, gk_driver *driver) {
  const uint64_t seed = gk_draw_seed_of(driver->question, driver->seed, 0);
  if (driver->question == GK_ASK_SUMS) return add_sums(ctx, driver);
  if (driver->question == GK_ASK_IMPORTANCE)
    return gk_draw_by_importance(ctx, driver->rows, &driver->importance, seed, driver->records);
  if (driver->question == GK_ASK_SURVEY)
    GK_TRY(gk_totals_add_rows(ctx, &driver->totals, driver->rows));
  if (gk_borrows_rows(driver)) return GMMKL_OK;
  return gk_draw_evenly(ctx, driver->rows, driver->quota, seed, driver->records);
}

static gmmkl_status begin(gmmkl_context *ctx, const gk_fit_plan *plan, gk_rows *rows,
                          gk_driver *driver) {
  driver->plan = plan;
  driver->variables = gk_columns_of(&rows->data);
  driver->pieces = 1;
  driver->rows = rows;
  GK_TRY(gk_driver_start(ctx, driver));
  return gk_arrange_rows(ctx, rows);
}

static gmmkl_status drive(gmmkl_context *ctx, const gk_fit_plan *plan, gk_rows *rows,
                          gk_driver *driver) {
  GK_TRY(begin(ctx, plan, rows, driver));
  while (driver->question != GK_ASK_NOTHING) {
    GK_TRY(answer(ctx, driver));
    GK_TRY(gk_driver_advance(ctx, driver));
  }
  return GMMKL_OK;
}

gmmkl_status gk_pool_columns(gmmkl_context *ctx, const gk_fit_plan *plan, gk_rows rows,
                             gk_columns *columns) {
  gk_driver driver = {0};
  GK_TRY(begin(ctx, plan, &rows, &driver));
  GK_TRY(answer(ctx, &driver));
  GK_TRY(gk_describe_draw(ctx, &driver));
  *columns = *driver.columns;
  return GMMKL_OK;
}

gmmkl_status gk_fit_quietly(gmmkl_context *ctx, const gk_fit_plan *plan, gk_rows rows,
                            const gk_columns *columns, uint64_t seed, gmmkl_packet *outcome) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_driver driver = {.seed = seed, .columns = columns};
  GK_TRY(drive(ctx, plan, &rows, &driver));
  GK_TRY(gk_conclude(ctx, &driver, outcome));
  gk_release_except(ctx, mark, outcome->numbers);
  return GMMKL_OK;
}

gmmkl_status gmmkl_fit_data(gmmkl_context *ctx, const gmmkl_data *data,
                            const gmmkl_options *options, const gmmkl_fit **fit) {
  GK_TRY(gk_begin_job(ctx, GMMKL_JOB_FIT, &options));
  gk_fit_plan plan;
  gk_rows rows;
  GK_TRY(gk_labelled_plan_new(ctx, options, &plan));
  GK_TRY(bind(ctx, data, &plan, &rows));
  gk_driver driver = {.seed = gk_plan_seed(ctx, &plan)};
  GK_TRY(drive(ctx, &plan, &rows, &driver));
  return gk_finish(ctx, &driver, fit);
}
