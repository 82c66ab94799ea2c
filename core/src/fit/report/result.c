/* The packet holds the figures of struct `header`, each candidate's summary, and then the chosen
 * one's parameters, collapsed components, rounding steps and trace. */
#include "fit/report/result.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "fit/em/posteriors.h"

typedef struct {
  double largest_k, chosen, n, missing, flat, iterations, passes, starts, at_best, entropy,
      weighted, sampling;
} header;

typedef struct {
  const gk_driver *driver;
  header header;
  gk_candidate_summary *rows;
  gk_collapse *collapsed;
  size_t *order;
  gk_mixture model;
} conclusion;

static gmmkl_status summarise(gmmkl_context *ctx, conclusion *c, const gk_candidate *candidate) {
  const gk_driver *driver = c->driver;
  const gk_em *em = &candidate->em;
  const double n = gk_totals_size(&driver->totals),
               df = gk_free_parameters(&candidate->rules, driver->totals.d);
  gk_candidate_summary *row = &c->rows[candidate - driver->candidates];
  *row =
      (gk_candidate_summary){candidate->state, NAN, NAN, df, .narrow = candidate->tie_penalty > 0};
  row->factors = (double)candidate->rules.factors;
  if (candidate->state == GK_BEHIND && gk_sample_share(driver) == 1) {
    row->loglik = n * candidate->on_sample.per_row.loglik;
    row->icl_penalty = n * candidate->on_sample.per_row.icl_penalty;
  }
  if (!em->evaluated) return GMMKL_OK;
  row->loglik = gk_scaled_loglik(driver, em->loglik);
  row->icl_penalty = gk_scaled_loglik(driver, em->icl_penalty);
  row->converged = em->converged;
  GK_TRY(gk_find_collapsed(ctx, driver->columns, &em->rules, &em->current,
                           gk_observations(&driver->totals), c->collapsed));
  for (size_t component = 0; component < candidate->rules.k; component++)
    if (c->collapsed[component] != GK_SOUND) row->collapsed = 1;
  return GMMKL_OK;
}

/* One less the mean entropy of the rows' posteriors over its largest value, as latent-profile
 * analyses report it: 1 if every row is sure of its component. */
static gmmkl_status find_entropy(gmmkl_context *ctx, const gk_sample *sample, const gk_mixture *m,
                                 double *entropy) {
  *entropy = 1;
  if (m->k == 1) return GMMKL_OK;
  double sum = 0;
  for (gk_posteriors p = {&sample->rows, .m = m}; gk_next_posteriors(ctx, &p);)
    for (size_t c = 0; c < m->k; c++)
      for (size_t i = 0; i < p.count; i++) {
        const double r = p.each[c * p.count + i];
        if (r > 1e-12) sum += p.weights[i] * r * log(r);
      }
  *entropy += sum / sample->total / log((double)m->k);
  return ctx->status;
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
  const gk_mixture *m = &c->model;
  gk_put_numbers(out, (const double *)&c->header, sizeof(header) / sizeof(double));
  gk_put_numbers(out, (const double *)c->rows,
                 driver->plan->count * (sizeof(gk_candidate_summary) / sizeof(double)));
  for (size_t i = 0; i < m->k; i++) gk_put(out, m->weights[c->order[i]]);
  for (size_t i = 0; i < m->k; i++) gk_put_numbers(out, gk_mean(m, c->order[i]), m->d);
  for (size_t i = 0; i < m->k; i++) gk_put_numbers(out, gk_covariance(m, c->order[i]), m->cells);
  gk_put(out, *em->current.noise);
  gk_put_numbers(out, driver->columns->box, 2 * m->d);
  for (size_t i = 0; i < m->k; i++) gk_put(out, c->collapsed[c->order[i]]);
  for (size_t j = 0; j < m->d; j++) gk_put(out, driver->columns->each[j].ties.step);
  for (size_t i = 0; i <= em->iterations; i++) gk_put(out, gk_scaled_loglik(driver, em->trace[i]));
}

gmmkl_status gk_conclude(gmmkl_context *ctx, const gk_driver *driver, gmmkl_packet *outcome) {
  const gk_fit_plan *plan = driver->plan;
  conclusion c = {.driver = driver, .rows = GK_NEW(ctx, gk_candidate_summary, plan->count)};
  c.collapsed = GK_NEW(ctx, gk_collapse, plan->largest.k);
  c.order = GK_NEW(ctx, size_t, plan->largest.k);
  GK_TRY(ctx->status);
  const gk_totals *totals = &driver->totals;
  const gk_candidate *winner = gk_best_candidate(driver);
  double rows_passed = 0;
  for (gk_candidate *each = driver->candidates; each < driver->candidates + plan->count; each++) {
    if (each != winner) GK_TRY(summarise(ctx, &c, each));
    rows_passed += each->rows_passed + (double)each->em.passes * totals->rows;
  }
  GK_TRY(summarise(ctx, &c, winner)); /* last, since it leaves its collapsed components */
  const bool flat = gk_flat_directions(driver->columns, winner->rules.family->shape) > 0 &&
                    !gk_regularises(&winner->rules.objective) && !winner->rules.fixed.covariances;
  c.header = (header){.largest_k = (double)plan->largest.k,
                      .chosen = (double)(winner - driver->candidates),
                      .n = gk_totals_size(totals),
                      .missing = gk_missing_values(totals),
                      .flat = flat,
                      .iterations = (double)winner->em.iterations,
                      .passes = ceil(rows_passed / totals->rows),
                      .starts = (double)winner->starts,
                      .at_best = (double)winner->starts_at_best,
                      .weighted = totals->weighted && !totals->weighing.guessed,
                      .sampling = totals->weighing.sampling};
  GK_TRY(find_entropy(ctx, &driver->sample, &winner->em.current, &c.header.entropy));
  GK_TRY(gk_with_storage(ctx, &winner->em.current, gk_stored_diagonal(plan->largest.family),
                         &c.model));
  GK_TRY(order_components(ctx, &winner->em.current, plan->start_kind == GK_SEARCHED, c.order));
  return gk_pack(ctx, write_outcome, &c, outcome);
}

