#include "fit/select/factor_count.h"

#include <math.h>

#include "base/memory.h"
#include "fit/select/ranking.h"

static bool is_open(const gk_driver *driver, const gk_candidate *candidate) {
  return driver->plan->open_factors && gk_has_factors(candidate->rules.family);
}

typedef struct {
  const gk_driver *driver;
  const gk_sample *sample;
  gk_rules rules;
  gk_pass *pass;
  gk_statistics sums; /* under `from` */
  gk_mixture from, next;
} comparison;

static gmmkl_status try_count(gmmkl_context *ctx, comparison *c, size_t factors, double *value) {
  const gk_statistics *sums = NULL;
  double penalty = 0;
  c->rules.factors = factors;
  GK_TRY(gk_maximise(ctx, &c->rules, &c->sums, &c->from, &c->next));
  GK_TRY(gk_pass_run(ctx, c->pass, &c->next, &sums));
  GK_TRY(gk_small_component_penalty(ctx, c->driver->columns, &c->rules, &c->next, c->sample->total,
                                    &penalty));
  *value = gk_criterion_at(c->driver, &c->rules, *sums->loglik / c->sample->total - penalty,
                           *sums->icl_penalty / c->sample->total);
  return GMMKL_OK;
}

/* The criterion has one minimum as a rule, so steps double while they gain, and then halve. */
gmmkl_status gk_choose_factors(gmmkl_context *ctx, const gk_driver *driver, const gk_sample *sample,
                               gk_candidate *candidate, gk_mixture *m) {
  if (!is_open(driver, candidate)) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  comparison c = {driver, sample, .rules = gk_rules_for(driver, candidate, sample->total)};
  c.rules.accuracy = GK_FOR_A_CHOICE;
  GK_TRY(gk_mixture_new(ctx, m->k, m->d, false, &c.from));
  GK_TRY(gk_mixture_new(ctx, m->k, m->d, false, &c.next));
  GK_TRY(gk_statistics_new(ctx, m, &c.sums));
  GK_TRY(gk_pass_new(ctx, &sample->rows, m, &c.pass));
  gk_mixture_copy(&c.from, m);
  gk_admit_noise(&c.rules, &c.from);
  GK_TRY(gk_add_pass(ctx, &sample->rows, &c.from, &c.sums));
  size_t *best = &candidate->rules.factors, low = 0, high = gk_most_factors(m->d) + 1;
  double least = INFINITY, value = 0;
  for (size_t next = *best, step = 1; next > low && next < high;) {
    GK_TRY(try_count(ctx, &c, next, &value));
    candidate->rows_passed += (double)sample->rows.data.rows;
    if (next == *best || value < least) {
      if (next != *best) *(next > *best ? &low : &high) = *best, step *= 2;
      least = value;
      *best = next;
      gk_mixture_copy(m, &c.next);
    } else {
      *(next > *best ? &high : &low) = next;
    }
    next = high - *best >= *best - low ? *best + gk_min(step, (high - *best) / 2)
                                       : *best - gk_min(step, (*best - low) / 2);
    if (next == *best) break;
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* The first choice is made at a start, so that the whole search need run only once. */
static gmmkl_status choose_first(gmmkl_context *ctx, const gk_driver *driver,
                                 gk_candidate *candidate, gk_effort effort, gk_mixture *m) {
  gk_mixture stored;
  if (effort.warm_start_count > 0) {
    GK_TRY(gk_with_storage(ctx, effort.warm_starts[0], false, &stored));
    gk_mixture_copy(m, &stored);
  } else {
    const gk_rules rules = gk_search_rules(driver, candidate);
    GK_TRY(gk_make_start(ctx, &driver->search_rows, &rules, 0, effort.seed, m));
  }
  return gk_choose_factors(ctx, driver, driver->search_rows.sample, candidate, m);
}

gmmkl_status gk_search_candidate(gmmkl_context *ctx, const gk_driver *driver,
                                 gk_candidate *candidate, gk_effort effort) {
  enum { MOST_ROUNDS = 3 };
  if (!is_open(driver, candidate)) return gk_find_start(ctx, driver, candidate, effort);
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture m;
  GK_TRY(gk_mixture_new(ctx, candidate->start.k, candidate->start.d, false, &m));
  gk_candidate held = *candidate;
  const bool first = held.starts_at_best == 0, raised = !first && effort.depth <= GK_QUICK_SEARCH;
  GK_TRY(gk_mixture_new(ctx, m.k, m.d, false, &held.start));
  gk_mixture_copy(&held.start, &candidate->start);
  if (first) GK_TRY(choose_first(ctx, driver, candidate, effort, &m));
  /* A maximum suits the factors that it was found with, so a longer search tries one more. */
  if (raised) candidate->rules.factors = gk_min(held.rules.factors + 1, gk_most_factors(m.d));
  GK_TRY(gk_find_start(ctx, driver, candidate, effort));
  effort.depth = GK_WARM_STARTS_ONLY;
  effort.warm_starts = &(const gk_mixture *){&m};
  effort.warm_start_count = 1;
  for (size_t round = 0; round < MOST_ROUNDS; round++) {
    const size_t before = candidate->rules.factors;
    gk_mixture_copy(&m, &candidate->start);
    GK_TRY(gk_choose_factors(ctx, driver, driver->search_rows.sample, candidate, &m));
    if (candidate->rules.factors == before) break;
    GK_TRY(gk_find_start(ctx, driver, candidate, effort));
  }
  if (raised && gk_expected_criterion(driver, &held) < gk_expected_criterion(driver, candidate)) {
    gk_mixture_copy(&candidate->start, &held.start);
    candidate->rules.factors = held.rules.factors;
    candidate->on_sample = held.on_sample;
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}
