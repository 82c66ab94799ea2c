/* Many starts run briefly on the screen. The best few go on, on the whole sample. Then rounds of
 * split-and-merge moves try to beat the leader, until several in a row fail. */
#include "fit/search/search.h"

#include <math.h>

#include "base/memory.h"
#include "fit/search/moves.h"
#include "fit/search/regroup.h"

/* Starts are run in heats, so that memory does not grow with their number. */
enum { HEAT = 48, MOVES_PER_ROUND = 8, MOST_CLIMBS = 3, KEPT = 4 };

/* From this many components on, a start is seldom right everywhere, and regrouping does more than
 * further starts. */
enum { MANY_COMPONENTS = 12, MOST_REGROUPINGS = 8 };

typedef struct {
  size_t starts, finalists;
  size_t climbs;               /* finalists that are improved by moves */
  size_t patience, most_moves; /* moves without a gain, and in all */
  bool one_hint;               /* the best after one step goes on alone */
} budget;

typedef struct {
  const gk_landscape *landscape;
  const gk_rules *rules;
  gk_effort effort;
  budget budget;
  gk_runner *runners; /* the leaders, best first, and then room for a race */
  size_t leaders;
  gk_maxima *found; /* with room for one more than are kept */
  const gk_moves *moves;
  size_t first; /* the number of the race's first start or move */
  uint64_t seed;
} search;

/* How many passes over the sample fit into about a millisecond. */
static double cheapness_of(const search *s) {
  const gk_rows *sample = &s->landscape->sample->rows;
  /* An incomplete row costs about five complete ones. */
  const size_t rows = 5 * sample->data.rows - 4 * sample->complete;
  return 1e7 / (double)rows /
         gk_row_cost(s->rules->k, sample->data.d, gk_stored_diagonal(s->rules->family));
}

/* The full effort while passes are cheap. Beyond that, a few components keep at least a quarter of
 * it, and many do not. */
static double share_of_effort(size_t k, double cheapness) {
  return fmax(0.25, fmin(1, sqrt(cheapness))) * fmin(1, fmax(cheapness, 8 / (double)k));
}

static budget plan_budget(const search *s) {
  const size_t k = s->rules->k;
  if (k == 1) return (budget){.starts = 1, .finalists = 1, .climbs = 1};
  const bool hasty = s->effort.depth == GK_HASTY_SEARCH;
  const double cheapness = cheapness_of(s);
  const double share = fmin(hasty ? 1.0 / 6 : 1, share_of_effort(k, cheapness));
  const size_t starts = gk_max(1, (size_t)(share * HEAT)), patience = (size_t)(share * 32);
  const bool one_run = starts == 1 && s->effort.hint_count > 0 && !s->effort.starts;
  if (s->effort.depth == GK_HINTS_ONLY || (s->effort.depth == GK_FEW_STARTS && one_run))
    return (budget){.climbs = 1, .one_hint = one_run};
  if (s->effort.depth == GK_FEW_STARTS)
    return (budget){.starts = gk_min(4, starts), .finalists = 1, .climbs = 1};
  const bool moves = s->effort.starts != 1 && 2 * patience >= MOVES_PER_ROUND;
  const size_t most_moves = gk_min(3 * patience + 2 * k, 1 + (size_t)(2000 * cheapness));
  return (budget){.starts = s->effort.starts ? s->effort.starts : starts,
                  .finalists = 1 + (size_t)(share * 6),
                  .climbs = hasty ? 1 : gk_min(MOST_CLIMBS, 1 + (size_t)(cheapness / 5)),
                  .patience = patience,
                  .most_moves = moves ? most_moves : 0};
}

/* The maxima of a large mixture lie far apart, so the slower its passes, the sooner a run ends. */
static gk_race race_on(const search *s, const gk_sample *sample) {
  gk_stopping stopping = gk_loosely((gk_stopping){s->effort.tol, s->effort.max_iter});
  if (s->rules->k >= MANY_COMPONENTS)
    stopping.tol = fmax(stopping.tol, fmin(1e-3, 1e-6 / cheapness_of(s)));
  return (gk_race){.columns = s->landscape->columns,
                   .rules = s->rules,
                   .sample = sample,
                   .stopping = stopping,
                   .source = s};
}

