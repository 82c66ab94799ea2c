/* Runnalls' reduction: again and again, merge the pair that costs least. Half the cost bounds the
 * KL divergence that the merge causes. Each cost is computed once, about k^2 in all. */
#include "model/reduce/runnalls.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "model/algebra/merge.h"
#include "model/reduce/merge_cost.h"

/* A weight and a cost below this are negligible: a whole model of such components moves a
 * divergence by less than its default tolerance, 1e-3. */
static const double NEGLIGIBLE = 1e-3 / GMMKL_MAX_COMPONENTS;

gmmkl_status gk_reduction_new(gmmkl_context *ctx, const gmmkl_model *model, gk_reduction *r) {
  GK_TRY(gk_prepare(ctx, model, &r->m));
  r->originals = model->k;
  r->collapsed = GK_NEW(ctx, bool, model->k);
  r->map = GK_NEW(ctx, size_t, model->k);
  r->successor = GK_NEW(ctx, size_t, model->k);
  GK_TRY(ctx->status);
  for (size_t c = 0; c < model->k; c++) {
    r->collapsed[c] = model->collapsed && model->collapsed[c];
    r->map[c] = r->successor[c] = c;
  }
  return GMMKL_OK;
}

/* Leaves component a to be factored. */
static void absorb(gk_reduction *r, size_t a, size_t b) {
  if (r->m.weights[b] > 0)
    r->collapsed[a] = r->collapsed[b] && (r->collapsed[a] || r->m.weights[a] == 0);
  gk_absorb(&r->m, a, &r->m, b);
  r->successor[b] = a;
}

/* Removes the components that have gone, and renumbers the map. */
static void close_ranks(gk_reduction *r) {
  const size_t k = r->m.k;
  for (size_t *to = r->map; to < r->map + r->originals; to++)
    while (*to != GK_PRUNED && r->successor[*to] != *to) *to = r->successor[*to];
  r->m.k = 0;
  for (size_t c = 0; c < k; c++) {
    if (r->successor[c] != c) continue;
    r->collapsed[r->m.k] = r->collapsed[c];
    gk_component_copy(&r->m, r->m.k, &r->m, c);
    r->successor[c] = r->m.k++;
  }
  for (size_t *to = r->map; to < r->map + r->originals; to++)
    if (*to != GK_PRUNED) *to = r->successor[*to];
  for (size_t c = 0; c < r->m.k; c++) r->successor[c] = c;
}

void gk_prune(gk_reduction *r, double least) {
  const double heaviest = gk_largest(r->m.weights, r->m.k);
  double kept = 0, dropped = 0;
  for (size_t c = 0; c < r->m.k; c++) {
    const bool stays = r->m.weights[c] >= fmin(least, heaviest);
    *(stays ? &kept : &dropped) += r->m.weights[c];
    if (!stays) r->successor[c] = GK_PRUNED;
  }
  for (size_t c = 0; dropped > 0 && c < r->m.k; c++) r->m.weights[c] /= kept;
  close_ranks(r);
}

