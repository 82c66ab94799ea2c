/* The packet holds the figures of struct `header`, a `row` per candidate, and then the chosen one's
 * parameters, spikes, rounding steps and trace. */
#include "fit/result.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "gmmkl/fit.h"
#include "gmmkl/pieces.h"

typedef struct {
  double chosen, n, missing, flat, iterations, starts, at_best;
} header;

typedef struct {
  double fate, loglik, doubt, df, converged, collapsed;
} row;

typedef struct {
  const gk_driver *driver;
  header header;
  row *rows;
  bool *spikes;
  size_t *order;
} conclusion;

static gmmkl_status judge(gmmkl_context *ctx, const conclusion *c, size_t i, double *value) {
  const gk_driver *driver = c->driver;
  const gk_candidate *candidate = &driver->candidates[i];
  row *figures = &c->rows[i];
  *figures = (row){
      candidate->fate, NAN, NAN, gk_free_parameters(&candidate->rules, driver->totals.d), 0, 0};
  *value = INFINITY;
  if (!gk_has_model(candidate->fate)) return GMMKL_OK;
  GK_TRY(gk_fair_criterion(ctx, driver, i, c->spikes, value));
  figures->loglik = gk_scaled_loglik(driver, candidate->em.loglik);
  figures->doubt = gk_scaled_loglik(driver, candidate->em.doubt);
  figures->converged = candidate->em.converged;
  for (size_t component = 0; component < candidate->rules.k; component++)
    if (c->spikes[component]) figures->collapsed = 1;
  return GMMKL_OK;
}

static gmmkl_status order_components(gmmkl_context *ctx, const gk_mixture *m, bool sorted,
                                     size_t *order) {
  double *keys = GK_NEW(ctx, double, m->k);
  for (size_t c = 0; keys && sorted && c < m->k; c++) keys[c] = gk_mean(m, c)[0];
  return gk_order(ctx, keys, m->k, order);
}

static void write_outcome(gk_writer *out, const void *source) {
  const conclusion *c = source;
  const gk_driver *driver = c->driver;
  const gk_em *em = &driver->candidates[(size_t)c->header.chosen].em;
  const gk_mixture *m = &em->current;
  gk_put_numbers(out, (const double *)&c->header, sizeof(header) / sizeof(double));
  gk_put_numbers(out, (const double *)c->rows,
                 driver->plan->count * (sizeof(row) / sizeof(double)));
  for (size_t i = 0; i < m->k; i++) gk_put(out, m->weights[c->order[i]]);
  for (size_t i = 0; i < m->k; i++) gk_put_numbers(out, gk_mean(m, c->order[i]), m->d);
  for (size_t i = 0; i < m->k; i++) gk_put_numbers(out, gk_covariance(m, c->order[i]), m->cells);
  for (size_t i = 0; i < m->k; i++) gk_put(out, c->spikes[c->order[i]]);
  for (size_t j = 0; j < m->d; j++) gk_put(out, driver->columns->each[j].step);
  for (size_t i = 0; i <= em->iterations; i++) gk_put(out, gk_scaled_loglik(driver, em->trace[i]));
}

gmmkl_status gk_conclude(gmmkl_context *ctx, const gk_driver *driver, gmmkl_packet *outcome) {
  const gk_fit_plan *plan = driver->plan;
  conclusion c = {.driver = driver,
                  .rows = GK_NEW(ctx, row, plan->count),
                                 .spikes = GK_NEW(ctx, bool, plan->largest.k),
                                                  .order = GK_NEW(ctx, size_t, plan->largest.k)};
  GK_TRY(ctx->status);
  size_t chosen = SIZE_MAX;
  double best = INFINITY, value = 0;
  for (size_t i = 0; i < plan->count; i++) {
    GK_TRY(judge(ctx, &c, i, &value));
    /* Families can coincide, as all do for one component in one variable. Then the first wins. */
    if (driver->candidates[i].fate != GK_FITTED || (chosen != SIZE_MAX && value > best - 1e-6))
      continue;
    best = value;
    chosen = i;
  }
  GK_TRY(judge(ctx, &c, chosen, &value));
  const gk_candidate *winner = &driver->candidates[chosen];
  const bool flat = gk_flat_directions(driver->columns, winner->rules.family->shape) > 0 &&
                    !gk_regularises(&winner->rules.objective) && !winner->rules.fixed.covariances;
  c.header = (header){(double)chosen,
                      gk_totals_size(&driver->totals),
                      driver->totals.missing,
                      flat,
                      (double)winner->em.iterations,
                      (double)winner->starts.starts,
                      (double)winner->starts.at_best};
  GK_TRY(order_components(ctx, &winner->em.current, plan->start_kind == GK_SEARCHED, c.order));
  return gk_pack(ctx, write_outcome, &c, outcome);
}

static const char *note_for(const row *figures, bool passed_over) {
  static const char *const fates[] = {"", "skipped: fewer distinct rows than components",
                                      "skipped: too few rows for full covariances",
                                      "stopped early: too far behind"};
  if (passed_over) return "passed over: its lead comes from a spike or from very few rows";
  return figures->fate >= 0 && figures->fate <= GK_GIVEN_UP ? fates[(size_t)figures->fate] : "";
}

