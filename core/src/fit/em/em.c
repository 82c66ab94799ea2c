#include "fit/em/em.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"

/* Far from a maximum, plain steps do as well as any. */
enum { FIRST_PLAIN_STEPS = 2, LONGEST_PAUSE = 16 };

/* Per row, in a covariance that is as near to singular as the floors allow. */
static const double LARGEST_ROUNDING = DBL_EPSILON / GK_LEAST_SHARE;

/* Scoring leaves out the curvature of a winding ridge, where BFGS alone can do better, so it rests
 * after a spell. Its information is renewed with a quarter of the time that the passes take. */
enum { SCORED_SPELL = 40, UNSCORED_SPELL = 10, PASSES_PER_ESTIMATE = 4 };

/* A listing costs about as much as ten listed passes. Measured on speech, shortlists last for this
 * gain per row, or this many iterations. */
static const double MOST_LISTED_GAIN = 0.2;
enum { MOST_LISTED_STEPS = 24 };

gmmkl_status gk_em_new(gmmkl_context *ctx, const gk_rules *rules, size_t d, gk_em *em) {
  const size_t k = rules->k;
  const bool diagonal = gk_stored_diagonal(rules->family);
  *em = (gk_em){.rules = *rules};
  gk_mixture *const mixtures[] = {&em->trial, &em->current, &em->plain};
  for (size_t i = 0; i < GK_COUNT(mixtures); i++) {
    gk_mixture *m = mixtures[i];
    GK_TRY(gk_mixture_new(ctx, k, d, diagonal, m));
    if (diagonal || !rules->family->rule) continue;
    m->axes = GK_NEW(ctx, double, k * m->cells);
    GK_TRY(ctx->status);
    *m->axes = NAN;
  }
  return gk_accelerator_new(ctx, rules, &em->trial, &em->accelerator);
}

void gk_em_start(gk_em *em, const gk_mixture *start, gk_stopping stopping) {
  gk_mixture_copy(&em->trial, start);
  gk_admit_noise(&em->rules, &em->trial);
  gk_accelerator_reset(em->accelerator);
  em->stopping = stopping;
  em->guide = NULL;
  em->evaluated = em->done = em->converged = em->leaping = em->resumed = false;
  em->iterations = em->passes = em->failed_leaps = em->small_gains = em->listed_in = 0;
  em->plain_steps_due = FIRST_PLAIN_STEPS;
}

gmmkl_status gk_em_score_on(gmmkl_context *ctx, gk_em *em, const gk_rows *sample, double rows) {
  const double passes = gk_scoring_cost(&em->rules, sample) / rows;
  if (!(passes < fmin(SCORED_SPELL, (double)em->stopping.max_iter))) return GMMKL_OK;
  em->scoring_from = (size_t)passes;
  if (em->scoring_from == 0) em->plain_steps_due = 0;
  return gk_guide_new(ctx, sample, &em->trial, 1 + (size_t)(PASSES_PER_ESTIMATE * passes),
                      &em->guide);
}

static gk_guide *due_guide(const gk_em *em) {
  const bool due =
      em->iterations >= em->scoring_from &&
      (em->iterations - em->scoring_from) % (SCORED_SPELL + UNSCORED_SPELL) < SCORED_SPELL;
  return due ? em->guide : NULL;
}

static void swap(gk_mixture *a, gk_mixture *b) {
  const gk_mixture held = *a;
  *a = *b;
  *b = held;
}

static gmmkl_status record(gmmkl_context *ctx, gk_em *em) {
  if (!em->traced) return GMMKL_OK;
  if (em->iterations >= em->trace_room) {
    em->trace_room = 2 * em->iterations + 64;
    em->trace = gk_enlarge(ctx, em->trace, em->iterations, em->trace_room, sizeof(double));
    GK_TRY(ctx->status);
  }
  em->trace[em->iterations] = em->loglik;
  return GMMKL_OK;
}

/* Only a plain step can show convergence, and a run ends on one. */
static gmmkl_status choose_trial(gmmkl_context *ctx, gk_em *em, double fraction) {
  const bool may_leap = em->stopping.tol > 0 && em->plain_steps_due == 0 && em->small_gains == 0 &&
                        em->iterations + 1 < em->stopping.max_iter;
  em->leaping = false;
  if (may_leap)
    GK_TRY(gk_accelerator_leap(ctx, em->accelerator, &em->rules, &em->plain, fraction, &em->trial,
                               &em->leaping));
  if (em->plain_steps_due > 0) em->plain_steps_due--;
  if (!em->leaping) swap(&em->trial, &em->plain);
  return GMMKL_OK;
}

/* After a failed quasi-Newton step (a leap): a shorter one, then ever more plain steps. */
static gmmkl_status fall_back(gmmkl_context *ctx, gk_em *em) {
  if (++em->failed_leaps > 1) {
    em->plain_steps_due = gk_min(em->failed_leaps - 1, LONGEST_PAUSE);
    gk_accelerator_reset(em->accelerator);
  }
  return choose_trial(ctx, em, 0.25);
}

