#include "fit/ties/true_rows.h"

#include <math.h>

#include "base/memory.h"
#include "fit/select/degeneracy.h"

/* Floors follow the rows of their components, and these follow the floors. */
enum { MOST_ROUNDS = 3 };

gk_rules gk_rules_for(const gk_driver *driver, const gk_candidate *candidate, double total) {
  gk_rules rules = candidate->rules;
  rules.objective.prior_rows *= total / gk_totals_size(&driver->totals);
  return rules;
}

gk_rules gk_search_rules(const gk_driver *driver, const gk_candidate *candidate) {
  gk_rules rules = gk_rules_for(driver, candidate, driver->search_rows.sample->total);
  rules.floors.variances = driver->columns->least[rules.family->shape];
  return rules;
}

gmmkl_status gk_own_rules(gmmkl_context *ctx, const gk_driver *driver,
                          const gk_candidate *candidate, const gk_mixture *m, double total,
                          gk_rules *rules) {
  *rules = gk_rules_for(driver, candidate, total);
  return gk_set_component_rules(ctx, &driver->row_floors, m,
                                total / gk_totals_size(&driver->totals), rules);
}

gmmkl_status gk_refit_on_true_rows(gmmkl_context *ctx, const gk_driver *driver,
                                   gk_candidate *candidate, gk_stopping stopping, gk_mixture *m,
                                   gk_start_figures *figures) {
  const gk_sample *sample = &driver->sample;
  figures->narrow = true;
  for (size_t round = 0; figures->narrow && round < MOST_ROUNDS; round++) {
    const gk_mark mark = gk_mark_now(ctx);
    gk_rules rules;
    gk_em em;
    GK_TRY(gk_own_rules(ctx, driver, candidate, m, sample->total, &rules));
    GK_TRY(gk_climb(ctx, &rules, &sample->rows, stopping, m, &em));
    candidate->rows_passed += (double)(em.passes * sample->rows.data.rows);
    GK_TRY(gk_is_narrow(ctx, driver->columns, &rules, m, &figures->narrow));
    GK_TRY(gk_figures_of(ctx, driver->columns, &em, sample->total, &figures->per_row));
    gk_release(ctx, mark);
  }
  return GMMKL_OK;
}

/* Replaces the sample's log-likelihood in a score by that of the validation rows. */
static gmmkl_status validate(gmmkl_context *ctx, const gk_sample *validation, const gk_mixture *m,
                             double loglik, double *score) {
  gk_statistics sums;
  GK_TRY(gk_statistics_new(ctx, m, &sums));
  GK_TRY(gk_add_pass(ctx, &validation->rows, m, &sums));
  *score += *sums.loglik / validation->total - loglik;
  return GMMKL_OK;
}

/* How many of the maxima may be the best on all the true rows. Two differ by less than a nat on
 * most rows, so a sample misjudges them by less than 1 / sqrt(n) per row. Smoothing moved the
 * differences on iris and faithful by up to 3 nats in all. */
static size_t count_undecided(const gk_driver *driver, const gk_maxima *found) {
  const double n = driver->sample.total, best = found->each->per_row.score;
  const double margin = driver->validation.total > 0 ? 2 / sqrt(n)
                        : driver->columns->tied      ? 5 / n
                                                     : 0;
  size_t count = 1;
  while (count < found->count && best - found->each[count].per_row.score < margin) count++;
  return count;
}

gmmkl_status gk_find_start(gmmkl_context *ctx, const gk_driver *driver, gk_candidate *candidate,
                           gk_effort effort) {
  const gk_mark mark = gk_mark_now(ctx);
  const gk_rules rules = gk_search_rules(driver, candidate);
  gk_maxima found;
  GK_TRY(gk_find_maxima(ctx, &driver->search_rows, &rules, effort, &found));
  candidate->rows_passed += found.rows_passed;
  candidate->starts += found.starts;
  size_t count = count_undecided(driver, &found);
  /* A fit that cannot win only needs figures for the table. */
  if (effort.needed && found.each->per_row.score < *effort.needed)
    found.stopping.max_iter = count = 1;
  /* A large table unfolds into fewer smoothed rows than it stands for, and a fit follows their
   * noise. */
  const double overfit = gk_free_parameters(&rules, driver->totals.d) / 2 *
                         fmax(0, 1 / driver->search_rows.sample->total - 1 / driver->sample.total);
  const gk_solution *best = found.each;
  double best_score = 0;
  for (gk_solution *solution = found.each; solution < found.each + count; solution++) {
    gk_mixture *m = &solution->mixture;
    gk_start_figures own = {.per_row = solution->per_row};
    if (gk_components_need_own_rules(&driver->row_floors))
      GK_TRY(gk_refit_on_true_rows(ctx, driver, candidate, found.stopping, m, &own));
    double score = own.per_row.score;
    own.tie_gain = score - solution->per_row.score + overfit;
    if (count > 1 && driver->validation.total > 0) {
      GK_TRY(validate(ctx, &driver->validation, m, own.per_row.loglik, &score));
      candidate->rows_passed += (double)driver->validation.rows.data.rows;
    }
    /* Where either could gain from the ties, what they gained from them does not count. */
    const gk_start_figures *held = &candidate->on_sample;
    const double excess = own.narrow || held->narrow ? own.tie_gain - held->tie_gain : 0;
    if (solution > found.each && score - excess < best_score + 1e-7) continue;
    best = solution;
    best_score = score;
    candidate->on_sample = own;
  }
  const bool met_before = gk_same_maximum(&best->mixture, &candidate->start);
  candidate->starts_at_best =
      gk_max(1, best->starts + (met_before ? candidate->starts_at_best : 0));
  gk_mixture_copy(&candidate->start, &best->mixture);
  gk_release(ctx, mark);
  return GMMKL_OK;
}
