/* Finding columns that are linear combinations of others.
 *
 * The covariance matrix would not do: one wild row, or two narrow clusters far apart, make it
 * singular to rounding. Differences between rows span the same space, and each can be cut down to
 * unit length. */
#include <math.h>

#include "base/memory.h"
#include "base/random.h"
#include "fit/data/columns.h"
#include "linalg/linalg.h"

/* The share of a column's variation that the earlier columns must leave unexplained. */
static const double LEAST_RESIDUAL = 1e-11;

typedef struct {
  const gk_rows *rows;
  gk_columns *columns;
  double *gram, *factor, *row;
  double *differences; /* a block */
} workspace;

/* Adds the differences between `count` rows from `from` and their partners. */
static gmmkl_status add_block(gmmkl_context *ctx, workspace *space, size_t from, size_t count,
                              const size_t *partners) {
  const size_t d = space->columns->d;
  double largest[GK_BLOCK], *z = space->differences;
  for (size_t i = 0; i < count; i++) largest[i] = 1;
  for (size_t j = 0; j < d; j++) {
    const gk_column *column = &space->columns->each[j];
    const double scale = column->constant ? 0 : 1 / column->width;
    for (size_t i = 0; i < count; i++) {
      const double size =
          fabs(z[j * GK_BLOCK + i] = scale * (gk_value_at(space->rows, from + i, j) -
                                              gk_value_at(space->rows, partners[i], j)));
      largest[i] = size > largest[i] ? size : largest[i];
    }
  }
  for (size_t i = 0; i < count; i++) largest[i] = 1 / largest[i];
  for (size_t j = 0; j < d; j++)
    for (size_t i = 0; i < count; i++) z[j * GK_BLOCK + i] *= largest[i];
  return gk_add_gram(ctx, space->gram, d, count, gk_matrix(z, GK_BLOCK));
}

/* Neighbours alone span everything; random partners find rows of the same cluster. */
static gmmkl_status add_differences(gmmkl_context *ctx, workspace *space, size_t from, size_t to,
                                    bool neighbours) {
  const size_t n = space->rows->complete;
  gk_random random = gk_random_stream(0, 0);
  for (; from < to; from += GK_BLOCK) {
    const size_t count = gk_min(GK_BLOCK, to - from);
    size_t partners[GK_BLOCK];
    for (size_t i = 0; i < count; i++)
      partners[i] = neighbours ? (from + i + 1) % n : gk_random_below(&random, n);
    GK_TRY(add_block(ctx, space, from, count, partners));
  }
  return GMMKL_OK;
}

/* Whether every column that varies keeps a residual, by the fast factorisation. */
static bool all_independent(gmmkl_context *ctx, workspace *space) {
  const size_t d = space->columns->d;
  gk_copy(space->factor, space->gram, d * d);
  for (size_t j = 0; j < d; j++) space->factor[j * (d + 1)] += space->columns->each[j].constant;
  bool independent = gk_cholesky(ctx, space->factor, d, space->factor);
  for (size_t at = 0; independent && at < d * d; at += d + 1)
    independent = space->factor[at] * space->factor[at] > LEAST_RESIDUAL * space->gram[at];
  return independent;
}

/* Row j of the factor is in `row`. Solving with it gives the coefficients of the combination. */
static void note_dependence(workspace *space, size_t j, const char *const *names) {
  gk_columns *columns = space->columns;
  const size_t d = columns->d;
  size_t count = 0;
  gk_zero(space->row + j, d - j);
  gk_solve_transposed(space->factor, d, space->row);
  for (size_t i = 0; i < j; i++) {
    if (space->row[i] * space->row[i] * space->gram[i * (d + 1)] < 1e-8 * space->gram[j * (d + 1)])
      space->row[i] = 0;
    count += space->row[i] != 0;
  }
  gk_text others = {""};
  for (size_t i = 0, listed = 0; i < j; i++) {
    if (space->row[i] == 0) continue;
    columns->each[i].collinear = true;
    gk_list_add(&others, gk_variable(names, i).text, listed++, count, "and");
  }
  columns->each[j].collinear = true;
  if (columns->dependent_count++ == 0)
    columns->dependence =
        gk_print("column %s is a linear combination of %s%s", gk_variable(names, j).text,
                 names       ? ""
                 : count > 1 ? "columns "
                             : "column ",
                 others.text);
}

/* A Cholesky factorisation that passes over the columns that add nothing, and notes them. */
static gmmkl_status eliminate(gmmkl_context *ctx, workspace *space, const char *const *names) {
  const size_t d = space->columns->d;
  gk_zero(space->factor, d * d);
  for (size_t j = 0; j < d; j++) space->factor[j * (d + 1)] = INFINITY;
  for (size_t j = 0; j < d; j++) {
    for (size_t i = 0; i < j; i++)
      space->row[i] = (space->gram[j * d + i] - gk_dot(space->row, space->factor + i * d, i)) /
                      space->factor[i * (d + 1)];
    const double variation = space->gram[j * (d + 1)],
                 residual = variation - gk_dot(space->row, space->row, j);
    if (residual > LEAST_RESIDUAL * variation) {
      gk_copy(space->factor + j * d, space->row, j);
      space->factor[j * (d + 1)] = sqrt(residual);
    } else if (variation > 0) {
      note_dependence(space, j, names);
    }
    GK_TRY(gk_poll(ctx, (double)(d * d)));
  }
  return GMMKL_OK;
}

gmmkl_status gk_find_collinear(gmmkl_context *ctx, const gk_rows *rows, const char *const *names,
                               gk_columns *columns) {
  const size_t d = columns->d, n = rows->complete;
  if (d < 2 || n <= (n < rows->data.rows ? 2 * d : d)) return GMMKL_OK;
  const gk_mark mark = gk_mark_now(ctx);
  workspace space = {rows, columns, .row = GK_NEW(ctx, double, d)};
  space.gram = GK_NEW(ctx, double, d * d);
  space.factor = GK_NEW(ctx, double, d * d);
  space.differences = GK_NEW(ctx, double, d * GK_BLOCK);
  GK_TRY(ctx->status);
  /* A few rows clear nearly all data; only columns that look dependent need the rest. */
  const size_t few = gk_min(n, d + 50);
  GK_TRY(add_differences(ctx, &space, 0, few, true));
  if (!all_independent(ctx, &space)) {
    GK_TRY(add_differences(ctx, &space, few, n, true));
    GK_TRY(add_differences(ctx, &space, 0, n, false));
    GK_TRY(eliminate(ctx, &space, names));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}
