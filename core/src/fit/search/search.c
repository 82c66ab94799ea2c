/* Many starts run briefly on the subsample. The best few go on, on the whole sample. Then rounds of
 * split-and-merge moves try to beat the incumbent, until several in a row fail. */
#include "fit/search/search.h"

#include <math.h>

#include "base/memory.h"
#include "fit/search/moves.h"
#include "fit/search/regroup.h"

/* Starts are run in batches, so that memory does not grow with their number. */
enum { BATCH = 48, MOVES_PER_ROUND = 8, MOST_IMPROVED = 3, KEPT = 4, MOST_REGROUPINGS = 8 };

typedef struct {
  size_t starts, continued;
  size_t improved;             /* how many of those are improved by moves */
  size_t patience, most_moves; /* moves without a gain, and in all */
  bool one_warm_start;         /* the best after one step goes on alone */
} budget;

typedef struct {
  const gk_search_rows *search_rows;
  const gk_rules *rules;
  gk_effort effort;
  budget budget;
  gk_solution *solutions; /* the incumbents, best first, and then room for a batch */
  size_t incumbents;
  gk_maxima *found; /* with room for one more than are kept */
  const gk_moves *moves;
  size_t first; /* the number of the batch's first start or move */
  uint64_t seed;
} search;

double gk_cheapness(const gk_rows *rows, const gk_rules *rules) {
  /* An incomplete row costs about five complete ones. */
  return 1e7 / (double)(5 * rows->data.rows - 4 * rows->complete) /
         gk_row_cost(rules->k, rows->data.d, gk_stored_diagonal(rules->family));
}

/* The full effort while passes are cheap. Beyond that, a few components keep at least a quarter of
 * it, and many do not. */
static double share_of_effort(size_t k, double cheapness) {
  return fmax(0.25, fmin(1, sqrt(cheapness))) * fmin(1, fmax(cheapness, 8 / (double)k));
}

static budget plan_budget(const search *s) {
  const size_t k = s->rules->k;
  if (k == 1) return (budget){.starts = 1, .continued = 1, .improved = 1};
  const bool quick = s->effort.depth == GK_QUICK_SEARCH;
  const double cheapness = gk_cheapness(&s->search_rows->sample->rows, s->rules);
  const double share = fmin(quick ? 1.0 / 6 : 1, share_of_effort(k, cheapness));
  const size_t starts = gk_max(1, (size_t)(share * BATCH)), patience = (size_t)(share * 32);
  const bool one_run = starts == 1 && s->effort.warm_start_count > 0 && !s->effort.starts;
  if (s->effort.depth == GK_WARM_STARTS_ONLY || (s->effort.depth == GK_FEW_STARTS && one_run))
    return (budget){.improved = 1, .one_warm_start = one_run};
  if (s->effort.depth == GK_FEW_STARTS)
    return (budget){.starts = gk_min(2, starts), .continued = 1, .improved = 1};
  const bool moves = s->effort.starts != 1 && 2 * patience >= MOVES_PER_ROUND;
  const size_t most_moves = gk_min(3 * patience + 2 * k, 1 + (size_t)(2000 * cheapness));
  return (budget){.starts = s->effort.starts ? s->effort.starts : starts,
                  .continued = 1 + (size_t)(share * 6),
                  .improved = quick ? 1 : gk_min(MOST_IMPROVED, 1 + (size_t)(cheapness / 5)),
                  .patience = patience,
                  .most_moves = moves ? most_moves : 0};
}

/* A brief look needs its criterion only to a tenth. The maxima of a large mixture lie far apart, so
 * the slower its passes, the sooner a run ends. */
static gk_short_runs runs_on(const search *s, const gk_sample *sample) {
  gk_stopping stopping = gk_loosely(s->effort.stopping);
  if (s->effort.depth >= GK_FEW_STARTS)
    stopping.tol = fmax(stopping.tol, 0.05 / s->search_rows->sample->total);
  if (s->rules->k >= GK_MANY_COMPONENTS)
    stopping.tol = fmax(stopping.tol,
                        fmin(1e-3, 1e-6 / gk_cheapness(&s->search_rows->sample->rows, s->rules)));
  return (gk_short_runs){.columns = s->search_rows->columns,
                         .rules = s->rules,
                         .sample = sample,
                         .stopping = stopping,
                         .source = s,
                         .needed = sample == s->search_rows->sample ? s->effort.needed : NULL};
}

