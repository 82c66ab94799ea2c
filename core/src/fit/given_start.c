/* A start from a model, from means or from labels. */
#include "base/memory.h"
#include "base/sort.h"
#include "fit/driver.h"
#include "fit/search/from_labels.h"
#include "fit/select/factor_count.h"
#include "model/density.h"

static gmmkl_status start_from_model(gmmkl_context *ctx, const gmmkl_model *model,
                                     const gk_rules *rules, gk_variables variables,
                                     gk_mixture *start) {
  gmmkl_model aligned;
  gk_mixture prepared;
  GK_TRY(gk_align(ctx, variables, model, &aligned));
  GK_TRY(gk_prepare(ctx, &aligned, &prepared));
  GK_TRY(gk_with_storage(ctx, &prepared, start->diagonal, &prepared));
  gk_mixture_copy(start, &prepared);
  return model->factors ? gk_recover_uniquenesses(ctx, rules, start) : GMMKL_OK;
}

static gmmkl_status start_from_means(gmmkl_context *ctx, const gmmkl_value *means,
                                     const gk_rules *rules, const gk_columns *columns,
                                     gk_mixture *start) {
  const size_t k = start->k, d = start->d;
  if (means->count != k * d || !gk_surely_finite(means->numbers, k * d))
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "the means in \"%s\" must be a %zu x %zu matrix of finite numbers, not %s",
                   gk_option_name(ctx, GK_START), k, d, gk_describe(means).text);
  for (size_t c = 0; c < k; c++) {
    start->weights[c] = 1 / (double)k;
    for (size_t j = 0; j < d; j++) {
      gk_mean(start, c)[j] = means->numbers[j * k + c];
      *gk_variance(start, c, j) = pow(columns->each[j].spread / 2, 2);
    }
  }
  return gk_settle(ctx, rules, start);
}

/* Gives the next component half its share of the unlabelled rows: those that `m` fits worst. */
static gmmkl_status label_strangest(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *m,
                                    uint32_t component, uint32_t *labels) {
  const size_t n = rows->data.rows;
  const gk_mark mark = gk_mark_now(ctx);
  double *densities = GK_NEW(ctx, double, n);
  size_t *order = GK_NEW(ctx, size_t, n), wanted = 0;
  GK_TRY(ctx->status);
  GK_TRY(gk_evaluate(ctx, m, &rows->data, (gk_evaluation){.log_density = densities}));
  GK_TRY(gk_order(ctx, densities, n, order));
  for (size_t i = 0; i < n; i++) wanted += labels[i] == GK_UNLABELLED;
  if (wanted == 0)
    return gk_fail(ctx, GMMKL_CANNOT_FIT, "no unlabelled row is left for component %u; lower k",
                   component + 1);
  wanted = gk_ceil_div(wanted, 2 * m->k);
  for (const size_t *row = order; wanted > 0; row++) {
    if (labels[*row] != GK_UNLABELLED) continue;
    labels[*row] = component;
    wanted--;
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status start_from_labels(gmmkl_context *ctx, const gk_fit_plan *plan,
                                      const gk_rules *rules, const gk_columns *columns,
                                      const gk_rows *rows, gk_mixture *start) {
  uint32_t *labels = GK_NEW(ctx, uint32_t, rows->data.rows);
  bool *present = GK_NEW(ctx, bool, start->k);
  GK_TRY(ctx->status);
  const size_t classes = plan->labels ? start->k : plan->classes;
  for (size_t i = 0; i < rows->data.rows; i++) {
    labels[i] = (plan->labels ? plan->labels : plan->held)[gk_position(&rows->data, i)];
    if (labels[i] != GK_UNLABELLED) present[labels[i]] = true;
  }
  for (size_t c = 0; c < classes; c++)
    if (!present[c])
      return gk_fail(ctx, GMMKL_CANNOT_FIT,
                     "label %zu of the %zu in \"%s\" is on no row that counts in %s", c + 1,
                     classes, gk_option_name(ctx, plan->labels ? GK_START : GK_LABELS),
                     gk_data_name(&rows->data).text);
  GK_TRY(gk_mixture_from_labels(ctx, rows, labels, columns, rules, 0, start));
  for (uint32_t c = (uint32_t)classes; c < start->k; c++) {
    GK_TRY(label_strangest(ctx, rows, start, c, labels));
    GK_TRY(gk_mixture_from_labels(ctx, rows, labels, columns, rules, 0, start));
  }
  return GMMKL_OK;
}

/* A given start stays as it is. A copy of it goes ahead, to find the floors. */
gmmkl_status gk_take_given_start(gmmkl_context *ctx, const gk_driver *driver,
                                 gk_candidate *candidate) {
  const gk_fit_plan *plan = driver->plan;
  const gmmkl_value *given = gk_option_value(plan->options, GK_START);
  const gk_rules rules = gk_rules_for(driver, candidate, driver->totals.weight_sum);
  gk_mixture *start = &candidate->em.current;
  candidate->starts = candidate->starts_at_best = 1;
  if (plan->start_kind == GK_FROM_MODEL)
    GK_TRY(start_from_model(ctx, given->model, &rules, driver->variables, start));
  else if (plan->start_kind == GK_FROM_MEANS)
    GK_TRY(start_from_means(ctx, given, &rules, driver->columns, start));
  else
    GK_TRY(start_from_labels(ctx, plan, &rules, driver->columns, driver->rows, start));
  const gk_sample sample =
      plan->held ? (gk_sample){*driver->rows, .total = driver->total} : driver->sample;
  GK_TRY(gk_choose_factors(ctx, driver, &sample, candidate, start));
  gk_mixture_copy(&candidate->start, start);
  if (!gk_components_need_own_rules(&driver->row_floors) || plan->stopping.tol == 0 ||
      rules.k == 1 || plan->held)
    return GMMKL_OK;
  return gk_refit_on_true_rows(ctx, driver, candidate, gk_loosely(plan->stopping),
                               &candidate->start, &candidate->on_sample);
}