/* Far enough to tell a good start from a bad one. */
static gk_race briefly(gk_race race) {
  race.stopping = (gk_stopping){fmax(1e-4, race.stopping.tol), gk_min(16, race.stopping.max_iter)};
  return race;
}

static gmmkl_status seeded_start(gmmkl_context *ctx, const void *source, size_t index,
                                 const gk_mixture *start) {
  const search *s = source;
  return gk_make_start(ctx, s->landscape, s->rules, s->first + index, s->seed, start);
}

static gmmkl_status moved_start(gmmkl_context *ctx, const void *source, size_t index,
                                const gk_mixture *start) {
  const search *s = source;
  return gk_make_move(ctx, s->moves, s->first + index, s->seed, start);
}

static void copy_runner(gk_runner *to, const gk_runner *from) {
  const gk_mixture own = to->mixture;
  gk_mixture_copy(&own, &from->mixture);
  *to = *from;
  to->mixture = own;
}

/* Runs a race on the sample, and keeps the best maxima met so far. */
static gmmkl_status run_and_keep(gmmkl_context *ctx, const search *s, const gk_race *race,
                                 gk_runner *runners, size_t *count) {
  gk_maxima *found = s->found;
  GK_TRY(gk_run_race(ctx, race, runners, count, &found->rows_passed));
  for (size_t i = 0; i < gk_min(*count, KEPT); i++) {
    gk_runner *added = &found->each[found->count++];
    copy_runner(added, &runners[i]);
    /* A leader of an earlier heat comes again with the starts that it had. */
    for (gk_runner *kept = found->each; added->starts > 0 && kept < added; kept++)
      if (gk_same_maximum(&kept->mixture, &added->mixture)) kept->starts = 0;
    gk_rank_runners(found->each, &found->count);
    found->count = gk_min(found->count, KEPT);
  }
  return GMMKL_OK;
}

