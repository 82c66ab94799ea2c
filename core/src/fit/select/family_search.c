/* Two cheap families are fitted at every k, since the criterion need not have a single minimum.
 * Any other candidate is fitted only if an optimistic estimate from those fitted so far says that
 * it could win. The freest families go first, and each goes up through k. The candidates near the
 * best then restart from each other's fits, and get the whole search. */
#include "fit/select/family_search.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/select/factor_count.h"
#include "fit/select/ranking.h"
#include "model/reduce/runnalls.h"

/* A winner that only one start has found is searched again, until that has failed so often, if a
 * pass takes under a tenth of a millisecond. */
enum { MOST_WARM_STARTS = 2, MOST_SEARCHES = 8, PATIENCE = 3 };

typedef struct entry {
  gk_candidate *candidate;
  const struct entry *smaller; /* its family at the last k before its own, or NULL */
  double loglik;               /* per row: that of its fit, or else the optimistic estimate */
  double gain;                 /* in that, for each component beyond those of `smaller` */
  bool promising;              /* it has no fit, and that estimate could win */
  size_t searches;             /* whole ones since the last that improved it */
  size_t fitted_in;            /* the round that last changed its fit */
  size_t started_from;         /* the last round whose fits it has started from */
  gk_effort effort;
  double needed; /* the score at which it would be within its margin of the best */
  const gk_mixture *warm_starts[MOST_WARM_STARTS + 2];
  const gk_mixture *larger; /* a fit with one component more, to merge into a warm start; or NULL */
  gk_mixture snapshot;      /* its fit as the round began, for others to start from */
} entry;

typedef struct {
  gk_driver *driver;
  entry *entries, *end; /* by k, and then each family before those that it contains */
  entry **active;
  size_t active_count, round;
  const gk_mixture *given; /* a warm start for every first fit, or NULL */
} family_search;

static bool has_fit(const entry *e) { return e->fitted_in > 0; }
static size_t k_of(const entry *e) { return e->candidate->rules.k; }

static double parameters_of(const family_search *s, const entry *e) {
  return gk_free_parameters(&e->candidate->rules, s->driver->totals.d);
}

/* Whether the family of `outer` contains that of `inner`, at k components. */
static bool contains(const family_search *s, const entry *outer, const entry *inner, size_t k) {
  return gk_family_contains(outer->candidate->rules.family, inner->candidate->rules.family, k,
                            s->driver->totals.d);
}

static double value_of(const family_search *s, const entry *e) {
  return has_fit(e) ? gk_expected_criterion(s->driver, e->candidate) : INFINITY;
}

/* The best fit of k components, or of any number for 0, that is worse than `passed`; or NULL. */
static entry *best_after(const family_search *s, size_t k, double passed) {
  entry *best = NULL;
  double least = INFINITY;
  for (entry *e = s->entries; e < s->end; e++) {
    const double value = k == 0 || k_of(e) == k ? value_of(s, e) : INFINITY;
    if (!(value > passed && value < least)) continue;
    least = value;
    best = e;
  }
  return best;
}

static entry *winner(const family_search *s) { return best_after(s, 0, -INFINITY); }

static double best_value(const family_search *s) {
  return winner(s) ? value_of(s, winner(s)) : INFINITY;
}

/* A sample's noise is magnified to the size of the data. */
static double magnification(const family_search *s) {
  const double rows = gk_totals_size(&s->driver->totals);
  return s->driver->whole ? 1 : fmax(1, rows / s->driver->sample.total);
}

/* What the whole search may still take off a criterion. Maxima differ only in the parameters that
 * a single Gaussian lacks. */
static double margin_of(const family_search *s, const entry *e) {
  gk_rules single = e->candidate->rules;
  single.k = 1;
  return magnification(s) * 0.5 *
         (parameters_of(s, e) - gk_free_parameters(&single, s->driver->totals.d));
}

