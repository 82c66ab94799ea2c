/* The freest families go first, with a short search. A family is no likelier than one that
 * contains it, which rules many out unseen. The others start from the best fits of their k too, and
 * of the next k. Then the leaders get the whole search, and the rest start again from what that
 * found. */
#include "fit/select/family_search.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/select/ranking.h"
#include "model/reduce/runnalls.h"

enum { MOST_HINTS = 3, LEADERS = 2, MOST_SEARCHED = 6, MOST_REPEATS = 12, PATIENCE = 3 };

typedef struct {
  gk_candidate *candidate;
  double ceiling; /* of the log-likelihood per row */
  bool due, searched;
  size_t fitted_in; /* the round that last changed its fit */
  size_t hinted_to; /* the last round whose fits it has started from */
  gk_effort effort;
  const gk_mixture *hints[MOST_HINTS + 2];
  const gk_mixture *larger; /* a fit with one component more, to merge into a hint; or NULL */
  gk_mixture published;     /* its fit as the round began, for others to start from */
} scout;

typedef struct {
  const gk_stage *stage;
  size_t count, round;
  scout *scouts;
  scout **active;
  size_t active_count;
} party;

static bool has_fit(const scout *s) { return s->fitted_in > 0; }

static double value_of(const party *p, const scout *s) {
  return has_fit(s) ? gk_expected_criterion(p->stage->driver, s->candidate) : INFINITY;
}

static double best_value(const party *p) {
  double best = INFINITY;
  for (const scout *s = p->scouts; s < p->scouts + p->count; s++) best = fmin(best, value_of(p, s));
  return best;
}

/* What the whole search may still take off a scouted criterion. A sample's noise is magnified to
 * the size of the data. */
static double margin_of(const party *p, const scout *s) {
  const gk_driver *driver = p->stage->driver;
  const double magnified =
      p->stage->whole ? 1 : gk_totals_size(&driver->totals) / p->stage->sample->total;
  return fmax(magnified, 1) * 0.5 * gk_free_parameters(&s->candidate->rules, driver->totals.d);
}

/* The best fit of k components that is worse than `passed`, or NULL. */
static const scout *best_after(const party *p, size_t k, double passed) {
  const scout *best = NULL;
  for (const scout *s = p->scouts; s < p->scouts + p->count; s++)
    if (s->published.k == k && value_of(p, s) > passed &&
        value_of(p, s) < (best ? value_of(p, best) : INFINITY))
      best = s;
  return best;
}

/* The best fits that are new to it, and its own. False if none is new. */
static bool pick_hints(const party *p, scout *s) {
  const size_t k = s->candidate->rules.k;
  size_t count = 0;
  const scout *next = best_after(p, k, -INFINITY), *larger = best_after(p, k + 1, -INFINITY);
  for (size_t rank = 0; next && rank < MOST_HINTS;
       rank++, next = best_after(p, k, value_of(p, next)))
    if (next != s && next->fitted_in > s->hinted_to) s->hints[count++] = &next->published;
  s->larger = larger && larger->fitted_in > s->hinted_to ? &larger->published : NULL;
  const bool any = k > 1 && (count > 0 || s->larger);
  if (has_fit(s)) s->hints[count++] = &s->published;
  s->effort.hints = s->hints;
  s->effort.hint_count = count;
  return any;
}

static void enlist(party *p, scout *s, gk_depth depth) {
  const gk_driver *driver = p->stage->driver;
  s->effort = gk_effort_of(
      driver->plan, gk_child_seed(gk_child_seed(driver->seed, p->round), (size_t)(s - p->scouts)));
  if (depth != GK_WHOLE_SEARCH) s->effort.depth = depth;
  /* A second search gains more by moves from its fit than by new starts. */
  if (s->searched && s->effort.starts == 0) s->effort.starts = 8;
  if (!pick_hints(p, s) && depth == GK_HINTS_ONLY) return;
  s->hinted_to = p->round;
  s->searched = s->searched || depth == GK_WHOLE_SEARCH;
  p->active[p->active_count++] = s;
}

