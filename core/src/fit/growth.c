#include "fit/growth.h"

#include <math.h>

#include "base/memory.h"
#include "fit/search/regroup.h"
#include "fit/select/degeneracy.h"

/* The reserve has so many rows for each parameter, within 32 MB. Of 32 clusters four standard
 * deviations apart, 180 rows a parameter still left the closest three pairs as one each. */
enum { ROWS_PER_PARAMETER = 400, MOST_NUMBERS = 1 << 22, GROWTH = 4 };

/* Rows in memory need no copy, only 20 bytes each for regrouping, and up to 48 for shortlists. */
enum { MOST_BORROWED = 2000000 };

/* Enough for a component that fitted the last sample's noise to lose its hold. */
enum { ARRIVAL_STEPS = 8 };

size_t gk_reserve_size(const gk_fit_plan *plan, size_t d, size_t usual) {
  if (plan->count > 1 || plan->quick || plan->stopping.tol == 0) return 0;
  const double wanted = ROWS_PER_PARAMETER * gk_free_parameters(plan->rules, d);
  const size_t size = gk_min((size_t)wanted, MOST_NUMBERS / (d + 1));
  return size >= GROWTH * usual ? size : 0;
}

typedef struct {
  const gk_driver *driver;
  gk_candidate *candidate;
  const gk_sample *sample;
  gk_em em;
  gk_pass *pass;
} step;

static gmmkl_status begin(gmmkl_context *ctx, step *s) {
  GK_TRY(gk_em_new(ctx, &s->candidate->rules, s->driver->totals.d, &s->em));
  return gk_listing_pass_new(ctx, &s->sample->rows, &s->em.trial, &s->pass);
}

static gmmkl_status run_em(gmmkl_context *ctx, step *s, gk_mixture *m, gk_stopping stopping,
                           bool scored) {
  const gk_driver *driver = s->driver;
  const gk_stopping asked = driver->plan->stopping;
  const size_t rows = s->sample->rows.data.rows;
  gk_em *em = &s->em;
  gk_report(ctx, "k = %zu: converging on %zu rows", m->k, rows);
  GK_TRY(gk_own_rules(ctx, s->driver, s->candidate, m, s->sample->total, &em->rules));
  gk_em_start(
      em, m,
      (gk_stopping){fmax(stopping.tol, asked.tol), gk_min(stopping.max_iter, asked.max_iter)});
  if (scored) GK_TRY(gk_em_score_on(ctx, em, &driver->sample.rows, (double)rows));
  GK_TRY(gk_em_run(ctx, em, s->pass, SIZE_MAX));
  gk_mixture_copy(m, &em->current);
  s->candidate->rows_passed += (double)(em->passes * rows);
  return GMMKL_OK;
}

/* Components that rest on ties were placed with care, on smoothed rows, and must not be gained or
 * lost here. */
static gmmkl_status settle_on(gmmkl_context *ctx, step *s, uint64_t seed) {
  const gk_columns *columns = s->driver->columns;
  gk_mixture *m = &s->candidate->start;
  const gk_em *em = &s->em;
  const double rows = (double)s->sample->rows.data.rows;
  /* A gain of less than a nat in all is far below the sample's own error. */
  const gk_stopping closely = {1 / rows, 100};
  gk_mixture changed;
  bool narrow = false;
  size_t changes = 0;
  GK_TRY(gk_mixture_new(ctx, m->k, m->d, m->diagonal, &changed));
  GK_TRY(begin(ctx, s));
  GK_TRY(run_em(ctx, s, m, (gk_stopping){closely.tol, ARRIVAL_STEPS}, false));
  GK_TRY(gk_is_narrow(ctx, columns, &em->rules, m, &narrow));
  const double arrived_at = em->objective;
  const gk_rules common = gk_rules_for(s->driver, s->candidate, s->sample->total);
  const gk_regrouping how = {s->sample, columns, &common,
                             .more_rows_follow = rows < s->driver->totals.rows, .seed = seed};
  if (!narrow) GK_TRY(gk_regroup(ctx, &how, m, &changed, &changes));
  if (changes > 0) {
    GK_TRY(run_em(ctx, s, &changed, closely, true));
    GK_TRY(gk_is_narrow(ctx, columns, &em->rules, &changed, &narrow));
    if (!narrow && em->objective > arrived_at) {
      gk_mixture_copy(m, &changed);
      return GMMKL_OK;
    }
  }
  return run_em(ctx, s, m, closely, true);
}