/* The best fits that are new to it, and its own. False if none is new. */
static bool pick_warm_starts(const family_search *s, entry *e) {
  size_t count = 0;
  const entry *next = best_after(s, k_of(e), -INFINITY),
              *larger = best_after(s, k_of(e) + 1, -INFINITY);
  for (size_t rank = 0; next && rank < MOST_WARM_STARTS;
       rank++, next = best_after(s, k_of(e), value_of(s, next)))
    if (next != e && next->fitted_in > e->started_from) e->warm_starts[count++] = &next->snapshot;
  e->larger = larger && larger->fitted_in > e->started_from ? &larger->snapshot : NULL;
  const bool any = k_of(e) > 1 && (count > 0 || e->larger);
  if (has_fit(e) || s->given) e->warm_starts[count++] = has_fit(e) ? &e->snapshot : s->given;
  e->effort.warm_starts = e->warm_starts;
  e->effort.warm_start_count = count;
  return any;
}

static void schedule(family_search *s, entry *e, gk_depth depth) {
  const uint64_t seed = gk_child_seed(s->driver->seed, s->round);
  e->effort = gk_effort_of(s->driver->plan, gk_child_seed(seed, (size_t)(e - s->entries)));
  if (depth > e->effort.depth) e->effort.depth = depth;
  /* The criterion is linear in the log-likelihood. */
  const double at_0 = gk_criterion_at(s->driver, &e->candidate->rules, 0, 0);
  e->effort.needed = &e->needed;
  e->needed = (best_value(s) + margin_of(s, e) - at_0) /
              (gk_criterion_at(s->driver, &e->candidate->rules, 1, 0) - at_0);
  if (winner(s)) e->needed -= winner(s)->candidate->on_sample.tie_gain;
  if (!pick_warm_starts(s, e) && depth == GK_WARM_STARTS_ONLY) return;
  e->started_from = s->round;
  s->active[s->active_count++] = e;
}

