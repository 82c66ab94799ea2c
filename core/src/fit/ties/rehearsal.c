#include "fit/ties/rehearsal.h"

#include <math.h>

#include "base/memory.h"
#include "fit/select/degeneracy.h"

/* Floors follow the rows of their components, and these follow the floors. */
enum { MOST_ROUNDS = 3 };

gmmkl_status gk_rules_on(gmmkl_context *ctx, const gk_stage *stage, const gk_candidate *candidate,
                         const gk_mixture *m, double total, gk_rules *rules) {
  const gk_driver *driver = stage->driver;
  const double row_weight = total / gk_totals_size(&driver->totals);
  *rules = gk_with_floors(driver->plan->rules[candidate - driver->candidates], driver->columns);
  rules->objective.prior_rows *= row_weight;
  rules->floors.variances = driver->columns->least[rules->family->shape];
  return m ? gk_tailor(ctx, &stage->tailoring, m, row_weight, rules) : GMMKL_OK;
}

gmmkl_status gk_rehearse(gmmkl_context *ctx, const gk_stage *stage, const gk_candidate *candidate,
                         const gk_mixture *m, gk_prospect *prospect) {
  const gk_driver *driver = stage->driver;
  const gk_sample *sample = stage->sample;
  const gk_mark mark = gk_mark_now(ctx);
  gk_em em;
  gk_pass *pass = NULL;
  GK_TRY(gk_em_new(ctx, &candidate->rules, m->d, &em));
  GK_TRY(gk_pass_new(ctx, &sample->rows, &em.trial, &pass));
  prospect->narrow = true;
  for (size_t round = 0; prospect->narrow && round < MOST_ROUNDS; round++) {
    GK_TRY(gk_rules_on(ctx, stage, candidate, m, sample->total, &em.rules));
    gk_em_start(&em, m, gk_loosely(driver->plan->stopping));
    GK_TRY(gk_em_run(ctx, &em, pass, SIZE_MAX));
    gk_mixture_copy(m, &em.current);
    prospect->rows_passed += (double)(em.passes * sample->rows.data.rows);
    GK_TRY(gk_is_narrow(ctx, driver->columns, &em.rules, m, &prospect->narrow));
  }
  double unearned = 0;
  GK_TRY(gk_unearned(ctx, driver->columns, &em.rules, m, sample->total, &unearned));
  prospect->loglik = em.loglik / sample->total;
  prospect->doubt = em.doubt / sample->total;
  prospect->score = em.objective / sample->total - unearned;
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* The score, with the jury's log-likelihood in place of the sample's. */
static gmmkl_status hear(gmmkl_context *ctx, const gk_sample *jury, const gk_mixture *m,
                         gk_prospect *prospect, double *verdict) {
  *verdict = prospect->score;
  if (!jury) return GMMKL_OK;
  gk_statistics sums;
  GK_TRY(gk_statistics_new(ctx, m, &sums));
  GK_TRY(gk_add_pass(ctx, &jury->rows, m, &sums));
  prospect->rows_passed += (double)jury->rows.data.rows;
  *verdict += *sums.loglik / jury->total - prospect->loglik;
  return GMMKL_OK;
}

/* How far behind on the smoothed sample a maximum may be, per row, and still be the best on all the
 * true rows. Two maxima differ by less than a nat on most rows, so a sample misjudges them by less
 * than 1 / sqrt(n). Smoothing moved the differences on iris and faithful by up to 3 nats in all. */
static double close_call(const gk_stage *stage) {
  const double n = stage->sample->total;
  return stage->jury ? 2 / sqrt(n) : stage->driver->columns->tied ? 5 / n : 0;
}

gmmkl_status gk_find_start(gmmkl_context *ctx, const gk_stage *stage, gk_candidate *candidate,
                           gk_effort effort) {
  const gk_mark mark = gk_mark_now(ctx);
  gk_rules rules;
  gk_maxima found;
  GK_TRY(gk_rules_on(ctx, stage, candidate, NULL, stage->landscape.sample->total, &rules));
  GK_TRY(gk_find_maxima(ctx, &stage->landscape, &rules, effort, &found));
  size_t count = 1;
  while (count < found.count && found.each->score - found.each[count].score < close_call(stage))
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
                         fmax(0, 1 / stage->landscape.sample->total - 1 / stage->sample->total);
  double best = 0, verdict = 0;
  for (const gk_runner *runner = found.each; runner < found.each + count; runner++) {
    gk_prospect own = {runner->loglik, runner->doubt, .score = runner->score};
    if (gk_needs_tailoring(&stage->tailoring))
      GK_TRY(gk_rehearse(ctx, stage, candidate, &runner->mixture, &own));
    own.tie_gain = own.score - runner->score + overfit;
    GK_TRY(hear(ctx, count > 1 ? stage->jury : NULL, &runner->mixture, &own, &verdict));
    candidate->rows_passed += own.rows_passed;
    /* Where either could gain from the ties, what they gained from them does not count. */
    const gk_prospect *held = &candidate->prospect;
    const double excess = own.narrow || held->narrow ? own.tie_gain - held->tie_gain : 0;
    if (runner > found.each && verdict - excess < best + 1e-7) continue;
    best = verdict;
    candidate->prospect = own;
    candidate->starts.at_best = gk_max(
        1, runner->starts + (met > 0 && gk_same_maximum(&runner->mixture, &before) ? met : 0));
    gk_mixture_copy(&candidate->start, &runner->mixture);
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}
