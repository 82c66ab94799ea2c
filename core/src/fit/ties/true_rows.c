#include "fit/ties/true_rows.h"

#include <math.h>

#include "base/memory.h"
#include "fit/select/degeneracy.h"

/* Floors follow the rows of their components, and these follow the floors. */
enum { MOST_ROUNDS = 3 };

gmmkl_status gk_rules_on(gmmkl_context *ctx, const gk_fit_setup *setup,
                         const gk_candidate *candidate, const gk_mixture *m, double total,
                         gk_rules *rules) {
  const gk_driver *driver = setup->driver;
  const double row_weight = total / gk_totals_size(&driver->totals);
  *rules = gk_with_floors(driver->plan->rules[candidate - driver->candidates], driver->columns);
  rules->factors = candidate->rules.factors;
  rules->objective.prior_rows *= row_weight;
  rules->floors.variances = driver->columns->least[rules->family->shape];
  return m ? gk_set_component_rules(ctx, &setup->row_floors, m, row_weight, rules) : GMMKL_OK;
}

gmmkl_status gk_refit_on_true_rows(gmmkl_context *ctx, const gk_fit_setup *setup,
                                   const gk_candidate *candidate, gk_stopping stopping,
                                   gk_mixture *m, gk_sample_figures *on_sample) {
  const gk_driver *driver = setup->driver;
  const gk_sample *sample = setup->sample;
  const gk_mark mark = gk_mark_now(ctx);
  gk_em em;
  gk_pass *pass = NULL;
  GK_TRY(gk_em_new(ctx, &candidate->rules, m->d, &em));
  GK_TRY(gk_pass_new(ctx, &sample->rows, &em.trial, &pass));
  on_sample->narrow = true;
  for (size_t round = 0; on_sample->narrow && round < MOST_ROUNDS; round++) {
    GK_TRY(gk_rules_on(ctx, setup, candidate, m, sample->total, &em.rules));
    gk_em_start(&em, m, stopping);
    GK_TRY(gk_em_run(ctx, &em, pass, SIZE_MAX));
    gk_mixture_copy(m, &em.current);
    on_sample->rows_passed += (double)(em.passes * sample->rows.data.rows);
    GK_TRY(gk_is_narrow(ctx, driver->columns, &em.rules, m, &on_sample->narrow));
  }
  double penalty = 0;
  GK_TRY(gk_small_component_penalty(ctx, driver->columns, &em.rules, m, sample->total, &penalty));
  on_sample->loglik = em.loglik / sample->total;
  on_sample->icl_penalty = em.icl_penalty / sample->total;
  on_sample->score = em.objective / sample->total - penalty;
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* The score, with the log-likelihood of the validation rows in place of the sample's. */
static gmmkl_status validate(gmmkl_context *ctx, const gk_sample *validation, const gk_mixture *m,
                             gk_sample_figures *on_sample, double *validated) {
  *validated = on_sample->score;
  if (!validation) return GMMKL_OK;
  gk_statistics sums;
  GK_TRY(gk_statistics_new(ctx, m, &sums));
  GK_TRY(gk_add_pass(ctx, &validation->rows, m, &sums));
  on_sample->rows_passed += (double)validation->rows.data.rows;
  *validated += *sums.loglik / validation->total - on_sample->loglik;
  return GMMKL_OK;
}

/* How far behind on the smoothed sample a maximum may be, per row, and still be the best on all the
 * true rows. Two maxima differ by less than a nat on most rows, so a sample misjudges them by less
 * than 1 / sqrt(n). Smoothing moved the differences on iris and faithful by up to 3 nats in all. */
static double undecided_margin(const gk_fit_setup *setup) {
  const double n = setup->sample->total;
  return setup->validation ? 2 / sqrt(n) : setup->driver->columns->tied ? 5 / n : 0;
}

gmmkl_status gk_find_start(gmmkl_context *ctx, const gk_fit_setup *setup, gk_candidate *candidate,
                           gk_effort effort) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_rules rules;
  gk_maxima found;
  GK_TRY(gk_rules_on(ctx, setup, candidate, NULL, setup->search_rows.sample->total, &rules));
  GK_TRY(gk_find_maxima(ctx, &setup->search_rows, &rules, effort, &found));
  size_t count = 1;
  while (count < found.count &&
         found.each->score - found.each[count].score < undecided_margin(setup))
    count++;
  candidate->rows_passed += found.rows_passed;
  candidate->starts.starts += found.starts;
  gk_mixture before;
  const size_t met = candidate->starts.at_best; /* in earlier searches */
  GK_TRY(gk_mixture_new(ctx, rules.k, candidate->start.d, candidate->start.diagonal, &before));
  gk_mixture_copy(&before, &candidate->start);
  /* A large table unfolds into fewer smoothed rows than it stands for, and a fit follows their
   * noise. */
  const double overfit = gk_free_parameters(&rules, before.d) / 2 *
                         fmax(0, 1 / setup->search_rows.sample->total - 1 / setup->sample->total);
  /* A fit that cannot win only needs figures for the table. */
  if (effort.needed && found.each->score < *effort.needed) found.stopping.max_iter = count = 1;
  double best = 0, validated = 0;
  for (gk_solution *solution = found.each; solution < found.each + count; solution++) {
    gk_sample_figures own = {solution->loglik, solution->icl_penalty, .score = solution->score};
    if (gk_components_need_own_rules(&setup->row_floors))
      GK_TRY(
          gk_refit_on_true_rows(ctx, setup, candidate, found.stopping, &solution->mixture, &own));
    own.tie_gain = own.score - solution->score + overfit;
    GK_TRY(
        validate(ctx, count > 1 ? setup->validation : NULL, &solution->mixture, &own, &validated));
    candidate->rows_passed += own.rows_passed;
    /* Where either could gain from the ties, what they gained from them does not count. */
    const gk_sample_figures *held = &candidate->on_sample;
    const double excess = own.narrow || held->narrow ? own.tie_gain - held->tie_gain : 0;
    if (solution > found.each && validated - excess < best + 1e-7) continue;
    best = validated;
    candidate->on_sample = own;
    candidate->starts.at_best = gk_max(
        1, solution->starts + (met > 0 && gk_same_maximum(&solution->mixture, &before) ? met : 0));
    gk_mixture_copy(&candidate->start, &solution->mixture);
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}
