#include "ratio/folds.h"

#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "samples/urn.h"

/* The error of a fit is far above this gain per row. */
static const gk_stopping STOPPING = {1e-4, 100};

/* Jeffreys' prior for the weights. The rows that steady means and covariances would make a fifth of
 * a sample of 100 look like the pool. */
static const double ROWS_FOR_WEIGHTS = 0.5;

/* Only a component with less than this share of its pooled weight may be dropped. */
static const double DEPLETED = 0.1;

typedef struct {
  const gk_pool *pool;
  const gk_mixture *pooled;
  gk_rules rules;
  gk_groups samples;
  size_t *complete;        /* rows of each */
  double *held, *training; /* GK_FOLDS columns of weights, and one */
  gk_fold *folds;
} job;

static gmmkl_status deal_folds(gmmkl_context *ctx, const job *work, size_t s, const gk_rows *rows) {
  const gk_pool *pool = work->pool;
  const size_t n = rows->data.rows;
  const gk_mark mark = gk_mark_now(ctx);
  gk_random random = gk_random_stream(gk_child_seed(pool->seed, GK_SEED_SPLITS), s);
  double *rest = GK_NEW(ctx, double, 2 * n), left = 0;
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) left += rest[i] = gk_copies_of(pool, rows->data.index[i]);
  if (left < GK_FOLDS)
    return gk_fail(ctx, GMMKL_BAD_DATA, "%s has %.0f row%s, but a sample needs %d; drop it",
                   gk_quote(pool->names[s]).text, left, gk_plural((size_t)left), GK_FOLDS);
  for (size_t v = 0; v < GK_FOLDS; v++) {
    const double wanted = floor(left / (double)(GK_FOLDS - v));
    double *taken = rest + n;
    gk_draw_from_urn(rest, n, wanted, &random, taken);
    left -= wanted;
    for (size_t i = 0; i < n; i++) {
      const size_t position = rows->data.index[i];
      work->held[v * pool->extent + position] =
          gk_weight_at(rows, i) * (taken[i] / gk_copies_of(pool, position));
      rest[i] -= taken[i];
    }
  }
  gk_release(ctx, mark);
  return gk_poll(ctx, 200 * (double)n);
}

static void normalise_weights(gk_mixture *m) {
  double total = 0;
  for (size_t c = 0; c < m->k; c++) total += m->weights[c];
  for (size_t c = 0; c < m->k; c++) {
    m->weights[c] /= total;
    gk_set_peak(m, c);
  }
}

/* Drops each depleted component that gains less than log n, as one does that holds only the tail of
 * another. */
static gmmkl_status trim(gmmkl_context *ctx, const job *work, const gk_rows *rows, double n,
                         gk_fold *f) {
  gk_mixture trial;
  gk_pass *pass = NULL;
  const gk_statistics *sums = NULL;
  gk_mixture_copy(&f->bare, &f->fit);
  GK_TRY(gk_mixture_new(ctx, f->fit.k, f->fit.d, f->fit.diagonal, &trial));
  GK_TRY(gk_pass_new(ctx, rows, &trial, &pass));
  GK_TRY(gk_pass_run(ctx, pass, &f->bare, &sums));
  double loglik = *sums->loglik;
  for (size_t c = 0; c < trial.k; c++) {
    /* A component that the prior alone holds up is depleted, however few the rows. */
    if (f->fit.weights[c] > fmax(DEPLETED * work->pooled->weights[c], 1 / (n + 1)) ||
        f->bare.weights[c] > 0.5)
      continue;
    gk_mixture_copy(&trial, &f->bare);
    trial.weights[c] = 0;
    normalise_weights(&trial);
    GK_TRY(gk_pass_run(ctx, pass, &trial, &sums));
    if (*sums->loglik < loglik - log(n)) continue;
    loglik = *sums->loglik;
    gk_mixture_copy(&f->bare, &trial);
    f->trimmed = true;
  }
  return GMMKL_OK;
}

static gmmkl_status fit_fold(gmmkl_context *ctx, const job *work, const gk_rows *rows,
                             const double *held, gk_fold *f) {
  const gk_mixture *pooled = work->pooled;
  gk_mixture *m = &f->fit;
  GK_TRY(gk_mixture_new(ctx, pooled->k, pooled->d, pooled->diagonal, &f->fit));
  GK_TRY(gk_mixture_new(ctx, pooled->k, pooled->d, pooled->diagonal, &f->bare));
  GK_TRY(gk_weighted_part(ctx, rows, held, &f->held));
  const gk_mark mark = gk_mark_now(ctx);
  double n = 0;
  for (size_t i = 0; i < rows->data.rows; i++)
    n += work->training[rows->data.index[i]] = gk_weight_at(rows, i) - held[rows->data.index[i]];
  gk_rows training;
  GK_TRY(gk_weighted_part(ctx, rows, work->training, &training));
  gk_mixture_copy(m, pooled);
  GK_TRY(gk_climb(ctx, &work->rules, &training, STOPPING, m, NULL));
  const double all = n * (1 - *m->noise) + (double)m->k * GK_PRIOR_ROWS;
  for (size_t c = 0; !work->rules.fixed.weights && c < m->k; c++)
    m->weights[c] = fmax(0, m->weights[c] * all - GK_PRIOR_ROWS) + ROWS_FOR_WEIGHTS;
  normalise_weights(m);
  GK_TRY(trim(ctx, work, &training, n, f));
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Samples have no row in common, so their tasks can share the columns of weights. */
static gmmkl_status fit_sample(gmmkl_context *ctx, size_t s, size_t slot, void *shared) {
  (void)slot;
  const job *work = shared;
  gk_rows rows = gk_rows_of_group(work->pool->rows, work->samples, s);
  rows.complete = work->complete[s];
  GK_TRY(deal_folds(ctx, work, s, &rows));
  for (size_t v = 0; v < GK_FOLDS; v++)
    GK_TRY(fit_fold(ctx, work, &rows, work->held + v * work->pool->extent,
                    &work->folds[s * GK_FOLDS + v]));
  return GMMKL_OK;
}

gmmkl_status gk_fit_folds(gmmkl_context *ctx, const gk_pool *pool, const gk_refit *pooled,
                          const gk_fold **folds) {
  job work = {pool, &pooled->mixture, .rules = pooled->rules};
  work.rules.objective.prior_rows = GK_PRIOR_ROWS;
  GK_TRY(gk_check_cells(ctx, "the samples' fits", GK_FOLDS * pool->groups,
                        6 * gk_parameter_count(work.pooled)));
  work.held = GK_NEW(ctx, double, GK_FOLDS * pool->extent);
  work.training = GK_NEW(ctx, double, pool->extent);
  *folds = work.folds = GK_NEW(ctx, gk_fold, GK_FOLDS * pool->groups);
  work.complete = GK_NEW(ctx, size_t, pool->groups);
  GK_TRY(gk_sort_into_groups(ctx, &pool->rows.data, pool->group, pool->groups, &work.samples));
  for (size_t i = 0; i < pool->rows.complete; i++)
    work.complete[pool->group[gk_position(&pool->rows.data, i)]]++;
  return gk_parallel(ctx, "Samples fitted", pool->groups, fit_sample, &work);
}