static gmmkl_status accept(gmmkl_context *ctx, gk_em *em, const gk_statistics *sums,
                           double objective, double gain) {
  /* With a ridge the likelihood may fall, and one small change may be only its turning point. */
  const size_t small_gains_needed = gk_is_monotone(&em->rules.objective) ? 1 : 2;
  swap(&em->current, &em->trial);
  em->iterations += em->evaluated;
  em->leapt = em->leaping;
  em->evaluated = true;
  em->loglik = *sums->loglik;
  em->objective = objective;
  em->icl_penalty = *sums->icl_penalty;
  if (em->leaping) em->failed_leaps = 0;
  em->small_gains = fabs(gain) < em->stopping.tol ? em->small_gains + 1 : 0;
  em->converged = !em->leaping && em->small_gains >= small_gains_needed;
  em->done = em->converged || em->iterations >= em->stopping.max_iter;
  GK_TRY(record(ctx, em));
  if (em->done) return GMMKL_OK;
  GK_TRY(gk_maximise(ctx, &em->rules, sums, &em->current, &em->plain));
  /* A start may lie outside the family, and then says nothing about the way. */
  if (em->stopping.tol > 0 && (em->iterations > 0 || due_guide(em)))
    GK_TRY(gk_accelerator_observe(ctx, em->accelerator, &em->current, &em->plain, due_guide(em)));
  return choose_trial(ctx, em, 1);
}

gmmkl_status gk_em_take(gmmkl_context *ctx, gk_em *em, const gk_statistics *sums) {
  const double objective = *sums->loglik + gk_log_prior(&em->rules.objective, &em->trial);
  em->total = gk_total_count(sums);
  const double gain = em->evaluated ? (objective - em->objective) / em->total : INFINITY;
  if (!em->evaluated) em->listed_at = *sums->loglik;
  em->passes++;
  if (em->leaping && !(gain >= 0)) return fall_back(ctx, em);
  if (!(*sums->loglik > 1e-10 * GK_LOWEST_LOG))
    return gk_fail(
        ctx, GMMKL_CANNOT_FIT,
        "some rows are too far from every component of the start; rescale the data or the start");
  /* EM cannot descend from a step of its own, so a fall is rounding: the maximum is reached, and
   * this step stays there. A leap may have stood below a floor. */
  const bool strayed =
      em->leapt && gain < -LARGEST_ROUNDING && gk_is_monotone(&em->rules.objective);
  if (strayed) {
    em->plain_steps_due = LONGEST_PAUSE;
    gk_accelerator_reset(em->accelerator);
  }
  if (gain < 0 && !strayed && (em->iterations > 0 || em->resumed) && em->stopping.tol > 0 &&
      gk_is_monotone(&em->rules.objective)) {
    em->done = em->converged = true;
    em->iterations++;
    return record(ctx, em);
  }
  return accept(ctx, em, sums, objective, gain);
}

/* New lists are a new objective, so the current mixture is evaluated again. */
static gmmkl_status renew_lists(gmmkl_context *ctx, gk_em *em, gk_pass *pass) {
  if (!em->evaluated) return gk_pass_list(ctx, pass, &em->trial);
  if (em->iterations - em->listed_in < MOST_LISTED_STEPS &&
      em->loglik - em->listed_at <= MOST_LISTED_GAIN * em->total)
    return GMMKL_OK;
  const bool was_listed = gk_listed_share(pass) < 1;
  GK_TRY(gk_pass_list(ctx, pass, &em->current));
  if (was_listed || gk_listed_share(pass) < 1) {
    const gk_statistics *sums = NULL;
    GK_TRY(gk_pass_run(ctx, pass, &em->current, &sums));
    em->objective += *sums->loglik - em->loglik;
    em->loglik = *sums->loglik;
  }
  em->listed_in = em->iterations;
  em->listed_at = em->loglik;
  return GMMKL_OK;
}

gmmkl_status gk_em_run(gmmkl_context *ctx, gk_em *em, gk_pass *pass, size_t iterations) {
  const size_t before = em->iterations;
  while (!em->done && em->iterations - before < iterations) {
    const gk_statistics *sums = NULL;
    GK_TRY(renew_lists(ctx, em, pass));
    GK_TRY(gk_pass_run(ctx, pass, &em->trial, &sums));
    GK_TRY(gk_em_take(ctx, em, sums));
  }
  return GMMKL_OK;
}

gmmkl_status gk_climb(gmmkl_context *ctx, const gk_rules *rules, const gk_rows *rows,
                      gk_stopping stopping, gk_mixture *m, gk_em *em) {
  gk_pass *pass = NULL;
  GK_TRY(gk_em_new(ctx, rules, m->d, em));
  GK_TRY(gk_pass_new(ctx, rows, m, &pass));
  gk_em_start(em, m, stopping);
  GK_TRY(gk_em_run(ctx, em, pass, SIZE_MAX));
  gk_mixture_copy(m, &em->current);
  return GMMKL_OK;
}
