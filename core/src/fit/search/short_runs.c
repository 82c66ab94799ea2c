#include "fit/search/short_runs.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "fit/em/listed_em.h"
#include "fit/select/degeneracy.h"
#include "linalg/linalg.h"

/* A run is looked at every few iterations, and must be on course to pass the leader in a few looks.
 */
enum { LOOK_EVERY = 4, LOOKS_TO_CATCH_UP = 10 };

typedef struct {
  const gk_race *race;
  gk_runner *runners;
  gk_listed_em *lanes;
} job;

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

static bool is_futile(const gk_race *race, const gk_em *em, double recent_gain) {
  const double behind = race->leader->score * race->sample->total - em->objective;
  return behind > 0 && (behind > LOOKS_TO_CATCH_UP * recent_gain ||
                        gk_same_maximum(&em->current, &race->leader->mixture));
}

static gmmkl_status run_lane(gmmkl_context *ctx, size_t index, size_t slot, void *shared) {
  const job *work = shared;
  const gk_race *race = work->race;
  gk_runner *runner = &work->runners[index];
  gk_em *em = &work->lanes[slot].em;
  if (race->starter) GK_TRY(race->starter(ctx, race->source, index, &runner->mixture));
  gk_em_start(em, &runner->mixture, race->stopping);
  double earlier = -INFINITY, unearned = 0;
  while (!em->done) {
    GK_TRY(gk_listed_em_run(ctx, &work->lanes[slot], LOOK_EVERY));
    if (race->leader && is_futile(race, em, em->objective - earlier)) break;
    earlier = em->objective;
  }
  gk_mixture_copy(&runner->mixture, &em->current);
  GK_TRY(
      gk_unearned(ctx, race->columns, race->rules, &em->current, race->sample->total, &unearned));
  runner->passes = em->passes;
  runner->loglik = em->loglik / race->sample->total;
  runner->doubt = em->doubt / race->sample->total;
  runner->score = em->objective / race->sample->total - unearned;
  return GMMKL_OK;
}

/* An insertion sort that ignores rounding, so that ties fall the same way in any units. */
static void sort_runners(gk_runner *runners, size_t count) {
  for (size_t i = 1; i < count; i++) {
    const gk_runner held = runners[i];
    size_t at = i;
    for (; at > 0 && runners[at - 1].score < held.score - 1e-9; at--) runners[at] = runners[at - 1];
    runners[at] = held;
  }
}

static size_t join_twins(gk_runner *runners, size_t count) {
  size_t distinct = 0;
  for (size_t i = 0; i < count; i++) {
    const gk_runner held = runners[i];
    size_t twin = 0;
    while (twin < distinct && !gk_same_maximum(&runners[twin].mixture, &held.mixture)) twin++;
    if (twin < distinct) {
      runners[twin].starts += held.starts;
    } else {
      runners[i] = runners[distinct];
      runners[distinct++] = held;
    }
  }
  return distinct;
}

void gk_rank_runners(gk_runner *runners, size_t *count) {
  sort_runners(runners, *count);
  *count = join_twins(runners, *count);
}

gmmkl_status gk_run_race(gmmkl_context *ctx, const gk_race *race, gk_runner *runners, size_t *count,
                         double *rows_passed) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t slots = gk_slots(ctx, *count);
  job work = {race, runners, GK_NEW(ctx, gk_listed_em, slots)};
  GK_TRY(ctx->status);
  for (size_t slot = 0; slot < slots; slot++)
    GK_TRY(gk_listed_em_new(ctx, race->rules, &race->sample->rows, &work.lanes[slot]));
  GK_TRY(gk_parallel(ctx, NULL, *count, run_lane, &work));
  gk_release(ctx, mark);
  for (size_t i = 0; i < *count; i++)
    *rows_passed += (double)(runners[i].passes * race->sample->rows.data.rows);
  gk_rank_runners(runners, count);
  return GMMKL_OK;
}