static gmmkl_status grow_on_reserve(gmmkl_context *ctx, gk_driver *driver,
                                    gk_candidate *candidate) {
  const gk_sample *reserve = &driver->reserve;
  size_t thinning = 1;
  while (reserve->rows.data.rows >= thinning * GROWTH * 3 * driver->sample.rows.data.rows)
    thinning *= GROWTH;
  for (; thinning > 0; thinning /= GROWTH) {
    const gk_mark mark = gk_mark_now(ctx);
    const uint64_t seed = gk_child_seed(~driver->seed, thinning);
    gk_sample sample = *reserve;
    if (thinning > 1)
      GK_TRY(gk_thin(ctx, reserve, driver->importance, reserve->rows.data.rows / thinning, seed,
                     &sample));
    GK_TRY(settle_on(ctx, &(step){driver, candidate, .sample = &sample}, seed));
    gk_release(ctx, mark);
  }
  gk_release_one(ctx, reserve->rows.data.columns[0]);
  driver->reserve = (gk_sample){0};
  return GMMKL_OK;
}

/* An even share of the rows in memory, if every component would have rows enough in it. */
static gmmkl_status grow_in_place(gmmkl_context *ctx, const gk_driver *driver,
                                  gk_candidate *candidate, size_t reached) {
  const gk_mixture *m = &candidate->start;
  const size_t size = gk_min(driver->rows->data.rows / GROWTH, MOST_BORROWED);
  if (size < 2 * reached) return GMMKL_OK;
  for (size_t c = 0; c < m->k; c++)
    if (m->weights[c] * (double)size < 2 * (double)(m->d + 1)) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  gk_sample sample;
  GK_TRY(gk_view_evenly(ctx, driver->rows, size, driver->seed, &sample));
  GK_TRY(settle_on(ctx, &(step){driver, candidate, .sample = &sample}, driver->seed));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Shortlists bring a large mixture most of the way at a fraction of the cost. Closer than this, the
 * pairs that they leave out matter. */
static gmmkl_status approach(gmmkl_context *ctx, const gk_driver *driver, gk_candidate *candidate,
                             const gk_sample *all) {
  const gk_mark mark = gk_mark_now(ctx);
  step s = {driver, candidate, .sample = all};
  GK_TRY(begin(ctx, &s));
  GK_TRY(gk_pass_list(ctx, s.pass, &candidate->start));
  if (gk_listed_share(s.pass) < 0.5)
    GK_TRY(run_em(ctx, &s, &candidate->start, (gk_stopping){1e-9, SIZE_MAX}, false));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gk_grow_start(gmmkl_context *ctx, gk_driver *driver, gk_candidate *candidate) {
  const size_t reserve = driver->reserve.rows.data.rows;
  if (reserve > 0) GK_TRY(grow_on_reserve(ctx, driver, candidate));
  if (reserve > 0 && driver->rows) GK_TRY(grow_in_place(ctx, driver, candidate, reserve));
  if (candidate->rules.k < GK_MANY_COMPONENTS) return GMMKL_OK;
  if (driver->whole) return approach(ctx, driver, candidate, &driver->sample);
  if (!driver->rows || driver->rows->data.rows > MOST_BORROWED) return GMMKL_OK;
  return approach(ctx, driver, candidate, &(gk_sample){*driver->rows, .total = driver->total});
}