static gmmkl_status regroup(gmmkl_context *ctx, const search *s, gk_runner *runner) {
  const gk_race race = briefly(race_on(s, s->landscape->sample));
  const gk_mark mark = gk_mark_now(ctx);
  const gk_mixture *m = &runner->mixture;
  gk_runner changed = {.starts = runner->starts};
  size_t one = 1, changes = 0;
  GK_TRY(gk_mixture_new(ctx, m->k, m->d, m->diagonal, &changed.mixture));
  if (race.sample != s->landscape->screen)
    GK_TRY(gk_run_race(ctx, &race, runner, &one, &s->found->rows_passed));
  for (size_t round = 0; round < MOST_REGROUPINGS; round++) {
    const gk_regrouping how = {race.sample, race.columns, s->rules,
                               .seed = gk_child_seed(~s->seed, round)};
    GK_TRY(gk_regroup(ctx, &how, m, &changed.mixture, &changes));
    if (changes == 0) break;
    GK_TRY(gk_run_race(ctx, &race, &changed, &one, &s->found->rows_passed));
    if (!(changed.score > runner->score + race.stopping.tol)) break;
    copy_runner(runner, &changed);
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

static gmmkl_status take_hints(gmmkl_context *ctx, search *s) {
  for (; s->leaders < s->effort.hint_count; s->leaders++) {
    const gk_mixture *start = &s->runners[s->leaders].mixture;
    gk_mixture hint;
    GK_TRY(gk_with_storage(ctx, s->effort.hints[s->leaders], start->diagonal, &hint));
    gk_mixture_copy(start, &hint);
  }
  if (!s->budget.one_hint || s->leaders == 1) return GMMKL_OK;
  gk_race glance = race_on(s, s->landscape->sample);
  glance.stopping.max_iter = 1;
  GK_TRY(gk_run_race(ctx, &glance, s->runners, &s->leaders, &s->found->rows_passed));
  s->leaders = 1;
  return GMMKL_OK;
}

/* Those that lead so far keep their places through the next heat. The hints lead at first. */
static gmmkl_status run_starts(gmmkl_context *ctx, search *s) {
  gk_race heat = briefly(race_on(s, s->landscape->screen));
  const gk_race final = race_on(s, s->landscape->sample);
  heat.starter = seeded_start;
  GK_TRY(take_hints(ctx, s));
  do {
    size_t count = gk_min(HEAT, s->budget.starts - s->first);
    for (size_t i = 0; i < count; i++) s->runners[s->leaders + i].starts = 1;
    gk_report(ctx, "k = %zu: %zu of %zu starts tried", s->rules->k, s->first, s->budget.starts);
    if (count > 0)
      GK_TRY(gk_run_race(ctx, &heat, s->runners + s->leaders, &count, &s->found->rows_passed));
    if (count > 0 && s->rules->k >= MANY_COMPONENTS)
      GK_TRY(regroup(ctx, s, s->runners + s->leaders));
    count = s->leaders + gk_min(count, s->budget.finalists);
    GK_TRY(run_and_keep(ctx, s, &final, s->runners, &count));
    s->leaders = gk_min(count, s->budget.climbs);
  } while ((s->first += HEAT) < s->budget.starts);
  return GMMKL_OK;
}

static gmmkl_status climb(gmmkl_context *ctx, search *s, gk_runner *leader) {
  gk_race round = race_on(s, s->landscape->sample);
  gk_runner *challengers = s->runners + s->leaders;
  round.starter = moved_start;
  round.leader = leader;
  const gk_mark mark = gk_mark_now(ctx);
  s->first = 0;
  for (size_t made = 0; made < s->budget.most_moves && s->first < s->budget.patience;
       made += MOVES_PER_ROUND) {
    if (s->first == 0) {
      gk_moves *moves = NULL;
      gk_release(ctx, mark);
      GK_TRY(gk_moves_new(ctx, s->landscape, s->rules, &leader->mixture, &moves));
      s->moves = moves;
      s->seed = gk_child_seed(s->seed, made);
    }
    size_t count = MOVES_PER_ROUND;
    for (size_t i = 0; i < count; i++) challengers[i].starts = 0;
    gk_report(ctx, "k = %zu: %zu split-and-merge moves tried", s->rules->k, made);
    GK_TRY(run_and_keep(ctx, s, &round, challengers, &count));
    s->first += MOVES_PER_ROUND;
    const double gain = challengers->score - leader->score;
    if (gain < fmax(1e-7, s->effort.tol) ||
        (gain < 1e-4 && gk_same_maximum(&leader->mixture, &challengers->mixture)))
      continue;
    copy_runner(leader, challengers);
    s->first = 0;
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* A maximum that few starts found is a sign of more and higher ones, beyond the leader's reach. */
static gmmkl_status run_moves(gmmkl_context *ctx, search *s) {
  size_t climbed = 0;
  do {
    GK_TRY(climb(ctx, s, &s->runners[climbed++]));
  } while (climbed < s->leaders && 4 * s->runners->starts < s->budget.starts);
  return GMMKL_OK;
}

static gmmkl_status new_runners(gmmkl_context *ctx, const search *s, size_t count,
                                gk_runner **runners) {
  *runners = GK_NEW(ctx, gk_runner, count);
  GK_TRY(ctx->status);
  for (size_t i = 0; i < count; i++)
    GK_TRY(gk_mixture_new(ctx, s->rules->k, s->landscape->columns->d,
                          gk_stored_diagonal(s->rules->family), &(*runners)[i].mixture));
  return ctx->status;
}

gmmkl_status gk_find_maxima(gmmkl_context *ctx, const gk_landscape *landscape,
                            const gk_rules *rules, gk_effort effort, gk_maxima *found) {
  search s = {landscape, rules, effort, .found = found, .seed = effort.seed};
  s.budget = plan_budget(&s);
  *found = (gk_maxima){.starts = s.budget.starts};
  GK_TRY(new_runners(ctx, &s, rules->k > 1 ? KEPT + 1 : 2 + effort.hint_count, &found->each));
  const gk_mark mark = gk_mark_now(ctx);
  const size_t racing =
      gk_max(gk_min(s.budget.starts, HEAT), s.budget.most_moves ? MOVES_PER_ROUND : 0);
  GK_TRY(new_runners(ctx, &s, gk_max(s.budget.climbs, effort.hint_count) + racing, &s.runners));
  GK_TRY(run_starts(ctx, &s));
  GK_TRY(run_moves(ctx, &s));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