/* Far enough to tell a good start from a bad one. */
static gk_short_runs briefly(gk_short_runs runs) {
  runs.stopping = (gk_stopping){fmax(1e-4, runs.stopping.tol), gk_min(16, runs.stopping.max_iter)};
  return runs;
}

static gmmkl_status seeded_start(gmmkl_context *ctx, const void *source, size_t index,
                                 gk_mixture *start) {
  const search *s = source;
  return gk_make_start(ctx, s->search_rows, s->rules, s->first + index, s->seed, start);
}

static gmmkl_status moved_start(gmmkl_context *ctx, const void *source, size_t index,
                                gk_mixture *start) {
  const search *s = source;
  return gk_make_move(ctx, s->moves, s->first + index, s->seed, start);
}

static void copy_solution(gk_solution *to, const gk_solution *from) {
  gk_mixture own = to->mixture;
  gk_mixture_copy(&own, &from->mixture);
  *to = *from;
  to->mixture = own;
}

/* Makes short runs on the sample, and keeps the best maxima met so far. */
static gmmkl_status run_and_keep(gmmkl_context *ctx, search *s, const gk_short_runs *runs,
                                 gk_solution *solutions, size_t *count) {
  gk_maxima *found = s->found;
  GK_TRY(gk_make_short_runs(ctx, runs, solutions, count, &found->rows_passed));
  for (size_t i = 0; i < gk_min(*count, KEPT); i++) {
    gk_solution *added = &found->each[found->count++];
    copy_solution(added, &solutions[i]);
    /* An incumbent from an earlier batch comes again with the starts that it had. */
    for (gk_solution *kept = found->each; added->starts > 0 && kept < added; kept++)
      if (gk_same_maximum(&kept->mixture, &added->mixture)) kept->starts = 0;
    gk_rank_solutions(found->each, &found->count);
    found->count = gk_min(found->count, KEPT);
  }
  return GMMKL_OK;
}

