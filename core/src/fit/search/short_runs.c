#include "fit/search/short_runs.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/search/scaled_rows.h"
#include "fit/select/degeneracy.h"

typedef struct {
  const gk_short_runs *runs;
  gk_solution *solutions;
  gk_em *ems; /* these two for each slot */
  gk_pass **passes;
} job;

gmmkl_status gk_figures_of(gmmkl_context *ctx, const gk_columns *columns, const gk_em *em,
                           double total, gk_figures *per_row) {
  double penalty = 0;
  GK_TRY(gk_small_component_penalty(ctx, columns, &em->rules, &em->current, total, &penalty));
  *per_row =
      (gk_figures){em->loglik / total, em->icl_penalty / total, em->objective / total - penalty};
  return GMMKL_OK;
}

static bool same_component(const gk_mixture *a, size_t c, const gk_mixture *b, size_t other) {
  const size_t d = a->d;
  if (fabs(a->log_dets[c] - b->log_dets[other]) > 0.2 * sqrt((double)d)) return false;
  if (fabs(a->weights[c] - b->weights[other]) > 0.15 * a->weights[c]) return false;
  const double *whitener = gk_whitener(a, c), *mean = gk_mean(a, c),
               *other_mean = gk_mean(b, other);
  double squares = 0;
  for (size_t i = 0; i < d && squares < 0.03; i++) {
    double y = 0;
    for (size_t j = a->diagonal ? i : 0; j <= i; j++)
      y += whitener[a->diagonal ? i : i * d + j] * (mean[j] - other_mean[j]);
    squares += y * y;
  }
  return squares < 0.03;
}

bool gk_same_maximum(const gk_mixture *a, const gk_mixture *b) {
  for (size_t c = 0; c < a->k; c++) {
    size_t other = 0;
    while (other < b->k && !same_component(a, c, b, (c + other) % b->k)) other++;
    if (other == b->k) return false;
  }
  return true;
}

static bool cannot_overtake(const gk_short_runs *runs, const gk_em *em, double recent_gain) {
  const gk_solution *incumbent = runs->incumbent;
  const double target = fmax(incumbent ? incumbent->per_row.score : -INFINITY,
                             runs->needed ? *runs->needed : -INFINITY);
  const double behind = target * runs->sample->total - em->objective;
  return behind > 0 && (behind > GK_LOOKS_TO_CATCH_UP * recent_gain ||
                        (incumbent && gk_same_maximum(&em->current, &incumbent->mixture)));
}

static gmmkl_status run_one(gmmkl_context *ctx, size_t index, size_t slot, void *shared) {
  job *work = shared;
  const gk_short_runs *runs = work->runs;
  gk_solution *solution = &work->solutions[index];
  gk_em *em = &work->ems[slot];
  if (runs->starter) GK_TRY(runs->starter(ctx, runs->source, index, &solution->mixture));
  gk_em_start(em, &solution->mixture, runs->stopping);
  double earlier = -INFINITY;
  while (!em->done) {
    GK_TRY(gk_em_run(ctx, em, work->passes[slot], GK_LOOK_EVERY));
    if (cannot_overtake(runs, em, em->objective - earlier)) break;
    earlier = em->objective;
  }
  gk_mixture_copy(&solution->mixture, &em->current);
  solution->passes = em->passes;
  return gk_figures_of(ctx, runs->columns, em, runs->sample->total, &solution->per_row);
}

/* An insertion sort that ignores rounding, so that ties fall the same way in any units. */
static void sort_solutions(gk_solution *solutions, size_t count) {
  for (size_t i = 1; i < count; i++) {
    const gk_solution held = solutions[i];
    size_t at = i;
    for (; at > 0 && solutions[at - 1].per_row.score < held.per_row.score - GK_ROUNDING_SLACK; at--)
      solutions[at] = solutions[at - 1];
    solutions[at] = held;
  }
}

static size_t join_duplicates(gk_solution *solutions, size_t count) {
  size_t distinct = 0;
  for (size_t i = 0; i < count; i++) {
    const gk_solution held = solutions[i];
    size_t twin = 0;
    while (twin < distinct && !gk_same_maximum(&solutions[twin].mixture, &held.mixture)) twin++;
    if (twin < distinct) {
      solutions[twin].starts += held.starts;
    } else {
      solutions[i] = solutions[distinct];
      solutions[distinct++] = held;
    }
  }
  return distinct;
}

void gk_rank_solutions(gk_solution *solutions, size_t *count) {
  sort_solutions(solutions, *count);
  *count = join_duplicates(solutions, *count);
}

gmmkl_status gk_make_short_runs(gmmkl_context *ctx, const gk_short_runs *runs,
                                gk_solution *solutions, size_t *count, double *rows_passed) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t slots = gk_slots(ctx, *count);
  const gk_rows *rows = &runs->sample->rows;
  job work = {runs, solutions, GK_NEW(ctx, gk_em, slots), GK_NEW(ctx, gk_pass *, slots)};
  GK_TRY(ctx->status);
  for (size_t slot = 0; slot < slots; slot++) {
    GK_TRY(gk_em_new(ctx, runs->rules, rows->data.d, &work.ems[slot]));
    GK_TRY(gk_listing_pass_new(ctx, rows, &solutions->mixture, &work.passes[slot]));
  }
  GK_TRY(gk_parallel(ctx, NULL, *count, run_one, &work));
  gk_release(ctx, mark);
  for (size_t i = 0; i < *count; i++)
    *rows_passed += (double)(solutions[i].passes * rows->data.rows);
  gk_rank_solutions(solutions, count);
  return GMMKL_OK;
}
