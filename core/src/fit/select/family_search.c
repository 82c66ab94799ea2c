/* The freest families go first, with a short search. A family is no likelier than one that
 * contains it, which rules many out unseen. The others start from the best fits of their k too, and
 * of the next k. Then the best get the whole search, and the rest start again from what that
 * found. */
#include "fit/select/family_search.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/select/factor_count.h"
#include "fit/select/ranking.h"
#include "model/reduce/runnalls.h"

enum { MOST_WARM_STARTS = 3, MOST_SERIAL = 2, MOST_SEARCHED = 6, MOST_REPEATS = 12, PATIENCE = 3 };

typedef struct {
  gk_candidate *candidate;
  double upper_bound; /* of the log-likelihood per row */
  bool due, searched;
  size_t fitted_in;    /* the round that last changed its fit */
  size_t started_from; /* the last round whose fits it has started from */
  gk_effort effort;
  const gk_mixture *warm_starts[MOST_WARM_STARTS + 2];
  const gk_mixture *larger; /* a fit with one component more, to merge into a warm start; or NULL */
  gk_mixture snapshot;      /* its fit as the round began, for others to start from */
} entry;

typedef struct {
  gk_fit_setup *setup;
  size_t count, round;
  entry *entries;
  entry **active;
  size_t active_count;
} family_search;

static bool has_fit(const entry *s) { return s->fitted_in > 0; }

static double value_of(const family_search *p, const entry *s) {
  return has_fit(s) ? gk_expected_criterion(p->setup->driver, s->candidate) : INFINITY;
}

static double best_value(const family_search *p) {
  double best = INFINITY;
  for (const entry *s = p->entries; s < p->entries + p->count; s++)
    best = fmin(best, value_of(p, s));
  return best;
}

/* What the whole search may still take off the criterion after a short search. A sample's noise is
 * magnified to the size of the data. */
static double margin_of(const family_search *p, const entry *s) {
  const gk_driver *driver = p->setup->driver;
  const double magnified =
      p->setup->whole ? 1 : gk_totals_size(&driver->totals) / p->setup->sample->total;
  return fmax(magnified, 1) * 0.5 * gk_free_parameters(&s->candidate->rules, driver->totals.d);
}

/* The best fit of k components that is worse than `passed`, or NULL. */
static const entry *best_after(const family_search *p, size_t k, double passed) {
  const entry *best = NULL;
  for (const entry *s = p->entries; s < p->entries + p->count; s++)
    if (s->snapshot.k == k && value_of(p, s) > passed &&
        value_of(p, s) < (best ? value_of(p, best) : INFINITY))
      best = s;
  return best;
}

/* The best fits that are new to it, and its own. False if none is new. */
static bool pick_warm_starts(const family_search *p, entry *s) {
  const size_t k = s->candidate->rules.k;
  size_t count = 0;
  const entry *next = best_after(p, k, -INFINITY), *larger = best_after(p, k + 1, -INFINITY);
  for (size_t rank = 0; next && rank < MOST_WARM_STARTS;
       rank++, next = best_after(p, k, value_of(p, next)))
    if (next != s && next->fitted_in > s->started_from) s->warm_starts[count++] = &next->snapshot;
  s->larger = larger && larger->fitted_in > s->started_from ? &larger->snapshot : NULL;
  const bool any = k > 1 && (count > 0 || s->larger);
  if (has_fit(s)) s->warm_starts[count++] = &s->snapshot;
  s->effort.warm_starts = s->warm_starts;
  s->effort.warm_start_count = count;
  return any;
}

static void schedule(family_search *p, entry *s, gk_depth depth) {
  const gk_driver *driver = p->setup->driver;
  s->effort = gk_effort_of(
      driver->plan, gk_child_seed(gk_child_seed(driver->seed, p->round), (size_t)(s - p->entries)));
  if (depth != GK_WHOLE_SEARCH) s->effort.depth = depth;
  /* A second search gains more by moves from its fit than by new starts. */
  if (s->searched && s->effort.starts == 0) s->effort.starts = 8;
  if (!pick_warm_starts(p, s) && depth == GK_WARM_STARTS_ONLY) return;
  s->started_from = p->round;
  s->searched = s->searched || depth == GK_WHOLE_SEARCH;
  p->active[p->active_count++] = s;
}