static gmmkl_status tabulate(gmmkl_context *ctx, const gk_fit_plan *plan, const header *head,
                             const row *rows, gmmkl_table *table) {
  enum { K, LOGLIK, DF, BIC, AIC, ICL, NUMBERS };
  enum { SHARED, CONVERGED, COLLAPSED, CHOSEN, FLAGS };
  const size_t count = plan->count, chosen = (size_t)head->chosen;
  double *numbers = GK_NEW(ctx, double, NUMBERS * count);
  bool *flags = GK_NEW(ctx, bool, FLAGS * count);
  const char **words = GK_NEW(ctx, const char *, 2 * count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++) {
    numbers[K * count + i] = (double)plan->rules[i].k;
    numbers[LOGLIK * count + i] = rows[i].loglik;
    numbers[DF * count + i] = rows[i].df;
    for (gk_criterion criterion = GK_BIC; criterion <= GK_ICL; criterion++)
      numbers[(BIC + criterion) * count + i] =
          gk_criterion_value(criterion, rows[i].loglik, rows[i].doubt, rows[i].df, head->n);
    flags[SHARED * count + i] = plan->rules[i].family->shared;
    flags[CONVERGED * count + i] = rows[i].converged != 0;
    flags[COLLAPSED * count + i] = rows[i].collapsed != 0;
    flags[CHOSEN * count + i] = i == chosen;
    words[i] = plan->rules[i].family->name;
  }
  const double *values = numbers + (BIC + plan->criterion) * count;
  for (size_t i = 0; i < count; i++)
    words[count + i] = note_for(&rows[i], values[i] < values[chosen] - 1e-6);
  const gmmkl_column columns[] = {{"k", .numbers = numbers + K * count},
                                  {"covariance", .words = words},
                                  {"shared", .flags = flags + SHARED * count},
                                  {"loglik", .numbers = numbers + LOGLIK * count},
                                  {"df", .numbers = numbers + DF * count},
                                  {"AIC", .numbers = numbers + AIC * count},
                                  {"BIC", .numbers = numbers + BIC * count},
                                  {"ICL", .numbers = numbers + ICL * count},
                                  {"converged", .flags = flags + CONVERGED * count},
                                  {"collapsed", .flags = flags + COLLAPSED * count},
                                  {"chosen", .flags = flags + CHOSEN * count},
                                  {"note", .words = words + count}};
  *table = (gmmkl_table){count, GK_COUNT(columns),
                         gk_clone(ctx, columns, GK_COUNT(columns), sizeof *columns)};
  return ctx->status;
}

static gmmkl_status read_model(gk_reader *in, const gk_rules *rules, gk_variables variables,
                               bool flat, gmmkl_model *model, gk_concerns *concerns) {
  const size_t k = rules->k, d = variables.count;
  bool *collapsed = GK_NEW(in->ctx, bool, k), *spikes = GK_NEW(in->ctx, bool, k);
  GK_TRY(in->ctx->status);
  *model = (gmmkl_model){.k = k,
                         .d = d,
                         .diagonal = gk_stored_diagonal(rules->family),
                         .names = variables.names,
                         .collapsed = collapsed};
  model->weights = gk_get_numbers(in, k);
  model->means = gk_get_numbers(in, k * d);
  model->covariances = gk_get_numbers(in, k * (model->diagonal ? d : d * d));
  *concerns = (gk_concerns){.spikes = spikes};
  for (size_t c = 0; c < k; c++) {
    spikes[c] = gk_get(in) != 0;
    collapsed[c] = spikes[c] || flat;
    concerns->spike_count += spikes[c];
  }
  return in->ctx->status;
}

gmmkl_status gk_publish(gmmkl_context *ctx, gmmkl_packet outcome, const gk_fit_plan *plan,
                        gk_variables variables, gmmkl_fit *fit, gk_concerns *concerns) {
  static const char *const criteria[] = {"bic", "aic", "icl"};
  gk_reader in = {ctx, outcome};
  header head = {.chosen = (double)gk_get_size(&in, plan->count - 1)};
  in.rest = outcome;
  row *rows = GK_NEW(ctx, row, plan->count);
  gk_get_into(&in, (double *)&head, sizeof head / sizeof(double));
  gk_get_into(&in, (double *)rows, plan->count * (sizeof(row) / sizeof(double)));
  GK_TRY(ctx->status);
  const gk_rules *rules = &plan->rules[(size_t)head.chosen];
  const row *best = &rows[(size_t)head.chosen];
  *fit = (gmmkl_fit){.family = rules->family->name,
                     .shared = rules->family->shared,
                     .converged = best->converged != 0,
                     .loglik = best->loglik,
                     .df = best->df,
                     .n = head.n,
                     .aic = gmmkl_aic(best->loglik, best->df),
                     .bic = gmmkl_bic(best->loglik, best->df, head.n),
                     .icl = gk_criterion_value(GK_ICL, best->loglik, best->doubt, best->df, head.n),
                     .iterations = (size_t)head.iterations,
                     .missing = (size_t)head.missing,
                     .starts = (size_t)head.starts,
                     .starts_at_best = (size_t)head.at_best,
                     .criterion = criteria[plan->criterion]};
  GK_TRY(read_model(&in, rules, variables, head.flat != 0, &fit->model, concerns));
  concerns->unconverged = !fit->converged && plan->stopping.tol > 0 && plan->stopping.max_iter > 0;
  fit->resolution = gk_get_numbers(&in, variables.count);
  fit->trace = gk_get_numbers(&in, fit->iterations + 1);
  return tabulate(ctx, plan, &head, rows, &fit->selection);
}
