#include "ratio/rough_fit.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "fit/em/em.h"
#include "fit/search/from_labels.h"

/* The criterion is not monotone in k, as on a grid of clusters, so k rises by half each time. It
 * goes on without a gain only while k q^2 is below this, where fits cost little. */
enum { MOST_COMPONENTS = 30, CHEAP = 600 };

static const gk_stopping ROUGHLY = {1e-3, 15};

typedef struct {
  size_t k;
  gk_mixture mixture;
  double score;
} candidate;

typedef struct {
  const gk_scaled_rows *sample;
  gk_rules rules;
  gk_columns columns;
  const gmmkl_value *allowed;
  uint64_t seed;
  size_t count;
  candidate tried[4 * MOST_COMPONENTS], *best, *best_several;
} search;

/* BIC for the weights and means. The covariances are charged as by the corrected AIC, since BIC
 * would merge clear clusters in many variables. */
static double penalty(const gk_mixture *m, double n) {
  const double q = (double)m->d;
  double sum = 0;
  for (size_t c = 0; c < m->k; c++)
    sum += (q + 1) * log(n) / 2 + q * (q + 1) / 2 * (1 + (q + 2) / fmax(1, n * m->weights[c]));
  return sum;
}

static gmmkl_status fit_partition(gmmkl_context *ctx, const search *work, const uint32_t *labels,
                                  gk_stopping stopping, candidate *c) {
  const gk_rows *rows = work->sample->rows;
  gk_rules rules = work->rules;
  gk_em em;
  gk_pass *pass = NULL;
  rules.k = c->k;
  GK_TRY(gk_mixture_from_labels(ctx, rows, labels, &work->columns, &rules, 0, &c->mixture));
  GK_TRY(gk_em_new(ctx, &rules, rows->data.d, &em));
  GK_TRY(gk_pass_new(ctx, rows, &c->mixture, &pass));
  gk_em_start(&em, &c->mixture, stopping);
  GK_TRY(gk_em_run(ctx, &em, pass, SIZE_MAX));
  gk_mixture_copy(&c->mixture, &em.current);
  double n = 0;
  for (size_t i = 0; i < rows->data.rows; i++) n += gk_weight_at(rows, i);
  c->score = em.loglik - penalty(&c->mixture, n);
  return GMMKL_OK;
}