/* Later candidates tend to be larger, so they go first. */
static gmmkl_status search_entry(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  family_search *p = shared;
  entry *s = p->active[p->active_count - 1 - task];
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture merged;
  if (s->larger) {
    gmmkl_model model = gk_view(s->larger);
    gk_reduction reduction;
    GK_TRY(gk_reduction_new(ctx, &model, &reduction));
    GK_TRY(gk_merge_down(ctx, &reduction, s->snapshot.k));
    model = gk_view(&reduction.m);
    GK_TRY(gk_prepare(ctx, &model, &merged));
    if (merged.k == s->snapshot.k) s->warm_starts[s->effort.warm_start_count++] = &merged;
  }
  GK_TRY(gk_search_candidate(ctx, p->setup, s->candidate, s->effort));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status run_round(gmmkl_context *ctx, family_search *p) {
  for (size_t i = 0; i < p->active_count; i++) {
    entry *s = p->active[i];
    const gk_rules *rules = &s->candidate->rules;
    if (has_fit(s)) continue;
    const size_t d = p->setup->driver->totals.d;
    GK_TRY(gk_mixture_new(ctx, rules->k, d, gk_stored_diagonal(rules->family), &s->snapshot));
    GK_TRY(gk_mixture_new(ctx, rules->k, d, s->snapshot.diagonal, &s->candidate->start));
  }
  if (p->active_count > MOST_SERIAL)
    GK_TRY(gk_parallel(ctx, "Candidate fits", p->active_count, search_entry, p));
  else
    for (size_t task = 0; task < p->active_count; task++) GK_TRY(search_entry(ctx, task, 0, p));
  p->round++;
  for (; p->active_count > 0; p->active_count--) {
    entry *s = p->active[p->active_count - 1];
    if (!has_fit(s) || !gk_same_maximum(&s->snapshot, &s->candidate->start))
      s->fitted_in = p->round;
    gk_mixture_copy(&s->snapshot, &s->candidate->start);
    s->upper_bound = s->candidate->on_sample.loglik;
  }
  gk_set_tie_penalties(p->setup->driver);
  return GMMKL_OK;
}

/* Takes its upper bound from the families that contain it. False while one of those is still due.
 */
static bool is_ready(const family_search *p, entry *s) {
  const gk_rules *inner = &s->candidate->rules;
  for (const entry *other = s + 1; other < p->entries + p->count; other++) {
    const gk_rules *outer = &other->candidate->rules;
    if (outer->k != inner->k ||
        !gk_family_contains(outer->family, inner->family, inner->k, p->setup->driver->totals.d))
      continue;
    if (other->due) return false;
    s->upper_bound = fmin(s->upper_bound, other->upper_bound);
  }
  return true;
}

/* Fits those that have no fit, unless an upper bound rules them out. The freest family gets some
 * moves too, since starts alone miss point masses. */
static gmmkl_status descend_families(gmmkl_context *ctx, family_search *p) {
  for (entry *s = p->entries; s < p->entries + p->count; s++) {
    if (s->candidate->state == GK_RULED_OUT) s->candidate->state = GK_FITTED;
    s->due = s->candidate->state == GK_FITTED && !has_fit(s);
    if (s->due) s->upper_bound = INFINITY;
  }
  for (bool any = true; any;) {
    const double best = best_value(p);
    any = false;
    for (entry *s = p->entries; s < p->entries + p->count; s++) {
      if (!s->due || !is_ready(p, s)) continue;
      any = true;
      s->due = false;
      if (gk_criterion_at(p->setup->driver, s->candidate, s->upper_bound, 0) >
          best + margin_of(p, s))
        s->candidate->state = GK_RULED_OUT;
      else
        schedule(p, s, s->upper_bound == INFINITY ? GK_QUICK_SEARCH : GK_FEW_STARTS);
    }
    GK_TRY(run_round(ctx, p));
  }
  return GMMKL_OK;
}

static entry *winner(const family_search *p) {
  entry *s = p->entries;
  const double best = best_value(p);
  while (s + 1 < p->entries + p->count && value_of(p, s) > best) s++;
  return s;
}

/* A poor maximum makes an upper bound too low, so none stands in the way of the winner's
 * neighbours. */
static gmmkl_status share_solutions(gmmkl_context *ctx, family_search *p) {
  bool changed = true;
  for (size_t round = 0; changed && round < p->setup->driver->plan->largest.k; round++) {
    const entry *before = winner(p);
    const gk_rules *best = &before->candidate->rules;
    for (entry *s = p->entries; s < p->entries + p->count; s++) {
      const gk_rules *own = &s->candidate->rules;
      if (s->candidate->state == GK_RULED_OUT && own->family == best->family &&
          (own->k + 1 == best->k || own->k == best->k + 1)) {
        s->candidate->state = GK_FITTED;
        schedule(p, s, GK_FEW_STARTS);
      } else if (value_of(p, s) < value_of(p, before) + 2 * margin_of(p, s) ||
                 s == best_after(p, own->k, -INFINITY)) {
        schedule(p, s, GK_WARM_STARTS_ONLY);
      }
    }
    GK_TRY(run_round(ctx, p));
    changed = winner(p) != before;
    for (const entry *s = p->entries; s < p->entries + p->count; s++)
      changed =
          changed || (s->fitted_in == p->round && s == best_after(p, s->snapshot.k, -INFINITY));
  }
  return descend_families(ctx, p);
}

/* The one that has had no whole search, and would come out best if that gained half its margin. */
static entry *next_to_search(const family_search *p) {
  entry *next = NULL;
  double least = INFINITY;
  const double best = best_value(p);
  for (entry *s = p->entries; s < p->entries + p->count; s++) {
    const double value = value_of(p, s), optimistic = value - margin_of(p, s) / 2;
    if (s->searched || value > best + margin_of(p, s) || optimistic >= least) continue;
    least = optimistic;
    next = s;
  }
  return next;
}

/* The best candidate, if hardly a start has met its maximum, and the rows are few enough to look
 * again. */
static entry *unsure_winner(const family_search *p) {
  entry *s = winner(p);
  const gk_search_rows *search_rows = &p->setup->search_rows;
  return s->snapshot.k > 1 && s->candidate->starts.at_best <= 1 &&
                 search_rows->subsample == search_rows->sample
             ? s
             : NULL;
}

static gmmkl_status search_whole(gmmkl_context *ctx, family_search *p, entry *s) {
  schedule(p, s, GK_WHOLE_SEARCH);
  GK_TRY(run_round(ctx, p));
  return share_solutions(ctx, p);
}

gmmkl_status gk_search_families(gmmkl_context *ctx, gk_fit_setup *setup) {
  gk_driver *driver = setup->driver;
  family_search p = {setup, driver->plan->count,
                     .entries = GK_NEW(ctx, entry, driver->plan->count)};
  p.active = GK_NEW(ctx, entry *, p.count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < p.count; i++) p.entries[i].candidate = driver->candidates + i;
  GK_TRY(descend_families(ctx, &p));
  GK_TRY(share_solutions(ctx, &p));
  for (size_t searched = 0; searched < MOST_SEARCHED && next_to_search(&p); searched++) {
    GK_TRY(search_whole(ctx, &p, next_to_search(&p)));
  }
  for (size_t repeat = 0, failures = 0;
       repeat < MOST_REPEATS && failures < PATIENCE && unsure_winner(&p); repeat++) {
    const double before = best_value(&p);
    GK_TRY(search_whole(ctx, &p, unsure_winner(&p)));
    failures = best_value(&p) < before - 0.1 ? 0 : failures + 1;
  }
  const double best = best_value(&p);
  for (entry *s = p.entries; s < p.entries + p.count; s++)
    if (has_fit(s) && value_of(&p, s) > best + (s->searched ? margin_of(&p, s) : 2))
      s->candidate->state = GK_BEHIND;
  return GMMKL_OK;
}