/* Later candidates tend to be larger, so they go first. */
static gmmkl_status run_scout(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  const party *p = shared;
  scout *s = p->active[p->active_count - 1 - task];
  const gk_mark mark = gk_mark_now(ctx);
  gk_mixture merged;
  if (s->larger) {
    gmmkl_model model = gk_view(s->larger);
    gk_reduction reduction;
    GK_TRY(gk_reduction_new(ctx, &model, &reduction));
    GK_TRY(gk_merge_down(ctx, &reduction, s->published.k));
    model = gk_view(&reduction.m);
    GK_TRY(gk_prepare(ctx, &model, &merged));
    if (merged.k == s->published.k) s->hints[s->effort.hint_count++] = &merged;
  }
  GK_TRY(gk_find_start(ctx, p->stage, s->candidate, s->effort));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status run_round(gmmkl_context *ctx, party *p) {
  for (size_t i = 0; i < p->active_count; i++) {
    scout *s = p->active[i];
    const gk_rules *rules = &s->candidate->rules;
    if (has_fit(s)) continue;
    const size_t d = p->stage->driver->totals.d;
    GK_TRY(gk_mixture_new(ctx, rules->k, d, gk_stored_diagonal(rules->family), &s->published));
    GK_TRY(gk_mixture_new(ctx, rules->k, d, s->published.diagonal, &s->candidate->start));
  }
  if (p->active_count > LEADERS)
    GK_TRY(gk_parallel(ctx, "Candidate fits", p->active_count, run_scout, p));
  else
    for (size_t task = 0; task < p->active_count; task++) GK_TRY(run_scout(ctx, task, 0, p));
  p->round++;
  for (; p->active_count > 0; p->active_count--) {
    scout *s = p->active[p->active_count - 1];
    if (!has_fit(s) || !gk_same_maximum(&s->published, &s->candidate->start))
      s->fitted_in = p->round;
    gk_mixture_copy(&s->published, &s->candidate->start);
    s->ceiling = s->candidate->prospect.loglik;
  }
  gk_set_handicaps(p->stage->driver);
  return GMMKL_OK;
}

/* Takes its ceiling from the families that contain it. False while one of those is still due. */
static bool is_ready(const party *p, scout *s) {
  const gk_rules *inner = &s->candidate->rules;
  for (const scout *other = s + 1; other < p->scouts + p->count; other++) {
    const gk_rules *outer = &other->candidate->rules;
    if (outer->k != inner->k ||
        !gk_family_contains(outer->family, inner->family, inner->k, p->stage->driver->totals.d))
      continue;
    if (other->due) return false;
    s->ceiling = fmin(s->ceiling, other->ceiling);
  }
  return true;
}

/* Fits those that have no fit, unless a ceiling rules them out. The freest family gets some moves
 * too, since starts alone miss point masses. */
static gmmkl_status descend_families(gmmkl_context *ctx, party *p) {
  for (scout *s = p->scouts; s < p->scouts + p->count; s++) {
    if (s->candidate->fate == GK_RULED_OUT) s->candidate->fate = GK_FITTED;
    s->due = s->candidate->fate == GK_FITTED && !has_fit(s);
    if (s->due) s->ceiling = INFINITY;
  }
  for (bool any = true; any;) {
    const double best = best_value(p);
    any = false;
    for (scout *s = p->scouts; s < p->scouts + p->count; s++) {
      if (!s->due || !is_ready(p, s)) continue;
      any = true;
      s->due = false;
      if (gk_criterion_at(p->stage->driver, s->candidate, s->ceiling, 0) > best + margin_of(p, s))
        s->candidate->fate = GK_RULED_OUT;
      else
        enlist(p, s, s->ceiling == INFINITY ? GK_HASTY_SEARCH : GK_FEW_STARTS);
    }
    GK_TRY(run_round(ctx, p));
  }
  return GMMKL_OK;
}

static scout *winner(const party *p) {
  scout *s = p->scouts;
  const double best = best_value(p);
  while (s + 1 < p->scouts + p->count && value_of(p, s) > best) s++;
  return s;
}

/* A poor maximum makes a ceiling too low, so none stands in the way of the winner's neighbours. */
static gmmkl_status share_finds(gmmkl_context *ctx, party *p) {
  bool changed = true;
  for (size_t round = 0; changed && round < p->stage->driver->plan->largest.k; round++) {
    const scout *before = winner(p);
    const gk_rules *best = &before->candidate->rules;
    for (scout *s = p->scouts; s < p->scouts + p->count; s++) {
      const gk_rules *own = &s->candidate->rules;
      if (s->candidate->fate == GK_RULED_OUT && own->family == best->family &&
          (own->k + 1 == best->k || own->k == best->k + 1)) {
        s->candidate->fate = GK_FITTED;
        enlist(p, s, GK_FEW_STARTS);
      } else if (value_of(p, s) < value_of(p, before) + 2 * margin_of(p, s) ||
                 s == best_after(p, own->k, -INFINITY)) {
        enlist(p, s, GK_HINTS_ONLY);
      }
    }
    GK_TRY(run_round(ctx, p));
    changed = winner(p) != before;
    for (const scout *s = p->scouts; s < p->scouts + p->count; s++)
      changed =
          changed || (s->fitted_in == p->round && s == best_after(p, s->published.k, -INFINITY));
  }
  return descend_families(ctx, p);
}

/* The one that has had no whole search, and would come out best if that gained half its margin. */
static scout *next_leader(const party *p) {
  scout *next = NULL;
  double least = INFINITY;
  const double best = best_value(p);
  for (scout *s = p->scouts; s < p->scouts + p->count; s++) {
    const double value = value_of(p, s), hope = value - margin_of(p, s) / 2;
    if (s->searched || value > best + margin_of(p, s) || hope >= least) continue;
    least = hope;
    next = s;
  }
  return next;
}

/* The leader, if hardly a start has met its maximum, and the rows are few enough to look again. */
static scout *unsure_winner(const party *p) {
  scout *s = winner(p);
  const gk_landscape *landscape = &p->stage->landscape;
  return s->published.k > 1 && s->candidate->starts.at_best <= 1 &&
                 landscape->screen == landscape->sample
             ? s
             : NULL;
}

static gmmkl_status search_whole(gmmkl_context *ctx, party *p, scout *s) {
  enlist(p, s, GK_WHOLE_SEARCH);
  GK_TRY(run_round(ctx, p));
  return share_finds(ctx, p);
}

gmmkl_status gk_scout(gmmkl_context *ctx, const gk_stage *stage) {
  gk_driver *driver = stage->driver;
  party p = {stage, driver->plan->count, .scouts = GK_NEW(ctx, scout, driver->plan->count)};
  p.active = GK_NEW(ctx, scout *, p.count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < p.count; i++) p.scouts[i].candidate = driver->candidates + i;
  GK_TRY(descend_families(ctx, &p));
  GK_TRY(share_finds(ctx, &p));
  for (size_t searched = 0; searched < MOST_SEARCHED && next_leader(&p); searched++) {
    GK_TRY(search_whole(ctx, &p, next_leader(&p)));
  }
  for (size_t repeat = 0, failures = 0;
       repeat < MOST_REPEATS && failures < PATIENCE && unsure_winner(&p); repeat++) {
    const double before = best_value(&p);
    GK_TRY(search_whole(ctx, &p, unsure_winner(&p)));
    failures = best_value(&p) < before - 0.1 ? 0 : failures + 1;
  }
  const double best = best_value(&p);
  for (const scout *s = p.scouts; s < p.scouts + p.count; s++)
    if (has_fit(s) && value_of(&p, s) > best + (s->searched ? margin_of(&p, s) : 2))
      s->candidate->fate = GK_OUTRUN;
  return GMMKL_OK;
}
