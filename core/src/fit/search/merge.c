/* Runnalls' cost makes the short list. It overrates components that overlap, which are the very
 * ones to merge, so the list is then ordered by the likelihood that each pair's own rows would
 * lose. */
#include "fit/search/merge.h"

#include <math.h>

#include "base/memory.h"
#include "fit/em/estep.h"
#include "model/algebra/merge.h"
#include "model/reduce/merge_cost.h"

static void insert(gk_mergers *list, struct gk_merger merger) {
  size_t at = list->count < GK_MOST_PAIRS ? list->count++ : GK_MOST_PAIRS;
  for (; at > 0 && list->each[at - 1].loss > merger.loss; at--)
    if (at < GK_MOST_PAIRS) list->each[at] = list->each[at - 1];
  if (at < GK_MOST_PAIRS) list->each[at] = merger;
}

static gmmkl_status loglik_of(gmmkl_context *ctx, const gk_rows *rows, const gk_mixture *m,
                              double *loglik) {
  gk_statistics sums;
  GK_TRY(gk_statistics_new(ctx, m, &sums));
  GK_TRY(gk_add_pass(ctx, rows, m, &sums));
  *loglik = *sums.loglik;
  return GMMKL_OK;
}

static gmmkl_status measure_loss(gmmkl_context *ctx, const gk_mixture *m, const gk_rows *rows,
                                 const double *classes, struct gk_merger *merger) {
  const gk_mark mark = gk_mark_now(ctx);
  size_t *index = GK_NEW(ctx, size_t, rows->data.rows);
  gk_mixture two;
  GK_TRY(gk_mixture_new(ctx, 2, m->d, m->diagonal, &two));
  gk_rows own = {.data = rows->data, .weights = rows->weights};
  own.data.index = index;
  own.data.rows = 0;
  for (size_t i = 0; i < rows->data.rows; i++) {
    const bool member = (classes[i] == (double)(merger->heavier + 1)) +
                            (classes[i] == (double)(merger->lighter + 1)) >
                        0;
    index[own.data.rows] = gk_position(&rows->data, i);
    own.data.rows += member;
    if (i < rows->complete) own.complete = own.data.rows;
  }
  double apart = 0, merged = -INFINITY;
  gk_component_copy(&two, 0, m, merger->heavier);
  gk_component_copy(&two, 1, m, merger->lighter);
  GK_TRY(loglik_of(ctx, &own, &two, &apart));
  gk_absorb(&two, 0, &two, 1);
  two.k = 1;
  if (gk_factorise(ctx, &two, 0)) GK_TRY(loglik_of(ctx, &own, &two, &merged));
  merger->loss = apart - merged;
  gk_release(ctx, mark);
  return ctx->status;
}

gmmkl_status gk_rank_mergers(gmmkl_context *ctx, const gk_mixture *m, const gk_rows *rows,
                             const double *classes, gk_mergers *mergers) {
  double *scratch = GK_NEW(ctx, double, m->cells + m->d);
  gk_mergers listed = {0};
  for (size_t b = 1; b < m->k; b++)
    for (size_t a = 0; a < b; a++) {
      GK_TRY(gk_poll(ctx, (double)(10 * m->cells + 30 * m->d)));
      const bool lighter = m->weights[b] <= m->weights[a];
      insert(&listed, (struct gk_merger){lighter ? a : b, lighter ? b : a,
                                         gk_merge_cost(ctx, m, a, b, scratch)});
    }
  mergers->count = 0;
  for (size_t i = 0; i < gk_min(listed.count, 2 * m->k); i++) {
    GK_TRY(measure_loss(ctx, m, rows, classes, &listed.each[i]));
    insert(mergers, listed.each[i]);
  }
  return GMMKL_OK;
}