static gmmkl_status read_model(gk_reader *in, const gk_rules *rules, bool flat, gmmkl_model *model,
                               gk_concerns *concerns) {
  const size_t k = model->k, d = model->d;
  bool *collapsed = GK_NEW(in->ctx, bool, k);
  gk_collapse *kinds = GK_NEW(in->ctx, gk_collapse, k);
  GK_TRY(in->ctx->status);
  model->collapsed = collapsed;
  model->family = rules->family->name;
  model->shared = rules->family->shared;
  model->weights = gk_get_numbers(in, k);
  model->means = gk_get_numbers(in, k * d);
  model->covariances = gk_get_numbers(in, k * (model->diagonal ? d : d * d));
  model->noise = gk_get(in);
  model->noise_box = gk_get_numbers(in, 2 * d);
  if (!rules->noise) model->noise_box = NULL;
  concerns->collapsed = kinds;
  for (size_t c = 0; c < k; c++) {
    kinds[c] = (gk_collapse)gk_get_size(in, GK_POINT_MASS);
    collapsed[c] = kinds[c] != GK_SOUND || flat;
    concerns->spike_count += kinds[c] != GK_SOUND;
  }
  return in->ctx->status;
}

static const char *fixed_words(gk_fixed fixed) {
  static const char *const words[] = {NULL,
                                      "weights",
                                      "means",
                                      "weights means",
                                      "covariances",
                                      "weights covariances",
                                      "means covariances",
                                      "weights means covariances"};
  return words[fixed.weights + 2 * fixed.means + 4 * fixed.covariances];
}

gmmkl_status gk_publish(gmmkl_context *ctx, gmmkl_packet outcome, const gk_fit_plan *plan,
                        gk_variables variables, gmmkl_fit *fit, gk_concerns *concerns) {
  static const char *const criteria[] = {"bic", "aic", "icl"};
  gk_reader in = {ctx, outcome};
  const size_t largest_k = gk_get_size(&in, GMMKL_MAX_COMPONENTS);
  if (largest_k > plan->largest.k) GK_TRY(gk_extend_plan(ctx, largest_k, &plan));
  const size_t chosen = gk_get_size(&in, plan->count - 1), d = variables.count;
  in.rest = outcome;
  header head;
  gk_candidate_summary *rows = GK_NEW(ctx, gk_candidate_summary, plan->count);
  gk_get_into(&in, (double *)&head, sizeof head / sizeof(double));
  gk_get_into(&in, (double *)rows, plan->count * (sizeof(gk_candidate_summary) / sizeof(double)));
  GK_TRY(ctx->status);
  const gk_rules *rules = &plan->rules[chosen];
  const gk_candidate_summary *best = &rows[chosen];
  *fit = (gmmkl_fit){
      .model = {rules->k, d, gk_stored_diagonal(plan->largest.family), .names = variables.names,
                .factors = (size_t)best->factors},
      .factors = (size_t)best->factors,
      .family = rules->family->name,
      .code = gk_family_code(rules->family, d),
      .shared = rules->family->shared,
      .converged = best->converged != 0,
      .loglik = best->loglik,
      .df = best->df,
      .n = head.n,
      .aic = gmmkl_aic(best->loglik, best->df),
      .bic = gmmkl_bic(best->loglik, best->df, head.n),
      .icl = gk_criterion_value(GK_ICL, best->loglik, best->icl_penalty, best->df, head.n),
      .entropy = head.entropy,
      .iterations = (size_t)head.iterations,
      .passes = (size_t)head.passes,
      .missing = (size_t)head.missing,
      .starts = (size_t)head.starts,
      .starts_at_best = (size_t)head.at_best,
      .criterion = criteria[plan->criterion],
      .weight_type = head.weighted == 0   ? NULL
                     : head.sampling != 0 ? "sampling"
                                          : "counts",
      .prior = rules->objective.prior_rows,
      .ridge = rules->objective.ridge,
      .fixed = fixed_words(rules->fixed)};
  *concerns = (gk_concerns){chosen, .unconverged = !fit->converged && plan->stopping.tol > 0 &&
                                                   plan->stopping.max_iter > 0};
  GK_TRY(read_model(&in, rules, head.flat != 0, &fit->model, concerns));
  fit->resolution = gk_get_numbers(&in, d);
  fit->trace = gk_get_numbers(&in, fit->iterations + 1);
  return gk_tabulate(ctx, plan, rows, chosen, head.n, d, &fit->selection);
}