gmmkl_status gk_merge_within(gmmkl_context *ctx, gk_reduction *r, double distance) {
  const gk_mark mark = gk_mark_now(ctx);
  const size_t k = r->m.k, d = r->m.d;
  const double limit = distance * distance;
  double *lightness = GK_NEW(ctx, double, k + 2 * d);
  size_t *left = GK_NEW(ctx, size_t, k);
  GK_TRY(ctx->status);
  double *centre = lightness + k, *scratch = centre + d;
  for (size_t c = 0; c < k; c++) lightness[c] = -r->m.weights[c];
  GK_TRY(gk_order(ctx, lightness, k, left));
  for (size_t count = k, kept = 0; count > 0; count = kept) {
    const size_t host = left[0];
    gk_copy(centre, gk_mean(&r->m, host), d);
    kept = 0;
    for (size_t i = 1; i < count; i++)
      if (gk_squared_distance(&r->m, left[i], centre, limit, scratch) <= limit)
        absorb(r, host, left[i]);
      else
        left[kept++] = left[i];
    if (kept + 1 < count) GK_TRY(gk_factorise_derived(ctx, &r->m, host));
    GK_TRY(gk_poll(ctx, (double)(count * r->m.cells)));
  }
  close_ranks(r);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

/* Gives each light component its nearest among the others, and what joining that costs. */
static gmmkl_status find_hosts(gmmkl_context *ctx, const gk_mixture *m, size_t *hosts,
                               double *costs) {
  size_t *heavy = GK_NEW(ctx, size_t, m->k), count = 0;
  double *scratch = GK_NEW(ctx, double, m->d);
  GK_TRY(ctx->status);
  for (size_t c = 0; c < m->k; c++)
    if (m->weights[c] >= NEGLIGIBLE) heavy[count++] = c;
  for (size_t c = 0; c < m->k; c++) {
    costs[c] = DBL_MAX;
    hosts[c] = heavy[0];
    for (size_t i = 0; m->weights[c] < NEGLIGIBLE && i < count; i++) {
      const double cost = gk_guest_cost(ctx, m, c, heavy[i], costs[c], scratch);
      if (cost < costs[c]) {
        hosts[c] = heavy[i];
        costs[c] = cost;
      }
      GK_TRY(gk_poll(ctx, 4 * (double)m->cells));
    }
    costs[c] *= m->weights[c];
  }
  return GMMKL_OK;
}

gmmkl_status gk_absorb_negligible(gmmkl_context *ctx, gk_reduction *r, size_t wanted) {
  const gk_mark mark = gk_mark_now(ctx);
  size_t *hosts = GK_NEW(ctx, size_t, r->m.k), *guests = GK_NEW(ctx, size_t, r->m.k), count = 0;
  double *costs = GK_NEW(ctx, double, r->m.k);
  bool *changed = GK_NEW(ctx, bool, r->m.k);
  GK_TRY(find_hosts(ctx, &r->m, hosts, costs));
  GK_TRY(gk_order(ctx, costs, r->m.k, guests));
  for (size_t c = 0; c < r->m.k; c++) count += costs[c] < NEGLIGIBLE;
  for (size_t i = 0; i < count && r->m.k - i > wanted; i++) {
    /* Any of the `wanted` costliest may yet deserve a place of its own. */
    if (count - i <= wanted && costs[guests[i]] > 0) break;
    absorb(r, hosts[guests[i]], guests[i]);
    changed[hosts[guests[i]]] = true;
    GK_TRY(gk_poll(ctx, 4 * (double)r->m.cells));
  }
  for (size_t c = 0; c < r->m.k; c++)
    if (changed[c]) GK_TRY(gk_factorise_derived(ctx, &r->m, c));
  close_ranks(r);
  gk_release(ctx, mark);
  return GMMKL_OK;
}

typedef struct {
  const gk_mixture *m;
  double *costs; /* of b with each a below it, row after row; infinite once either has gone */
  double *least; /* per row, never above its least cost */
  double *scratch;
} cost_table;

static double *costs_of(const cost_table *table, size_t b) {
  return table->costs + b * (b - 1) / 2;
}

static gmmkl_status set_cost(gmmkl_context *ctx, cost_table *table, size_t a, size_t b) {
  const double cost = costs_of(table, b)[a] = gk_merge_cost(ctx, table->m, a, b, table->scratch);
  table->least[b] = fmin(table->least[b], cost);
  return gk_poll(ctx, (double)(table->m->cells * 10 + table->m->d * 30));
}

/* A row is searched again only when its stale minimum would win. */
static gmmkl_status find_cheapest(gmmkl_context *ctx, cost_table *table, size_t *a, size_t *b) {
  for (;;) {
    *b = 1 + gk_position_of_least(table->least + 1, table->m->k - 1);
    *a = gk_position_of_least(costs_of(table, *b), *b);
    if (costs_of(table, *b)[*a] == table->least[*b]) return GMMKL_OK;
    table->least[*b] = costs_of(table, *b)[*a];
    GK_TRY(gk_poll(ctx, 4 * (double)table->m->k));
  }
}

/* The merged component takes the place of a, which comes before b. */
static gmmkl_status merge(gmmkl_context *ctx, gk_reduction *r, cost_table *table, size_t a,
                          size_t b) {
  absorb(r, a, b);
  GK_TRY(gk_factorise_derived(ctx, &r->m, a));
  table->least[b] = INFINITY;
  for (size_t c = 0; c < r->m.k; c++) {
    if (c > b) costs_of(table, c)[b] = INFINITY;
    if (c != a && r->successor[c] == c) GK_TRY(set_cost(ctx, table, gk_min(a, c), gk_max(a, c)));
  }
  return GMMKL_OK;
}

gmmkl_status gk_merge_down(gmmkl_context *ctx, gk_reduction *r, size_t wanted) {
  const size_t k = r->m.k;
  if (k <= wanted) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  cost_table table = {&r->m, .costs = GK_NEW(ctx, double, k * (k - 1) / 2)};
  table.least = GK_NEW(ctx, double, k);
  table.scratch = GK_NEW(ctx, double, r->m.cells + r->m.d);
  GK_TRY(ctx->status);
  for (size_t b = 1; b < k; b++) {
    table.least[b] = INFINITY;
    for (size_t a = 0; a < b; a++) GK_TRY(set_cost(ctx, &table, a, b));
  }
  for (size_t left = k, a = 0, b = 0; left > wanted; left--) {
    GK_TRY(find_cheapest(ctx, &table, &a, &b));
    GK_TRY(merge(ctx, r, &table, a, b));
  }
  close_ranks(r);
  gk_release(ctx, mark);
  return GMMKL_OK;
}
