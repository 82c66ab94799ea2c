/* The mean of few rows varies more than that of many, so subjects of unequal size are not
 * exchangeable. Equally many rows of each, drawn at random, are. */
#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "compare/resample.h"
#include "samples/units.h"
#include "samples/urn.h"

/* One failed sample must not cut all the others down to its size. A unit is left out if it has less
 * than this share of the median size in every group, so at least half of each group stays. */
static const double LEAST_SHARE = 0.1;

/* The observed assignment and its mirror image reach the statistic, so p < 0.05 takes more. */
enum { FEWEST_ASSIGNMENTS = 40 };

/* A subject's rows in one group, as a stretch of the sorted positions. */
typedef struct {
  size_t from, to;
  uint32_t subject, group;
  double size;
} visit;

typedef struct {
  const gmmkl_labels *labels;
  size_t *positions, count;
  visit *visits;
} roster;

static gmmkl_status list_visits(gmmkl_context *ctx, const gk_pool *pool, const uint32_t *subject,
                                roster *r) {
  const size_t n = pool->rows.data.rows;
  double *keys = GK_NEW(ctx, double, n);
  r->positions = GK_NEW(ctx, size_t, n);
  r->visits = GK_NEW(ctx, visit, gk_min(n, gk_times(r->labels->names.count, pool->groups)));
  GK_TRY(ctx->status);
  for (size_t i = 0; i < n; i++) {
    const size_t position = gk_position(&pool->rows.data, i);
    keys[i] = (double)subject[position] * (double)pool->groups + pool->group[position];
  }
  GK_TRY(gk_order(ctx, keys, n, r->positions));
  visit *last = NULL;
  for (size_t i = 0; i < n; i++) {
    const size_t at = r->positions[i] = gk_position(&pool->rows.data, r->positions[i]);
    if (!last || last->subject != subject[at] || last->group != pool->group[at]) {
      last = &r->visits[r->count++];
      *last = (visit){i, i, subject[at], pool->group[at], 0};
    }
    last->to++;
    last->size += gk_copies_of(pool, at);
  }
  return GMMKL_OK;
}

/* Leaves out the visits with very few rows, and gives the least size of the others. */
static gmmkl_status drop_small(gmmkl_context *ctx, size_t groups, roster *r, double *least) {
  double *sizes = GK_NEW(ctx, double, r->count), needed = INFINITY;
  size_t *order = GK_NEW(ctx, size_t, r->count), kept = 0;
  GK_TRY(ctx->status);
  for (size_t g = 0; g < groups; g++) {
    size_t count = 0;
    for (const visit *v = r->visits; v < r->visits + r->count; v++)
      if (v->group == g) sizes[count++] = v->size;
    GK_TRY(gk_order(ctx, sizes, count, order));
    needed = fmin(needed, LEAST_SHARE * sizes[order[(count - 1) / 2]]);
  }
  visit first = {0};
  *least = INFINITY;
  for (const visit *v = r->visits; v < r->visits + r->count; v++) {
    if (v->size < needed && first.size == 0) first = *v;
    if (v->size < needed) continue;
    *least = fmin(*least, v->size);
    r->visits[kept++] = *v;
  }
  if (kept < r->count)
    gk_warn(
        ctx, "subjects",
        "%zu of the %zu subjects' samples had fewer than %.0f rows, a tenth of the usual number, "
        "and took no part; the first is that of %s",
        r->count - kept, r->count, ceil(needed),
        gk_quote(r->labels->names.words[first.subject]).text);
  r->count = kept;
  return GMMKL_OK;
}

/* A subject who is in several groups is a stratum, and the other subjects form one together. */
static gmmkl_status order_by_stratum(gmmkl_context *ctx, roster *r, double **keys) {
  const visit *visits = gk_clone(ctx, r->visits, r->count, sizeof(visit));
  double *unsorted = GK_NEW(ctx, double, r->count);
  size_t *order = GK_NEW(ctx, size_t, r->count);
  *keys = GK_NEW(ctx, double, r->count);
  GK_TRY(ctx->status);
  for (size_t u = 1; u < r->count; u++)
    if (visits[u].subject == visits[u - 1].subject)
      unsorted[u] = unsorted[u - 1] = 1.0 + visits[u].subject;
  GK_TRY(gk_order(ctx, unsorted, r->count, order));
  for (size_t u = 0; u < r->count; u++) {
    r->visits[u] = visits[order[u]];
    (*keys)[u] = unsorted[order[u]];
  }
  return GMMKL_OK;
}

