/* Cells are split by each category, and then at the medians of the measured columns in turn, for as
 * long as they are large. The cells within which units are exchanged must be few, and cannot divide
 * a subject or a stretch. So they are split further, and the rows get weights under which the
 * groups are alike in those finer cells too. A test removes what still differs by regression. */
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

/* By the given columns that vary within the units, or else by those that do not. A row is a unit of
 * its own if there are no others. */
static gmmkl_status split_by_columns(gmmkl_context *ctx, job *work, const uint32_t *codes,
                                     bool within, size_t most_halvings) {
  const gk_pool *pool = work->pool;
  for (size_t round = 0, halvings = 0; round <= most_halvings; round++)
    for (size_t j = 0; j < pool->d; j++) {
      const gk_pool_column *column = &pool->columns[j];
      const uint32_t *own = gk_codes_of(pool, codes, j);
      if (!column->given || column->measured != (round > 0)) continue;
      if ((!pool->unit || gk_varies_within_visits(pool, own)) != within) continue;
      if (column->measured && halvings++ >= most_halvings) continue;
      GK_TRY(split_cells(ctx, work, column, own));
    }
  return GMMKL_OK;
}

static size_t group_of(gk_grouped_rows grouped, size_t i) {
  size_t g = 0;
  while (i >= grouped.starts[g + 1]) g++;
  return g;
}

/* Each group's weight in the cell that starts at `from` in the order, plus half a row. Gives the
 * cell's end. */
static size_t weigh_cell(const job *work, gk_grouped_rows grouped, const double *cells, size_t from,
                         double *sizes) {
  const size_t *order = work->order;
  size_t to = from;
  for (size_t g = 0; g < grouped.groups; g++) sizes[g] = 0.5;
  for (; to < work->rows.count && cells[order[to]] == cells[order[from]]; to++)
    sizes[group_of(grouped, order[to])] += work->rows.weights[order[to]];
  return to;
}

/* Of a coarse cell, every group gets the same share in each fine one: the harmonic mean of theirs.
 */
static gmmkl_status balance(gmmkl_context *ctx, job fine, const uint32_t *codes,
                            gk_grouped_rows grouped, double *weights) {
  const size_t n = fine.rows.count, *order = fine.order;
  const double *coarse = fine.cells;
  double wholes[GMMKL_MAX_CONDITIONS] = {0}, parts[GMMKL_MAX_CONDITIONS] = {0};
  fine.cells = gk_clone(ctx, coarse, n, sizeof *coarse);
  GK_TRY(ctx->status);
  GK_TRY(split_by_columns(ctx, &fine, codes, true, (size_t)log2((double)n)));
  for (size_t from = 0, to = 0, end = 0; from < n; from = to) {
    if (from == end) end = weigh_cell(&fine, grouped, coarse, from, wholes);
    to = weigh_cell(&fine, grouped, fine.cells, from, parts);
    double mean = 0;
    for (size_t g = 0; g < grouped.groups; g++)
      mean += wholes[g] / parts[g] / (double)grouped.groups;
    for (const size_t *i = order + from; i < order + to; i++) {
      const size_t g = group_of(grouped, *i);
      weights[*i] = fine.rows.weights[*i] * wholes[g] / parts[g] / mean;
    }
  }
  return GMMKL_OK;
}

gmmkl_status gk_find_cells(gmmkl_context *ctx, const gk_pool *pool, const uint32_t *codes,
                           gk_grouped_rows *grouped, double **cells) {
  const size_t n = grouped->rows.count;
  job work = {pool, grouped->rows, (double)(ROWS_PER_GROUP * grouped->groups),
              .cells = *cells = GK_NEW(ctx, double, n)};
  double *weights = pool->has_given ? GK_NEW(ctx, double, n) : NULL;
  const gk_mark mark = gk_mark_now(ctx);
  work.keys = GK_NEW(ctx, double, n);
  work.order = GK_NEW(ctx, size_t, n);
  GK_TRY(ctx->status);
  if (weights) {
    for (size_t i = 0; i < n; i++) work.order[i] = i;
    GK_TRY(split_by_columns(ctx, &work, codes, !pool->unit, pool->unit ? 0 : MOST_HALVINGS));
    GK_TRY(balance(ctx, work, codes, *grouped, weights));
    grouped->rows.weights = weights;
  }
  if (pool->kind == GK_SUBJECTS) GK_TRY(set_pairs_apart(ctx, &work));
  gk_release(ctx, mark);
  return GMMKL_OK;
}