/* Later candidates tend to be larger, so they go first. */
static gmmkl_status search_entry(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  family_search *s = shared;
  entry *e = s->active[s->active_count - 1 - task];
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture merged;
  if (e->larger) {
    gmmkl_model model = gk_view(e->larger);
    gk_reduction reduction;
    GK_TRY(gk_reduction_new(ctx, &model, &reduction));
    GK_TRY(gk_merge_down(ctx, &reduction, k_of(e)));
    model = gk_view(&reduction.m);
    GK_TRY(gk_prepare(ctx, &model, &merged));
    if (merged.k == k_of(e)) e->warm_starts[e->effort.warm_start_count++] = &merged;
  }
  GK_TRY(gk_search_candidate(ctx, s->driver, e->candidate, e->effort));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status run_round(gmmkl_context *ctx, family_search *s) {
  for (size_t i = 0; i < s->active_count; i++) {
    entry *e = s->active[i];
    const bool diagonal = gk_stored_diagonal(e->candidate->rules.family);
    if (has_fit(e)) continue;
    GK_TRY(gk_mixture_new(ctx, k_of(e), s->driver->totals.d, diagonal, &e->snapshot));
    GK_TRY(gk_mixture_new(ctx, k_of(e), s->driver->totals.d, diagonal, &e->candidate->start));
  }
  /* A lone candidate leaves the threads to its starts. */
  GK_TRY(s->active_count == 1
             ? search_entry(ctx, 0, 0, s)
             : gk_parallel(ctx, "Candidate fits", s->active_count, search_entry, s));
  s->round++;
  for (; s->active_count > 0; s->active_count--) {
    entry *e = s->active[s->active_count - 1];
    if (!has_fit(e) || !gk_same_maximum(&e->snapshot, &e->candidate->start))
      e->fitted_in = s->round;
    gk_mixture_copy(&e->snapshot, &e->candidate->start);
  }
  gk_set_tie_penalties(s->driver);
  return GMMKL_OK;
}

/* One full covariance for all, a diagonal one for each, or a single Gaussian. */
static bool is_cheap(const entry *e) {
  const gk_family *family = e->candidate->rules.family;
  if (k_of(e) == 1) return true;
  return family->shared ? family->shape == GK_FULL && !gk_has_factors(family)
                        : family->separate && family->shape == GK_DIAGONAL;
}

/* The most that `inner` can have if `outer` contains it. Parameters that are of no use still gain
 * half a chi-square (Wilks), and three standard deviations are taken off its mean. */
static double loglik_within(const family_search *s, const entry *outer, const entry *inner) {
  const double half = fmax(0, parameters_of(s, outer) - parameters_of(s, inner)) / 2;
  return outer->loglik - fmax(0, half - 3 * sqrt(half)) / s->driver->sample.total;
}

/* A family is less likely than one that contains it. That may have a poor maximum, so where the
 * best fit contains the family too, half of that one's lead is added. And a further component gains
 * no more than the last one did, unless it finds a new cluster, which every cheap family then
 * shows. Below the best fit that holds only for the `leader`, whose maxima are likely the best. */
static double optimistic_loglik(const family_search *s, const entry *e, const gk_family *leader) {
  const size_t k = k_of(e);
  const entry *best = best_after(s, k, -INFINITY);
  const bool below_best = best && contains(s, best, e, k);
  double bound = below_best ? loglik_within(s, best, e) : INFINITY;
  for (const entry *other = e; other-- > s->entries && k_of(other) == k;) {
    if (!contains(s, other, e, k)) continue;
    if (!below_best)
      bound = fmin(bound, loglik_within(s, other, e));
    else if (has_fit(other) && !contains(s, other, best, k))
      bound = fmin(bound, (loglik_within(s, other, e) + best->loglik) / 2);
  }
  const bool leads = e->candidate->rules.family == leader;
  if (!e->smaller || !best || (below_best && !leads)) return bound;
  const double gain = fmax(e->smaller->gain, best->gain);
  return fmin(bound, e->smaller->loglik + (double)(k - k_of(e->smaller)) * gain);
}

static void set_loglik(entry *e, double loglik) {
  e->loglik = loglik;
  e->gain = e->smaller && isfinite(e->smaller->loglik)
                ? fmax(0, loglik - e->smaller->loglik) / (double)(k_of(e) - k_of(e->smaller))
                : INFINITY;
}

static void update_estimates(family_search *s) {
  const gk_family *leader = winner(s) ? winner(s)->candidate->rules.family : NULL;
  const double best = best_value(s);
  for (entry *e = s->entries; e < s->end; e++)
    if (has_fit(e)) set_loglik(e, e->candidate->on_sample.per_row.loglik);
  for (entry *e = s->entries; e < s->end; e++) {
    if (!has_fit(e) && e->smaller && k_of(e->smaller) > 1)
      e->candidate->rules.factors = e->smaller->candidate->rules.factors;
    set_loglik(e, has_fit(e) ? e->candidate->on_sample.per_row.loglik
                             : optimistic_loglik(s, e, leader));
    e->promising = !has_fit(e) && gk_criterion_at(s->driver, &e->candidate->rules, e->loglik, 0) <=
                                      best + margin_of(s, e);
  }
}

/* A candidate waits for the freer families, and for its own at a smaller k. */
static bool must_wait(const family_search *s, const entry *e) {
  for (const entry *other = s->entries; other < s->end; other++)
    if (other->promising && other != e && contains(s, other, e, 2) &&
        (other < e || !contains(s, e, other, 2)))
      return true;
  return false;
}

/* The freest family gets some moves too, since starts alone miss point masses. */
static void schedule_promising(family_search *s) {
  update_estimates(s);
  for (entry *e = s->entries; e < s->end; e++) {
    if (!e->promising || must_wait(s, e)) continue;
    const bool freest = (e == s->entries || k_of(e - 1) < k_of(e)) && !e->candidate->rules.factors;
    schedule(s, e, freest ? GK_QUICK_SEARCH : GK_FEW_STARTS);
    if (e->effort.starts != 1) e->effort.starts = 2;
  }
}

static gmmkl_status fit_promising(gmmkl_context *ctx, family_search *s) {
  for (schedule_promising(s); s->active_count > 0; schedule_promising(s)) GK_TRY(run_round(ctx, s));
  return GMMKL_OK;
}

/* A poor maximum makes an estimate too low, so none stands in the way of the winner's neighbours.
 */
static gmmkl_status share_solutions(gmmkl_context *ctx, family_search *s) {
  for (size_t round = 0; round < s->driver->plan->largest.k; round++) {
    GK_TRY(fit_promising(ctx, s));
    const entry *best = winner(s);
    for (entry *e = s->entries; e < s->end; e++) {
      const bool neighbour = e->smaller == best || best->smaller == e;
      const bool within = k_of(e) == k_of(best) && contains(s, best, e, k_of(e));
      if (neighbour || (has_fit(e) && within) ||
          value_of(s, e) < value_of(s, best) + 2 * margin_of(s, e))
        schedule(s, e, has_fit(e) ? GK_WARM_STARTS_ONLY : GK_FEW_STARTS);
    }
    if (s->active_count == 0) break;
    GK_TRY(run_round(ctx, s));
  }
  return GMMKL_OK;
}

/* The one that would be best if a search gained half its margin, and has had none, or is an unsure
 * winner. */
static entry *next_to_search(const family_search *s) {
  const gk_rows *rows = &s->driver->search_rows.sample->rows;
  entry *next = NULL;
  double least = INFINITY;
  const double best = best_value(s);
  for (entry *e = s->entries; e < s->end; e++) {
    const double value = value_of(s, e), optimistic = value - margin_of(s, e) / 2;
    const bool unsure = value == best && e->candidate->starts_at_best <= 1 &&
                        e->searches < PATIENCE && gk_cheapness(rows, &e->candidate->rules) > 10;
    if (k_of(e) == 1 || (e->searches > 0 && !unsure)) continue;
    if (value > best + margin_of(s, e) || optimistic >= least) continue;
    least = optimistic;
    next = e;
  }
  return next;
}

/* A search makes a needless component gain up to three times what its parameters would by chance.
 * On a sample that can pass for a lead, so all the rows must decide. */
static bool may_yet_win(const family_search *s, const entry *e) {
  if (!has_fit(e)) return false;
  const double extra = parameters_of(s, winner(s)) - parameters_of(s, e);
  return value_of(s, e) - best_value(s) <=
         fmax(e->searches > 0 ? margin_of(s, e) : 2, 2 * extra * (magnification(s) - 1));
}

static gmmkl_status list_entries(gmmkl_context *ctx, gk_candidate *candidates, size_t count,
                                 family_search *s) {
  s->entries = s->end = GK_NEW(ctx, entry, count);
  s->active = GK_NEW(ctx, entry *, count);
  GK_TRY(ctx->status);
  for (gk_candidate *added = candidates; added < candidates + count; added++) {
    if (added->state != GK_FITTED) continue;
    entry *e = s->end++;
    for (; e > s->entries && k_of(e - 1) >= added->rules.k; e--) e->candidate = e[-1].candidate;
    e->candidate = added;
  }
  for (entry *e = s->entries; e < s->end; e++)
    for (const entry *other = s->entries; k_of(other) < k_of(e); other++)
      if (contains(s, other, e, k_of(other)) && contains(s, e, other, k_of(other)))
        e->smaller = other;
  return GMMKL_OK;
}

gmmkl_status gk_search_families(gmmkl_context *ctx, gk_driver *driver, size_t first,
                                const gk_mixture *given) {
  family_search s = {driver, .given = given};
  GK_TRY(list_entries(ctx, s.driver->candidates + first, s.driver->plan->count - first, &s));
  for (entry *e = s.entries; e < s.end; e++)
    if (is_cheap(e)) schedule(&s, e, GK_FEW_STARTS);
  GK_TRY(run_round(ctx, &s));
  GK_TRY(share_solutions(ctx, &s));
  for (size_t searched = 0; searched < MOST_SEARCHES && next_to_search(&s); searched++) {
    entry *e = next_to_search(&s);
    const double before = value_of(&s, e);
    schedule(&s, e, e->searches == 0 ? GK_QUICK_SEARCH : GK_WHOLE_SEARCH);
    GK_TRY(run_round(ctx, &s));
    e->searches = value_of(&s, e) < before - 0.1 ? 1 : e->searches + 1;
    GK_TRY(share_solutions(ctx, &s));
  }
  for (entry *e = s.entries; e < s.end; e++)
    if (!may_yet_win(&s, e)) e->candidate->state = has_fit(e) ? GK_BEHIND : GK_RULED_OUT;
  return GMMKL_OK;
}
