/* Finding columns that are linear combinations of others.
 *
 * The covariance matrix would not do: one wild row, or two narrow clusters far apart, make it
 * singular to rounding. Differences between rows span the same space, and each can be cut down to
 * unit length. */
#include <math.h>
#include <string.h>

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
} workspace;

static void add_difference(const workspace *space, size_t a, size_t b) {
  const size_t d = space->columns->d;
  double largest = 1;
  for (size_t j = 0; j < d; j++) {
    const gk_column *column = &space->columns->each[j];
    space->row[j] =
        column->constant
            ? 0
            : (gk_value_at(space->rows, a, j) - gk_value_at(space->rows, b, j)) / column->width;
    largest = fmax(largest, fabs(space->row[j]));
  }
  for (size_t j = 0; j < d; j++) space->row[j] /= largest;
  for (size_t j = 0; j < d; j++)
    gk_add_scaled(space->gram + j * d, space->row[j], space->row, j + 1);
}

/* Neighbours alone span everything; random partners find rows of the same cluster. */
static gmmkl_status add_differences(gmmkl_context *ctx, const workspace *space, size_t from,
                                    size_t to) {
  const size_t n = space->rows->complete, d = space->columns->d;
  gk_random random = gk_random_stream(0, from);
  for (size_t i = from; i < to; i++) {
    add_difference(space, i, (i + 1) % n);
    add_difference(space, i, gk_random_below(&random, n));
    GK_TRY(gk_poll(ctx, 2 * (double)(d * d)));
  }
  return GMMKL_OK;
}

/* Row j of the factor is in `row`. Solving with it gives the coefficients of the combination. */
static void note_dependence(const workspace *space, size_t j, const char *const *names) {
  gk_columns *columns = space->columns;
  const size_t d = columns->d;
  size_t count = 0;
  memset(space->row + j, 0, (d - j) * sizeof(double));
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

/* A Cholesky factorisation that passes over the columns that add nothing, and counts them. */
static gmmkl_status eliminate(gmmkl_context *ctx, const workspace *space, const char *const *names,
                              bool noting, size_t *flat) {
  const size_t d = space->columns->d;
  memset(space->factor, 0, d * d * sizeof(double));
  for (size_t j = 0; j < d; j++) space->factor[j * (d + 1)] = INFINITY;
  *flat = 0;
  for (size_t j = 0; j < d; j++) {
    for (size_t i = 0; i < j; i++)
      space->row[i] = (space->gram[j * d + i] - gk_dot(space->row, space->factor + i * d, i)) /
                      space->factor[i * (d + 1)];
    const double variation = space->gram[j * (d + 1)],
                 residual = variation - gk_dot(space->row, space->row, j);
    if (residual > LEAST_RESIDUAL * variation) {
      memcpy(space->factor + j * d, space->row, j * sizeof(double));
      space->factor[j * (d + 1)] = sqrt(residual);
    } else if (variation > 0) {
      ++*flat;
      if (noting) note_dependence(space, j, names);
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
  const workspace space = {rows, columns,
                           GK_NEW(ctx, double, d * d),
                                  GK_NEW(ctx, double, d * d), GK_NEW(ctx, double, d)};
  GK_TRY(ctx->status);
  /* A few rows clear nearly all data; only suspects need the rest. */
  const size_t few = gk_min(n, 2 * d + 50);
  size_t flat = 0;
  GK_TRY(add_differences(ctx, &space, 0, few));
  GK_TRY(eliminate(ctx, &space, names, false, &flat));
  for (size_t j = 0; j < d; j++) flat += space.gram[j * (d + 1)] == 0 && !columns->each[j].constant;
  if (flat > 0) {
    GK_TRY(add_differences(ctx, &space, few, n));
    GK_TRY(eliminate(ctx, &space, names, true, &flat));
  }
  gk_release(ctx, mark);
  return GMMKL_OK;
}