static gmmkl_status regroup(gmmkl_context *ctx, search *s, gk_solution *solution) {
  const gk_short_runs runs = briefly(runs_on(s, s->search_rows->sample));
  const gk_mark mark = gk_mark_now(ctx);
  const gk_mixture *m = &solution->mixture;
  gk_solution changed = {.starts = solution->starts};
  size_t one = 1, changes = 0;
  GK_TRY(gk_mixture_new(ctx, m->k, m->d, m->diagonal, &changed.mixture));
  if (runs.sample != s->search_rows->subsample)
    GK_TRY(gk_make_short_runs(ctx, &runs, solution, &one, &s->found->rows_passed));
  for (size_t round = 0; round < MOST_REGROUPINGS; round++) {
    const gk_regrouping how = {runs.sample, runs.columns, s->rules,
                               .seed = gk_child_seed(~s->seed, round)};
    GK_TRY(gk_regroup(ctx, &how, m, &changed.mixture, &changes));
    if (changes == 0) break;
    GK_TRY(gk_make_short_runs(ctx, &runs, &changed, &one, &s->found->rows_passed));
    if (!(changed.per_row.score > solution->per_row.score + runs.stopping.tol)) break;
    copy_solution(solution, &changed);
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status take_warm_starts(gmmkl_context *ctx, search *s) {
  for (; s->incumbents < s->effort.warm_start_count; s->incumbents++) {
    gk_mixture *start = &s->solutions[s->incumbents].mixture;
    gk_mixture warm_start;
    GK_TRY(
        gk_with_storage(ctx, s->effort.warm_starts[s->incumbents], start->diagonal, &warm_start));
    gk_mixture_copy(start, &warm_start);
  }
  if (!s->budget.one_warm_start || s->incumbents == 1) return GMMKL_OK;
  gk_short_runs one_step = runs_on(s, s->search_rows->sample);
  one_step.stopping.max_iter = 1;
  GK_TRY(gk_make_short_runs(ctx, &one_step, s->solutions, &s->incumbents, &s->found->rows_passed));
  s->incumbents = 1;
  return GMMKL_OK;
}

/* The best so far are kept through the next batch. The warm starts are the first incumbents. */
static gmmkl_status run_starts(gmmkl_context *ctx, search *s) {
  gk_short_runs batch = briefly(runs_on(s, s->search_rows->subsample));
  const gk_short_runs final = runs_on(s, s->search_rows->sample);
  batch.starter = seeded_start;
  GK_TRY(take_warm_starts(ctx, s));
  do {
    size_t count = gk_min(BATCH, s->budget.starts - s->first);
    for (size_t i = 0; i < count; i++) s->solutions[s->incumbents + i].starts = 1;
    gk_report(ctx, "k = %zu: %zu of %zu starts tried", s->rules->k, s->first, s->budget.starts);
    if (count > 0)
      GK_TRY(gk_make_short_runs(ctx, &batch, s->solutions + s->incumbents, &count,
                                &s->found->rows_passed));
    if (count > 0 && s->rules->k >= GK_MANY_COMPONENTS)
      GK_TRY(regroup(ctx, s, s->solutions + s->incumbents));
    count = s->incumbents + gk_min(count, s->budget.continued);
    GK_TRY(run_and_keep(ctx, s, &final, s->solutions, &count));
    s->incumbents = gk_min(count, s->budget.improved);
  } while ((s->first += BATCH) < s->budget.starts);
  return GMMKL_OK;
}

static gmmkl_status improve_by_moves(gmmkl_context *ctx, search *s, gk_solution *incumbent) {
  gk_short_runs round = runs_on(s, s->search_rows->sample);
  gk_solution *proposals = s->solutions + s->incumbents;
  round.starter = moved_start;
  round.incumbent = incumbent;
  const gk_mark mark = gk_mark_now(ctx);
  s->first = 0;
  for (size_t made = 0; made < s->budget.most_moves && s->first < s->budget.patience;
       made += MOVES_PER_ROUND) {
    if (s->first == 0) {
      gk_moves *moves = NULL;
      gk_release(ctx, mark);
      GK_TRY(gk_moves_new(ctx, s->search_rows, s->rules, &incumbent->mixture, &moves));
      s->moves = moves;
      s->seed = gk_child_seed(s->seed, made);
    }
    size_t count = MOVES_PER_ROUND;
    for (size_t i = 0; i < count; i++) proposals[i].starts = 0;
    gk_report(ctx, "k = %zu: %zu split-and-merge moves tried", s->rules->k, made);
    GK_TRY(run_and_keep(ctx, s, &round, proposals, &count));
    s->first += MOVES_PER_ROUND;
    const double gain = proposals->per_row.score - incumbent->per_row.score;
    if (gain < fmax(1e-7, s->effort.stopping.tol) ||
        (gain < 1e-4 && gk_same_maximum(&incumbent->mixture, &proposals->mixture)))
      continue;
    copy_solution(incumbent, proposals);
    s->first = 0;
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* A maximum that few starts found is a sign of more and higher ones, beyond the reach of its moves.
 */
static gmmkl_status run_moves(gmmkl_context *ctx, search *s) {
  size_t improved = 0;
  do {
    GK_TRY(improve_by_moves(ctx, s, &s->solutions[improved++]));
  } while (improved < s->incumbents && 4 * s->solutions->starts < s->budget.starts);
  return GMMKL_OK;
}

static gmmkl_status new_solutions(gmmkl_context *ctx, const search *s, size_t count,
                                  gk_solution **solutions) {
  *solutions = GK_NEW(ctx, gk_solution, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++)
    GK_TRY(gk_mixture_new(ctx, s->rules->k, s->search_rows->columns->d,
                          gk_stored_diagonal(s->rules->family), &(*solutions)[i].mixture));
  return ctx->status;
}

gmmkl_status gk_find_maxima(gmmkl_context *ctx, const gk_search_rows *search_rows,
                            const gk_rules *rules, gk_effort effort, gk_maxima *found) {
  search s = {search_rows, rules, effort, .found = found, .seed = effort.seed};
  s.budget = plan_budget(&s);
  *found =
      (gk_maxima){.starts = s.budget.starts, .stopping = runs_on(&s, search_rows->sample).stopping};
  GK_TRY(
      new_solutions(ctx, &s, rules->k > 1 ? KEPT + 1 : 2 + effort.warm_start_count, &found->each));
  const gk_mark mark = gk_mark_now(ctx);
  const size_t at_once =
      gk_max(gk_min(s.budget.starts, BATCH), s.budget.most_moves ? MOVES_PER_ROUND : 0);
  GK_TRY(new_solutions(ctx, &s, gk_max(s.budget.improved, effort.warm_start_count) + at_once,
                       &s.solutions));
  GK_TRY(run_starts(ctx, &s));
  GK_TRY(run_moves(ctx, &s));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