static gmmkl_status fit_candidate(gmmkl_context *ctx, size_t task, size_t slot, void *shared) {
  (void)slot;
  search *work = shared;
  candidate *c = &work->tried[work->count + task];
  gk_random random = gk_random_stream(work->seed, c->k);
  GK_TRY(gk_mixture_new(ctx, c->k, work->sample->d, false, &c->mixture));
  const gk_mark mark = gk_mark_now(ctx);
  uint32_t *labels = GK_NEW(ctx, uint32_t, work->sample->count);
  GK_TRY(ctx->status);
  if (c->k > 1)
    GK_TRY(gk_kmeans(ctx, work->sample, c->k, (gk_kmeans_style){6, 5}, &random, labels));
  GK_TRY(fit_partition(ctx, work, labels, c->k > 1 ? ROUGHLY : (gk_stopping){0}, c));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* The allowed k that is nearest to `k`, from it on in one direction, or 0. */
static size_t allowed_from(const search *work, size_t k, bool upwards) {
  if (work->allowed->kind == GMMKL_ABSENT) return k <= MOST_COMPONENTS ? k : 0;
  size_t found = 0;
  for (size_t i = 0; i < work->allowed->count; i++) {
    const size_t own = (size_t)work->allowed->numbers[i];
    if (upwards ? own >= k && (found == 0 || own < found) : own <= k && own > found) found = own;
  }
  return found;
}

/* Fits those of two values of k that are new. */
static gmmkl_status try_pair(gmmkl_context *ctx, search *work, size_t first, size_t second) {
  size_t fresh = 0;
  for (size_t which = 0; which < 2; which++) {
    const size_t k = which == 0 ? first : second;
    bool wanted = k > 0 && k <= work->sample->count && work->count + fresh < GK_COUNT(work->tried);
    for (size_t i = 0; i < work->count + fresh; i++) wanted = wanted && work->tried[i].k != k;
    if (wanted) work->tried[work->count + fresh++].k = k;
  }
  GK_TRY(gk_parallel(ctx, NULL, fresh, fit_candidate, work));
  for (; fresh > 0; fresh--) {
    candidate *c = &work->tried[work->count++];
    if (!work->best || c->score > work->best->score) work->best = c;
    if (c->k > 1 && (!work->best_several || c->score > work->best_several->score))
      work->best_several = c;
  }
  return GMMKL_OK;
}

static gmmkl_status choose_k(gmmkl_context *ctx, search *work) {
  const size_t n = work->sample->count, q = work->sample->d;
  for (size_t k = allowed_from(work, 1, true); k > 0;) {
    const size_t second = allowed_from(work, k + gk_max(1, k / 2), true);
    GK_TRY(try_pair(ctx, work, k, second));
    if (!work->best)
      return gk_fail(ctx, GMMKL_CANNOT_FIT,
                     "the samples are worth %zu rows, too few for %zu components", n, k);
    const size_t next = second > 0 ? allowed_from(work, second + second / 2, true) : 0;
    const bool promising = work->best->k >= k || (next * q * q <= CHEAP && next * 4 * (q + 2) <= n);
    k = promising ? next : 0;
  }
  for (const candidate *centre = NULL; centre != work->best;) {
    centre = work->best;
    GK_TRY(try_pair(ctx, work, allowed_from(work, centre->k - 1, false),
                    allowed_from(work, centre->k + 1, true)));
  }
  return GMMKL_OK;
}

/* In the order of the first coordinate, and without empty components. */
static gmmkl_status keep_sorted(gmmkl_context *ctx, const gk_mixture *m, gk_mixture *sorted) {
  double *keys = GK_NEW(ctx, double, m->k);
  size_t *order = GK_NEW(ctx, size_t, m->k);
  GK_TRY(gk_mixture_new(ctx, m->k, m->d, false, sorted));
  for (size_t c = 0; c < m->k; c++) keys[c] = gk_mean(m, c)[0];
  GK_TRY(gk_order(ctx, keys, m->k, order));
  for (size_t c = 0; c < m->k; c++) gk_component_copy(sorted, c, m, order[c]);
  gk_drop_empty(sorted);
  return GMMKL_OK;
}

gmmkl_status gk_fit_roughly(gmmkl_context *ctx, const gk_scaled_rows *sample,
                            const gk_components *components, uint32_t *labels,
                            gk_features *features) {
  const size_t q = sample->d;
  search *work = GK_NEW(ctx, search, 1);
  double *ones = GK_NEW(ctx, double, q), *floors = GK_NEW(ctx, double, q);
  gk_column *centred = GK_NEW(ctx, gk_column, q);
  GK_TRY(ctx->status);
  for (size_t j = 0; j < q; j++) {
    ones[j] = 1;
    floors[j] = 1e-6;
  }
  /* A prior keeps covariances regular, however many the coordinates. */
  work->rules = (gk_rules){.family = gk_family_named("full", false),
                           .objective = {.prior_rows = 0.05 * (double)q, .variances = ones},
                           .floors = {floors, 0}};
  work->sample = sample;
  work->columns.each = centred;
  work->seed = gk_child_seed(features->pool->seed, GK_SEED_FEATURES);
  work->tried[0].k = 1;
  GK_TRY(fit_candidate(ctx, 0, 0, work));
  features->gaussian = work->tried[0].mixture;
  if (!components) return GMMKL_OK;
  if (components->labels) {
    work->best = work->tried;
    work->best->k = components->parts;
    GK_TRY(gk_mixture_new(ctx, components->parts, q, false, &work->best->mixture));
    GK_TRY(fit_partition(ctx, work, labels, (gk_stopping){0}, work->best));
    work->best_several = components->parts > 1 ? work->best : NULL;
  } else {
    work->allowed = &components->k;
    GK_TRY(choose_k(ctx, work));
  }
  features->one_population = work->best->k == 1;
  if (work->best_several)
    GK_TRY(keep_sorted(ctx, &work->best_several->mixture, &features->mixture));
  features->k = features->mixture.k;
  return GMMKL_OK;
}
