/* Runnalls' reduction: again and again, merge the pair that costs least. Half the cost bounds the
 * KL divergence that the merge causes. Each cost is computed once, about k^2 in all. */
#include <math.h>

#include "base/memory.h"
#include "base/options.h"
#include "gmmkl/divergence.h"
#include "model/merge.h"
#include "model/merge_cost.h"

typedef struct {
  gk_mixture m;
  double *costs; /* of b with each a below it, row after row; infinite once either has gone */
  double *least; /* per row, never above its least cost */
  bool *gone, *collapsed;
  double *scratch;
} reduction;

static double *costs_of(const reduction *r, size_t b) { return r->costs + b * (b - 1) / 2; }

static gmmkl_status set_cost(gmmkl_context *ctx, const reduction *r, size_t a, size_t b) {
  const double cost = costs_of(r, b)[a] = gk_merge_cost(ctx, &r->m, a, b, r->scratch);
  r->least[b] = fmin(r->least[b], cost);
  return gk_poll(ctx, (double)(r->m.cells * 10 + r->m.d * 30));
}

static size_t position_of_least(const double *numbers, size_t count) {
  size_t best = 0;
  for (size_t i = 1; i < count; i++)
    if (numbers[i] < numbers[best]) best = i;
  return best;
}

/* A row is searched again only when its stale minimum would win. */
static gmmkl_status find_cheapest(gmmkl_context *ctx, const reduction *r, size_t *a, size_t *b) {
  for (;;) {
    *b = 1 + position_of_least(r->least + 1, r->m.k - 1);
    *a = position_of_least(costs_of(r, *b), *b);
    if (costs_of(r, *b)[*a] == r->least[*b]) return GMMKL_OK;
    r->least[*b] = costs_of(r, *b)[*a];
    GK_TRY(gk_poll(ctx, 4 * (double)r->m.k));
  }
}

/* The merged component takes the place of a, which comes before b. */
static gmmkl_status merge(gmmkl_context *ctx, const reduction *r, size_t a, size_t b) {
  const gk_mixture *m = &r->m;
  if (m->weights[b] > 0)
    r->collapsed[a] = r->collapsed[b] && (r->collapsed[a] || m->weights[a] == 0);
  gk_absorb(m, a, m, b);
  GK_TRY(gk_factorise_derived(ctx, m, a));
  r->gone[b] = true;
  r->least[b] = INFINITY;
  for (size_t c = 0; c < m->k; c++) {
    if (c > b) costs_of(r, c)[b] = INFINITY;
    if (c != a && !r->gone[c]) GK_TRY(set_cost(ctx, r, gk_min(a, c), gk_max(a, c)));
  }
  return GMMKL_OK;
}

static gmmkl_status merge_down_to(gmmkl_context *ctx, reduction *r, size_t wanted) {
  const size_t k = r->m.k;
  const gk_mark mark = gk_mark_now(ctx);
  r->costs = GK_NEW(ctx, double, k * (k - 1) / 2);
  r->least = GK_NEW(ctx, double, k);
  r->gone = GK_NEW(ctx, bool, k);
  r->scratch = GK_NEW(ctx, double, r->m.cells + r->m.d);
  GK_TRY(ctx->status);
  for (size_t b = 1; b < k; b++) {
    r->least[b] = INFINITY;
    for (size_t a = 0; a < b; a++) GK_TRY(set_cost(ctx, r, a, b));
  }
  for (size_t left = k, a = 0, b = 0; left > wanted; left--) {
    GK_TRY(find_cheapest(ctx, r, &a, &b));
    GK_TRY(merge(ctx, r, a, b));
  }
  r->m.k = 0;
  for (size_t c = 0; c < k; c++) {
    if (r->gone[c]) continue;
    r->collapsed[r->m.k] = r->collapsed[c];
    gk_component_copy(&r->m, r->m.k++, &r->m, c);
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}

gmmkl_status gmmkl_reduce(gmmkl_context *ctx, const gmmkl_model *model, const gmmkl_value *k,
                          const gmmkl_model **result) {
  gk_begin(ctx);
  reduction r = {0};
  size_t wanted = 0;
  GK_TRY(gk_prepare(ctx, model, &r.m));
  GK_TRY(gk_whole_number(ctx, "k", k, 1, GMMKL_MAX_COMPONENTS, &wanted));
  if (wanted > model->k)
    return gk_fail(ctx, GMMKL_BAD_ARGUMENT,
                   "\"k\" must be at most %zu, the model's number of components, not %zu", model->k,
                   wanted);
  r.collapsed = GK_NEW(ctx, bool, model->k);
  GK_TRY(ctx->status);
  for (size_t c = 0; model->collapsed && c < model->k; c++) r.collapsed[c] = model->collapsed[c];
  if (wanted < model->k) GK_TRY(merge_down_to(ctx, &r, wanted));
  gmmkl_model view = gk_view(&r.m);
  view.names = model->names;
  if (model->collapsed) view.collapsed = r.collapsed;
  *result = gk_clone(ctx, &view, 1, sizeof view);
  return ctx->status;
}