/* Lists `size` observations of each visit as a unit, and leaves only those rows in the pool. */
static gmmkl_status draw_rows(gmmkl_context *ctx, const roster *r, double size, gk_pool *pool) {
  gk_units *units = &pool->units;
  gk_rows *rows = &pool->rows;
  const size_t n = rows->data.rows;
  gk_random random = gk_random_stream(pool->seed, GK_SEED_UNITS);
  double *copies = GK_NEW(ctx, double, 2 * n), *weights = GK_NEW(ctx, double, pool->extent);
  uint32_t *unit_of = GK_NEW(ctx, uint32_t, pool->extent);
  units->positions = GK_NEW(ctx, size_t, n);
  units->starts = GK_NEW(ctx, size_t, r->count + 1);
  GK_TRY(ctx->status);
  for (size_t u = 0, listed = 0; u < r->count; u++) {
    const visit *v = &r->visits[u];
    const size_t *own = r->positions + v->from, count = v->to - v->from;
    double *taken = copies + count;
    for (size_t i = 0; i < count; i++) copies[i] = gk_copies_of(pool, own[i]);
    gk_draw_from_urn(copies, count, size, &random, taken);
    for (size_t i = 0; i < count; i++) {
      weights[own[i]] = taken[i] * (rows->weights ? rows->weights[own[i]] / copies[i] : 1);
      unit_of[own[i]] = (uint32_t)u;
      if (taken[i] > 0) units->positions[listed++] = own[i];
    }
    units->starts[u + 1] = listed;
    units->group[u] = v->group;
    units->copies[u] = 1;
    GK_TRY(gk_poll(ctx, 100 * (double)count));
  }
  GK_TRY(gk_weighted_part(ctx, rows, weights, rows));
  return gk_scale_weights(ctx, pool, unit_of, r->count);
}

static gmmkl_status check_assignments(gmmkl_context *ctx, const gk_pool *pool, const char *name) {
  const gk_units *units = &pool->units;
  for (size_t g = 0; g < pool->groups; g++)
    if (units->count == pool->groups || gk_exchangeable_share(units, pool->groups, g) == 0)
      return gk_fail(ctx, GMMKL_BAD_DATA,
                     "there are too few subjects to compare %s with the rest; add more, or leave "
                     "out \"%s\" to compare these samples alone",
                     gk_quote(pool->names[g]).text, name);
  double ways = 1;
  for (size_t s = 0; s < units->strata; s++)
    for (size_t g = 0, placed = 0; g < pool->groups; g++)
      for (size_t i = 1; i <= (size_t)units->quotas[s * pool->groups + g]; i++)
        ways = fmin(1e9, ways * (double)++placed / (double)i);
  if (ways < FEWEST_ASSIGNMENTS)
    gk_warn(
        ctx, "subjects",
        "the subjects can be assigned to the groups in only %.0f ways, so the p-value cannot be "
        "small however much the groups differ",
        ways);
  return GMMKL_OK;
}

gmmkl_status gk_units_from_subjects(gmmkl_context *ctx, const gmmkl_data *data,
                                    const gmmkl_labels *subjects, gk_pool *pool) {
  roster r = {.labels = subjects};
  uint32_t *subject = NULL;
  double size = 0, *keys = NULL;
  GK_TRY(gk_read_labels(ctx, data, subjects, "label", &subject));
  GK_TRY(list_visits(ctx, pool, subject, &r));
  GK_TRY(drop_small(ctx, pool->groups, &r, &size));
  GK_TRY(order_by_stratum(ctx, &r, &keys));
  GK_TRY(gk_units_new(ctx, r.count, &pool->units));
  GK_TRY(draw_rows(ctx, &r, size, pool));
  GK_TRY(gk_mark_strata(ctx, keys, pool->groups, &pool->units));
  return check_assignments(ctx, pool, subjects->argument);
}
