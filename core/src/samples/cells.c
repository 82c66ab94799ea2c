/* Cells are split by each category, and then at the medians of the measured columns in turn, for as
 * long as they are large. A test removes what differs within them by regression.
 *
 * A subject or a stretch cannot be split. Where a given column varies within those, the cells of
 * their rows give weights instead, under which the groups are alike in that column. */
#include "samples/cells.h"

#include "base/memory.h"
#include "base/sort.h"
#include "samples/subjects.h"

enum { MOST_HALVINGS = 5, ROWS_PER_GROUP = 24 };

typedef struct {
  const gk_pool *pool;
  gk_pool_rows rows;
  double least; /* the weight that a cell needs to be split */
  double *cells, *keys;
  size_t *order;
} job;

static gmmkl_status split_cells(gmmkl_context *ctx, job *work, const gk_pool_column *column,
                                const uint32_t *codes) {
  const size_t n = work->rows.count, *order = work->order;
  for (size_t i = 0; i < n; i++)
    work->keys[i] = work->cells[i] + column->ranks[codes[gk_pool_row(work->rows, i)]];
  GK_TRY(gk_order(ctx, work->keys, n, work->order));
  double cell = 0;
  for (size_t from = 0, to = 0; from < n; from = to) {
    double total = 0, passed = 0;
    for (; to < n && work->cells[order[to]] == work->cells[order[from]]; to++)
      total += work->rows.weights[order[to]];
    bool open = to - from == n || total >= work->least;
    for (size_t at = from; at < to; at++) {
      const bool steps = at > from && work->keys[order[at]] > work->keys[order[at - 1]];
      if (open && steps && (!column->measured || 2 * passed >= total)) {
        cell++;
        open = !column->measured;
      }
      work->cells[order[at]] = cell;
      passed += work->rows.weights[order[at]];
    }
    cell++;
  }
  return GMMKL_OK;
}

/* A subject who is in several groups is compared with itself. */
static gmmkl_status set_pairs_apart(gmmkl_context *ctx, job *work) {
  const uint32_t *unit = work->pool->unit;
  size_t *visits = NULL;
  GK_TRY(gk_count_visits(ctx, work->pool, work->rows, &visits));
  for (size_t i = 0; i < work->rows.count; i++) {
    const uint32_t own = unit[gk_pool_row(work->rows, i)];
    if (visits[own] > 1) work->cells[i] = (double)(work->rows.count + own);
  }
  return GMMKL_OK;
}

/* By the given columns that vary within the units, or else by the categories that do not. A row is
 * a unit of its own if there are no others. */
static gmmkl_status split_by_columns(gmmkl_context *ctx, job *work, const uint32_t *codes,
                                     bool within, bool *any) {
  const gk_pool *pool = work->pool;
  for (size_t round = 0, halvings = 0; round <= (within ? MOST_HALVINGS : 0); round++)
    for (size_t j = 0; j < pool->d; j++) {
      const gk_pool_column *column = &pool->columns[j];
      const uint32_t *own = gk_codes_of(pool, codes, j);
      if (!column->given || column->measured != (round > 0)) continue;
      if ((!pool->unit || gk_varies_within_visits(pool, own)) != within) continue;
      if (column->measured && halvings++ >= MOST_HALVINGS) continue;
      GK_TRY(split_cells(ctx, work, column, own));
      *any = true;
    }
  return GMMKL_OK;
}

static size_t group_of(gk_grouped_rows grouped, size_t i) {
  size_t g = 0;
  while (i >= grouped.starts[g + 1]) g++;
  return g;
}

/* Each group gets the same share of a cell: the harmonic mean of their own. The last split has left
 * the rows in the order of their cells. */
static void balance(const job *work, gk_grouped_rows grouped, double *weights) {
  const size_t n = work->rows.count, *order = work->order;
  double sizes[GMMKL_MAX_CONDITIONS], shares[GMMKL_MAX_CONDITIONS];
  for (size_t g = 0; g < grouped.groups; g++)
    sizes[g] = gk_sum(weights + grouped.starts[g], grouped.starts[g + 1] - grouped.starts[g]);
  for (size_t from = 0, to = 0; from < n; from = to) {
    double inverses = 0;
    for (size_t g = 0; g < grouped.groups; g++) shares[g] = 0.5;
    for (; to < n && work->cells[order[to]] == work->cells[order[from]]; to++)
      shares[group_of(grouped, order[to])] += weights[order[to]];
    for (size_t g = 0; g < grouped.groups; g++) inverses += sizes[g] / shares[g];
    for (const size_t *i = order + from; i < order + to; i++) {
      const size_t g = group_of(grouped, *i);
      weights[*i] *= (double)grouped.groups * sizes[g] / shares[g] / inverses;
    }
  }
}

gmmkl_status gk_find_cells(gmmkl_context *ctx, const gk_pool *pool, const uint32_t *codes,
                           gk_grouped_rows *grouped, double **cells) {
  const size_t n = grouped->rows.count;
  job work = {pool, grouped->rows, (double)(ROWS_PER_GROUP * grouped->groups),
              .cells = *cells = GK_NEW(ctx, double, n)};
  double *weights = pool->unit ? gk_clone(ctx, work.rows.weights, n, sizeof *weights) : NULL;
  const gk_mark mark = gk_mark_now(ctx);
  work.keys = GK_NEW(ctx, double, n);
  work.order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  GK_TRY(split_by_columns(ctx, &work, codes, !pool->unit, &(bool){false}));
  if (pool->unit) {
    job of_rows = work;
    bool uneven = false;
    of_rows.cells = gk_clone(ctx, *cells, n, sizeof **cells);
    GK_TRY(ctx->status);
    GK_TRY(split_by_columns(ctx, &of_rows, codes, true, &uneven));
    if (uneven) balance(&of_rows, *grouped, weights);
    grouped->rows.weights = weights;
  }
  if (pool->kind == GK_SUBJECTS) GK_TRY(set_pairs_apart(ctx, &work));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
